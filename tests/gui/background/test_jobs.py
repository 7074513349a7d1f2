import threading

from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.time_left import TimeLeft


def test_work_runs_in_the_background_and_reports_on_the_gui_thread(jobs, settle):
    threads = []
    jobs.start(
        lambda progress: threading.get_ident(),
        title="",
        on_result=lambda worker: threads.extend([worker, threading.get_ident()]),
    )
    settle()
    assert threads[0] != threads[1] == threading.get_ident()


def test_a_flood_of_updates_is_thinned_and_keeps_the_last_partial_result(qtbot, jobs, settle):
    updates, seen = [], threading.Event()

    def work(progress):
        for step in range(10_000):
            progress.report(step / 10_000, "working", step)
        progress.report(1, "finishing")
        seen.wait(60)

    jobs.start(work, title="", on_result=lambda _: None, on_update=updates.append)
    qtbot.waitUntil(lambda: bool(updates) and updates[-1].message == "finishing")
    seen.set()
    settle()
    assert len(updates) < 100
    assert updates[-1].partial == 9_999


def test_a_stopped_job_ends_at_once_and_its_late_result_is_dropped(qtbot, jobs, drain):
    results, release = [], threading.Event()
    job = jobs.start(lambda progress: release.wait(60), title="", on_result=results.append)
    with qtbot.waitSignal(job.ended, timeout=0):
        job.stop()
    assert not jobs.running
    release.set()
    drain()
    assert results == []


def test_a_users_error_arrives_as_written(qtbot, jobs):
    def work(progress):
        raise UserError("Choose a class.")

    with qtbot.waitSignal(jobs.failed) as failure:
        jobs.start(work, title="", on_result=print)
    assert failure.args == ["Choose a class."]


def test_a_crash_becomes_a_sentence_and_its_details_are_logged(jobs, settle, caplog):
    errors = []
    jobs.start(lambda progress: 1 / 0, title="", on_result=print, on_error=errors.append)
    settle()
    assert "Show Log" in str(errors[0])
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


def test_time_left_ignores_time_spent_preparing(jobs, monkeypatch):
    release, clock = threading.Event(), [0]
    monkeypatch.setattr(
        "workbench.gui.background.jobs.TimeLeft", lambda: TimeLeft(lambda: clock[0])
    )
    job = jobs.start(lambda progress: release.wait(60), title="", on_result=print)
    for now, fraction in ((100, 0), (130, 0), (140, 0.25)):
        clock[0] = now
        job.progress.report(fraction, "")
    assert job.seconds_left == 30
    clock[0] = 150
    assert job.seconds_left == 20
    release.set()


def test_stopping_all_also_stops_a_job_that_starts_when_another_ends(jobs, settle):
    results = []

    def start():
        return jobs.start(lambda progress: "done", title="", on_result=results.append)

    start().ended.connect(start)
    jobs.stop_all()
    assert not jobs.running
    settle()
    assert not results
