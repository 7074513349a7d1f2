import logging

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.gui.background.jobs import JobRunner
from workbench.gui.shell.window import MainWindow

PATIENCE = 180
"""Seconds. The first run on a machine compiles its kernels."""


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
    return lambda seconds=PATIENCE: qtbot.waitUntil(
        lambda: not jobs.running, timeout=seconds * 1000
    )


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


@pytest.fixture
def window(qtbot, jobs):
    """The whole window, on its welcome page."""
    main = MainWindow(jobs)
    qtbot.addWidget(main)
    main.resize(1366, 700)
    with qtbot.waitActive(main):
        main.show()
    qtbot.waitUntil(lambda: main.panels is not None, timeout=PATIENCE * 1000)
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
