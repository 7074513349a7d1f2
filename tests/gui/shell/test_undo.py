"""Undo acts on the tab in view, and says what it will do."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolButton

from tests.gui.driving import action, open_tab
from tests.gui.forest import run
from tests.gui.stack.conftest import select
from tests.gui.study.conftest import filled, finished, folder, study
from workbench.engine.data.recipe.learned import Standardise

__all__ = ["filled", "finished", "folder", "run", "select", "study"]


@pytest.fixture
def press(window, click, settle):
    """Call it with "Undo" or "Redo" to click that button of the toolbar."""

    def click_button(words):
        click(next(b for b in window.menuBar().findChildren(QToolButton) if b.text() == words))
        settle()

    return click_button


def names(panel):
    return [one.name for one in panel.history.runs]


@pytest.mark.parametrize("kind", ["stack", "prune"])
def test_a_deleted_run_comes_back_in_its_place_after_a_later_run(window, run, select, press, kind):
    panel = run(kind)
    first, verdict = panel.history.current, panel.headline.text()
    select(panel.history.menu_button, "Delete")
    assert not panel.history.runs and not panel.headline.isVisible()
    run(kind)
    assert action(window, "&Undo").text() == "&Undo Delete Run 1"
    press("Undo")
    assert names(panel) == ["Run 1", "Run 2"] and panel.history.current is first
    assert panel.headline.text() == verdict
    press("Redo")
    assert names(panel) == ["Run 2"]


def test_a_deleted_study_comes_back(finished, select, press):
    result = finished.result
    select(finished.history.menu_button, "Delete")
    assert not finished.history.runs
    press("Undo")
    assert finished.result is result and finished.results.result is result


def test_undo_leaves_other_tabs_and_a_busy_one_alone(window, run, select, press, click, settle):
    panels, undo = window.panels, action(window, "&Undo")
    panels.workspace.add(Standardise())
    stack = run("stack")
    assert not undo.isEnabled() and "This tab" in undo.toolTip()
    select(stack.history.menu_button, "Delete")
    click(stack.run_button)
    assert not undo.isEnabled()
    settle()
    assert undo.isEnabled()
    open_tab(panels, panels.predict)
    assert not undo.isEnabled()
    open_tab(panels, panels.data)
    assert undo.text() == f"&Undo {Standardise().describe()}"
    press("Undo")
    assert not panels.workspace.recipe.steps and names(stack) == ["Run 2"]


def test_undo_selects_the_run_that_it_changes(qtbot, run, select, press):
    stack = run("stack")
    select(stack.history.menu_button, "Rename")
    qtbot.keyClicks(stack.history.list.focusWidget(), "Mine")
    qtbot.keyClick(stack.history.list.focusWidget(), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: names(stack) == ["Mine"])
    run("stack")
    press("Undo")
    assert stack.history.current.name == stack.history.list.currentItem().text(0) == "Run 1"


def test_what_if_and_a_typed_threshold_are_undone_in_turn(qtbot, window, run, press, settle):
    stack = run("stack")
    original = stack.result
    open_tab(stack.tabs, stack.what_if)
    settle()
    stack.what_if.members.setCurrentCell(0, 0)
    qtbot.keyClick(stack.what_if.members, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: stack.result is not original)
    fewer = stack.result
    assert action(window, "&Undo").text() == "&Undo Leave out NB in Run 1"
    open_tab(stack.tabs, stack.curves)
    settle()
    field = stack.curves.threshold
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, "0.2")
    qtbot.keyClick(field, Qt.Key.Key_Return)
    settle()
    assert stack.result.threshold == 0.2
    assert names(stack) == ["Run 1", "Run 1, without NB, threshold 0.2"]
    qtbot.keyClick(field, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert stack.result is fewer and field.value() == 0.5
    press("Undo")
    assert stack.result is original and names(stack) == ["Run 1"]
    press("Redo")
    press("Redo")
    assert (stack.result.threshold, len(stack.result.runs)) == (0.2, 2)


def test_a_drag_of_the_threshold_is_one_step(qtbot, run, press, settle):
    stack = run("stack")
    open_tab(stack.tabs, stack.curves)
    settle()
    slider, seen = stack.curves.slider, set()
    handle = slider.rect().center()
    qtbot.mousePress(slider, Qt.MouseButton.LeftButton, pos=handle)
    for distance in (10, 20, 30):
        qtbot.mouseMove(slider, handle + QPoint(distance, 0))
        settle()
        seen.add(stack.result.threshold)
    qtbot.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=handle + QPoint(30, 0))
    settle()
    assert len(seen) == 3
    press("Undo")
    assert names(stack) == ["Run 1"]
    press("Redo")
    assert stack.result.threshold == max(seen)
