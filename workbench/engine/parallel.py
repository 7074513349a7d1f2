"""Runs independent tasks on all cores. Threads suffice, as the kernels free the GIL."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from workbench.engine.progress import Progress

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def worker_count(jobs: int) -> int:
    return jobs or int(cpu_count())


@cache
def _libraries() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  # it brings a matrix library of its own

    return ThreadpoolController()


@contextmanager
def running(
    work: Callable[[Task], Outcome], tasks: Iterable[Task], jobs: int, progress: Progress
) -> Iterator[Iterator[tuple[Task, Outcome]]]:
    """Start the tasks in order; give (task, outcome) as each ends. No thread outlives the block."""
    # Matrix products stay on their task's thread: quicker, and the same for any number of cores.
    with _libraries().limit(limits=1), ThreadPoolExecutor(worker_count(jobs)) as pool:
        try:
            task_of = {pool.submit(work, task): task for task in tasks}
            yield ((task_of.pop(future), future.result()) for future in as_completed(task_of))
        except BaseException:
            progress.stop()  # or leaving would wait for fits whose result nobody wants
            pool.shutdown(cancel_futures=True)
            raise
