"""Runs independent tasks on all cores. Threads suffice, as the kernels free the GIL."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import TypeVar

from joblib import cpu_count

from workbench.engine.runtime.matrix_threads import ONE_MATRIX_THREAD
from workbench.engine.runtime.progress import Progress

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_PATIENCE_SECONDS = 0.2


def worker_count(jobs: int) -> int:
    """Return how many threads to use for `jobs`, where 0 means all cores."""
    return jobs or int(cpu_count())


@contextmanager
def running(
    work: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    jobs: int,
    progress: Progress,
    meanwhile: Callable[[], None] = lambda: None,
) -> Iterator[Iterator[tuple[Task, Outcome]]]:
    """Start the tasks in order; give (task, outcome) as each ends. No thread outlives the block.

    `meanwhile` is called now and then on this thread, while it waits for an outcome.
    """
    ended: SimpleQueue[Future[Outcome]] = SimpleQueue()
    task_of: dict[Future[Outcome], Task] = {}

    def outcomes() -> Iterator[tuple[Task, Outcome]]:
        while task_of:
            try:
                future = ended.get(timeout=_PATIENCE_SECONDS)
            except Empty:
                meanwhile()
            else:
                yield task_of.pop(future), future.result()

    with ONE_MATRIX_THREAD, ThreadPoolExecutor(worker_count(jobs)) as pool:
        try:
            task_of.update((pool.submit(work, task), task) for task in tasks)
            for future in task_of:
                future.add_done_callback(ended.put)
            yield outcomes()
        except BaseException:
            progress.stop()  # or leaving would wait for fits whose result nobody wants
            pool.shutdown(cancel_futures=True)
            raise
