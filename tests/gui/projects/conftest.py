import pytest

from tests.gui.forest import run
from workbench.gui.shell.window import MainWindow

__all__ = ["run"]


@pytest.fixture
def launch(qtbot, jobs):
    """Call it for another window, as the next launch would show it."""

    def another():
        later = MainWindow(jobs)
        qtbot.addWidget(later)
        later.show()
        later.start_recovery()
        qtbot.waitUntil(lambda: later.panels is not None)
        return later

    return another
