from threading import Thread

import pytest

from workbench.engine.runtime import foreground
from workbench.engine.runtime.progress import Progress


class Clock:
    now = 0.0

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def test_only_a_worker_pauses_and_only_while_the_window_is_late(monkeypatch):
    monkeypatch.setattr(foreground, "time", clock := Clock())

    def pause_of_a_worker():
        before, worker = clock.now, Thread(target=Progress().check)
        worker.start()
        worker.join()
        return clock.now - before

    foreground.beat()
    clock.now = 0.01
    assert pause_of_a_worker() == 0
    clock.now = 0.05
    Progress().check()
    assert clock.now == 0.05
    assert pause_of_a_worker() == pytest.approx(0.1, abs=0.01)  # It does not wait for good.
    assert pause_of_a_worker() == 0
    foreground.beat()
    foreground.rest()
    clock.now += 0.05
    assert pause_of_a_worker() == 0
