import threading
import time

import pytest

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
