import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from tests.gui.driving import action, answer, name_file
from workbench.engine.projects.files import PROJECT
from workbench.gui.shell.projects.recovery import claim_abandoned, recovery_folder

pytestmark = pytest.mark.slow

# The real start-up on a project, with one run, and then a wait to be killed.
DOOMED = """
import pathlib, sys, platformdirs
from PySide6.QtCore import QSettings, QTimer
from workbench import launch
from workbench.gui.background import compiler
from workbench.gui.shell import window

home = pathlib.Path(sys.argv.pop())
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
platformdirs.user_state_path = platformdirs.user_log_path = lambda *_, **__: home
compiler.Compiler.start = lambda _: None

def remember(self, path):
    self.panels.settings_restored.connect(self.panels.run)

window.MainWindow._remember = remember
launch.main()
"""


def copies():
    return list(recovery_folder().glob("*/unsaved.ewproject"))


def questions(window):
    return [box for box in window.findChildren(QMessageBox) if box.isVisible()]


@pytest.fixture
def save(window, tmp_path, shown, settle):
    def save_as():
        action(window, "Save Project &As").trigger()
        name_file(shown(QFileDialog), tmp_path / "work.ewproject")
        settle()
        return tmp_path / "work.ewproject"

    return save_as


def test_runs_come_back_after_a_kill_but_not_while_their_window_lives(
    qtbot, run, save, launch, shown, settle
):
    command = [sys.executable, "-c", DOOMED, save(), recovery_folder().parent]
    with subprocess.Popen(command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}) as process:
        try:
            qtbot.waitUntil(lambda: bool(copies()) or process.poll() is not None)
            assert copies()
            assert claim_abandoned() is None
        finally:
            process.kill()

    launch()
    assert claim_abandoned() is None  # It is on offer in that window.
    answer(shown(), "Not Now")
    later = launch()
    answer(shown(), "Recover")
    settle()
    assert later.panels.stack.isVisible()
    assert "100.0%" in later.panels.stack.headline.text()
    assert later.isWindowModified()
    assert len(copies()) == 1  # A second crash would lose nothing.
    later.close()
    answer(shown(), "Don't Save")
    qtbot.waitUntil(lambda: not later.isVisible())
    assert not copies()


def test_the_copy_follows_the_runs_and_goes_with_a_save_or_a_clean_exit(
    qtbot, window, run, save, launch, shown
):
    window.start_recovery()
    for count, name in enumerate(("stack", "prune"), 1):
        run(name)
        assert len(PROJECT.load(*copies()).runs) == count
    save()
    assert not copies()
    run("stack")
    assert copies()
    window.close()
    answer(shown(), "Don't Save")
    qtbot.waitUntil(lambda: not window.isVisible())
    assert not list(recovery_folder().iterdir())
    assert not questions(launch())


def test_a_copy_can_be_discarded_and_empty_folders_are_cleared(launch, shown):
    for name in ("damaged", "empty"):
        (recovery_folder() / name).mkdir(parents=True)
    (recovery_folder() / "damaged/unsaved.ewproject").write_text("PK")
    launch()
    answer(shown(), "Discard")
    assert not {"damaged", "empty"} & {path.stem for path in recovery_folder().iterdir()}
