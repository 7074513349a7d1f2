import logging
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.gui.background.jobs import JobRunner
from workbench.gui.shell.window import MainWindow

PATIENCE = 180
"""Seconds. The first run on a machine compiles its kernels."""


@pytest.fixture
def qtbot(qtbot):
    """Its waits are long enough for the slowest machine, so that only a hang makes one fail."""
    for name in ("waitUntil", "waitSignal", "waitActive", "waitExposed"):
        setattr(qtbot, name, partial(getattr(qtbot, name), timeout=PATIENCE * 1000))
    return qtbot


@pytest.fixture
def jobs(qtbot, caplog):
    """A job runner. The test fails if a job crashed, or if a thread will not stop."""
    runner = JobRunner()
    yield runner
    assert runner.shut_down(), "A background thread is still running."
    crashes = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not crashes, logging.Formatter().format(crashes[0])


@pytest.fixture
def settle(qtbot, jobs):
    """Call it to wait until every job has delivered its outcome."""
    return lambda seconds=PATIENCE: qtbot.waitUntil(
        lambda: not jobs.running, timeout=seconds * 1000
    )


@pytest.fixture
def drain(qtbot, jobs):
    """Call it to wait until stopped jobs too have ended, and could deliver nothing more."""
    return lambda: qtbot.waitUntil(lambda: not jobs._workers)


@pytest.fixture
def shown(qtbot):
    """Call it with a dialog class (a message box by default) to wait for one and get it."""

    def wait_for(kind=QMessageBox):
        def visible():
            widgets = QApplication.topLevelWidgets()
            return [w for w in widgets if isinstance(w, kind) and w.isVisible()]

        qtbot.waitUntil(lambda: bool(visible()))
        return visible()[0]

    return wait_for


@pytest.fixture
def window(qtbot, jobs):
    """The whole window, on its welcome page."""
    main = MainWindow(jobs)
    qtbot.addWidget(main)
    main.resize(1366, 700)
    with qtbot.waitActive(main):
        main.show()
    qtbot.waitUntil(lambda: main.panels is not None)
    return main


@pytest.fixture
def click(qtbot):
    """Clicks a widget, and fails if the user could not have."""

    def press(widget, position=None):
        assert widget.isVisible() and widget.isEnabled()
        where = position or widget.rect().center()
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=where)

    return press


@pytest.fixture
def visit(window, click, settle):
    """Call it with "stack" or "prune" to go there, by default with Iris opened first."""

    def go_to(name, example="Iris"):
        if example:
            click(window.welcome.example_buttons[example])
            settle()
        panel, tabs = getattr(window.panels, name), window.panels.tabBar()
        click(tabs, tabs.tabRect(window.panels.indexOf(panel)).center())
        return panel

    return go_to
