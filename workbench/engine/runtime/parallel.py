"""Runs independent tasks on all cores. Threads suffice, as the kernels free the GIL."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from queue import Empty, SimpleQueue
from threading import Lock
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import OpenBLASController, ThreadpoolController

from workbench.engine.runtime.progress import Progress

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_PATIENCE_SECONDS = 0.2


def worker_count(jobs: int) -> int:
    """Return how many threads to use for `jobs`, where 0 means all cores."""
    return jobs or int(cpu_count())


@cache
def _libraries() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  # it brings a matrix library of its own

    return ThreadpoolController()


class _OneMatrixThread:
    """Matrix products stay on their task's thread: quicker, and the same for any number of cores.

    The limit holds for the whole process, so it is lifted only when the last of several runs ends.
    """

    def __init__(self) -> None:
        self._lock, self._runs = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if self._runs == 0:
                self._take_control()
                self._limit = _libraries().limit(limits=1)
            self._runs += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._runs -= 1
            if self._runs == 0:
                self._take_control()
                self._limit.restore_original_limits()

    @staticmethod
    def _take_control() -> None:
        """threadpoolctl silently ignores every thread but the first that set OpenBLAS's limit."""
        OpenBLASController.clear_controlling_thread(force=True)


ONE_MATRIX_THREAD = _OneMatrixThread()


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
