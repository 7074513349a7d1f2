import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress


def test_a_failure_ends_the_other_tasks_and_their_threads():
    progress, before = Progress(), set(threading.enumerate())

    def work(task):
        while task:
            progress.check()
            time.sleep(0.001)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError), running(work, [1, 0, 1], 2, progress) as finished:
        list(finished)
    assert set(threading.enumerate()) <= before  # An earlier test's thread may have ended.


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


def test_a_run_on_another_thread_limits_matrix_threads_too():
    def threads(_):
        return {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}

    def run():
        with running(threads, [1], 1, Progress()) as finished:
            return next(finished)[1]

    assert run() == {1}
    with threadpool_limits(2), ThreadPoolExecutor(1) as other:
        assert other.submit(run).result() == {1}


def test_the_waiting_thread_is_given_turns():
    turns = threading.Semaphore(0)
    with running(
        lambda _: turns.acquire(timeout=20), [1], 1, Progress(), turns.release
    ) as finished:
        assert list(finished) == [(1, True)]
