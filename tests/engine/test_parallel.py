import threading
import time

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from workbench.engine.parallel import running
from workbench.engine.progress import Progress


def test_a_failure_ends_the_other_tasks_and_their_threads():
    progress, before = Progress(), threading.active_count()

    def work(task):
        while task:
            progress.check()
            time.sleep(0.001)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError), running(work, [1, 0, 1], 2, progress) as finished:
        list(finished)
    assert threading.active_count() == before


def test_matrix_threads_stay_limited_until_the_last_of_two_runs_ends():
    def threads():
        return {
            library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"
        }

    first, second = (running(abs, [1], 1, Progress()) for _ in range(2))
    with running(abs, [], 1, Progress()):  # it loads the libraries
        pass
    with threadpool_limits(2):
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() == {1}
        assert threads() == {2}
