import logging

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.gui.jobs import JobRunner


@pytest.fixture
def jobs(qtbot, caplog):
    """A job runner. The test fails if a job crashed, or if a thread will not stop."""
    runner = JobRunner()
    yield runner
    assert runner.shut_down(seconds=10), "A background thread is still running."
    crashes = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not crashes, logging.Formatter().format(crashes[0])


@pytest.fixture
def settle(qtbot, jobs):
    """Call it to wait until every job has delivered its outcome."""
    return lambda seconds=30: qtbot.waitUntil(lambda: not jobs.running, timeout=seconds * 1000)


@pytest.fixture
def shown(qtbot):
    """Call it with a dialog class (a message box by default) to wait for one and get it."""

    def wait_for(kind=QMessageBox):
        def visible():
            widgets = QApplication.topLevelWidgets()
            return [w for w in widgets if isinstance(w, kind) and w.isVisible()]

        qtbot.waitUntil(lambda: bool(visible()), timeout=10_000)
        return visible()[0]

    return wait_for
