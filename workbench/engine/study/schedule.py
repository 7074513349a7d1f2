"""Shares the cores among a study's pieces, each of which can use several."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from threading import Lock, Semaphore

from joblib import Parallel, delayed

from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.matrix_threads import ONE_MATRIX_THREAD
from workbench.engine.runtime.parallel import worker_count
from workbench.engine.runtime.progress import Progress, Update

_TICK = 0.05
_CELLS_FOR_A_CORE = 1_000_000
_LEAST_TURNS = 4
_LEAST_WATCHED = 0.02


@dataclass(eq=False)
class Task:
    work: Callable[[int, Progress], None]
    """Takes the number of cores that it may use."""
    cost: float
    cells: int
    done: float = 0.0
    progress: Progress = field(init=False)
    """Its own, since a run that fails raises its stop flag, and the others must go on."""

    def __post_init__(self) -> None:
        self.progress = Progress(self._listen)

    def _listen(self, update: Update) -> None:
        self.done = max(self.done, update.fraction)


def cores_for(task: Task, total_cost: float, cores: int) -> int:
    """Return how many cores a task gets.

    One core for each piece wastes least. But a long one must not be left to run on alone, and large
    tables must not fill the memory side by side.
    """
    wanted = max(_LEAST_TURNS * cores * task.cost / total_cost, task.cells / _CELLS_FOR_A_CORE)
    return min(max(math.ceil(wanted), 1), cores)


def run_tasks(tasks: Sequence[Task], jobs: int, tick: Callable[[float], None]) -> None:
    """Start the tasks in order, and keep calling `tick` on this thread with the share done.

    If `tick` or a task raises, all tasks stop. No thread outlives the call.
    """
    cores, total = worker_count(jobs), sum(task.cost for task in tasks)
    free, turn, errors = Semaphore(cores), Lock(), list[BaseException]()

    def stop_all() -> None:
        for task in tasks:
            task.progress.stop()

    def perform(task: Task) -> None:
        share = cores_for(task, total, cores)
        with turn:  # or two could each hold a part of what they need
            for _ in range(share):
                free.acquire()
        try:
            task.progress.check()
            # A run that is watched spends time on measuring its pace.
            watched = task.cost > _LEAST_WATCHED * total
            task.work(share, task.progress if watched else task.progress.silent())
            task.done = 1.0
        except Stopped:
            pass
        except BaseException as error:  # joblib would raise it without waiting for the others
            errors.append(error)
            stop_all()
        finally:
            free.release(share)

    # Threads, as the kernels free the GIL, and joblib's processes would relaunch a frozen program.
    parallel = Parallel(min(cores, len(tasks)), backend="threading", batch_size=1)
    with ONE_MATRIX_THREAD, ThreadPoolExecutor(1) as aside:
        try:
            whole = aside.submit(parallel, map(delayed(perform), tasks))
            while wait([whole], _TICK).not_done:
                tick(sum(task.cost * task.done for task in tasks) / total)
        finally:
            stop_all()
    whole.result()
    if errors:
        raise errors[0]
