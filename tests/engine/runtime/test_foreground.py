from threading import Thread

from workbench.engine.runtime import foreground
from workbench.engine.runtime.progress import Progress


def test_only_a_worker_pauses_and_only_just_after_the_window_asked(monkeypatch):
    pauses, now = [], [1e9]
    clock = {"perf_counter": lambda: now[0], "sleep": pauses.append}
    monkeypatch.setattr(foreground, "time", type("Clock", (), clock))
    monkeypatch.setattr(foreground, "_busy_until", 0.0)

    def check_in_a_worker():
        worker = Thread(target=Progress().check)
        worker.start()
        worker.join()

    check_in_a_worker()
    foreground.ask_for_way()
    Progress().check()
    assert not pauses
    check_in_a_worker()
    assert len(pauses) == 1
    now[0] += 1
    check_in_a_worker()
    assert len(pauses) == 1
