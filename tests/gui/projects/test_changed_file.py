"""Saving a project that has changed on the disk since this window read or wrote it."""

import os

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.gui.driving import action, answer, name_file, open_tab
from workbench.engine.projects.files import PROJECT
from workbench.report.views.explaining import importance


@pytest.fixture
def path(window, run, shown, settle, tmp_path):
    """A project that the window has saved."""
    action(window, "&Save Project").trigger()
    name_file(shown(QFileDialog), tmp_path / "work.ewproject")
    settle()
    return tmp_path / "work.ewproject"


@pytest.fixture
def clash(window, run, path, launch, click, settle):
    """Another window has saved a pruning run there, and this one has an unsaved stacking run."""
    other = launch()
    other.open_file(path)
    settle()
    open_tab(other.panels, other.panels.prune)
    click(other.panels.prune.run_button)
    settle()
    action(other, "&Save Project").trigger()
    settle()
    run("stack")


def kinds(path):
    return [run.result.kind for run in PROJECT.load(path).runs]


def test_both_sides_are_kept_under_two_names(window, clash, path, shown, settle):
    action(window, "&Save Project").trigger()
    box = shown()
    assert "has changed 'work.ewproject'" in box.text()
    answer(box, box.defaultButton().text())
    shown(QFileDialog).accept()
    settle()
    copy = path.with_name("work (copy).ewproject")
    assert (kinds(path), kinds(copy)) == (["prune"], ["stack"])
    assert window.projects.path == copy and not window.isWindowModified()


def test_cancelling_loses_nothing_and_replacing_is_a_choice(window, clash, path, shown, settle):
    window.close()
    answer(shown(), "Save")
    settle()
    answer(shown(), "Cancel")
    settle()
    assert window.isVisible() and window.isWindowModified() and kinds(path) == ["prune"]
    action(window, "&Save Project").trigger()
    answer(shown(), "Replace It")
    settle()
    assert kinds(path) == ["stack"] and not window.isWindowModified()


@pytest.mark.parametrize("disturb", [lambda path: os.utime(path, (1e9, 1e9)), os.remove])
def test_a_file_that_was_only_touched_or_is_gone_is_saved(window, run, path, settle, disturb):
    run("stack")
    disturb(path)
    action(window, "&Save Project").trigger()
    settle()
    assert kinds(path) == ["stack"]


def test_measured_columns_are_work_to_save(window, run, path, launch, click, settle):
    stack = run("stack")
    action(window, "&Save Project").trigger()
    open_tab(stack.tabs, stack.explain)
    settle()
    click(stack.explain.start_button)
    settle()
    assert window.isWindowModified()
    action(window, "&Save Project").trigger()
    settle()
    later = launch()
    later.open_file(path)
    settle()
    _, _, table, *_ = importance(stack.result)
    assert table in list(importance(later.panels.stack.result))
    assert not later.isWindowModified()
