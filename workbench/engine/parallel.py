"""Runs independent tasks on all cores. Threads suffice, as the kernels free the GIL."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import TypeVar

from joblib import cpu_count

from workbench.engine.progress import Progress

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def worker_count(jobs: int) -> int:
    return jobs or int(cpu_count())


@contextmanager
def running(
    work: Callable[[Task], Outcome], tasks: Iterable[Task], jobs: int, progress: Progress
) -> Iterator[Iterator[tuple[Task, Outcome]]]:
    """Start the tasks in order; give (task, outcome) as each ends. No thread outlives the block."""
    with ThreadPoolExecutor(worker_count(jobs)) as pool:
        try:
            task_of = {pool.submit(work, task): task for task in tasks}
            yield ((task_of.pop(future), future.result()) for future in as_completed(task_of))
        except BaseException:
            progress.stop()  # or leaving would wait for fits whose result nobody wants
            pool.shutdown(cancel_futures=True)
            raise
