"""Any model of a run can be looked at, saved and used."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.driving import open_tab, pick
from workbench.engine.catalogue import learners_named
from workbench.gui.predict.saving import SaveModelDialog

pytestmark = pytest.mark.slow
BAYES, TREE = ("member", "nb"), ("member", "c45")


@pytest.fixture
def panel(visit, click, settle):
    stack = visit("stack", "Balance scale")
    members = learners_named("nb,c45,discriminant")
    stack.choices.set_settings(stack.choices.settings().changed(members=members, folds=3))
    click(stack.run_button)
    settle()
    return stack


@pytest.fixture
def click_line(click, settle):
    def press(table, identity):
        row = next(row for row in range(len(table.rows)) if table.key_at(row) == identity)
        click(table.viewport(), table.visualItemRect(table.item(row, 0)).center())
        settle()

    return press


@pytest.fixture
def shows(settle):
    """Whether Classes has the counts of that entrant, and names it."""

    def look(panel, identity):
        open_tab(panel.tabs, panel.classes)
        settle()
        [entrant] = (one for one in panel.result.entrants if one.identity == identity)
        counts, tiles = entrant.predictions.confusion, panel.classes.matrix.tiles
        return (
            panel.chooser.isVisible()
            and panel.chooser.list.currentText() == entrant.title
            and all(tiles[a, b].text == f"{counts[a, b]:,.0f}" for a, b in np.argwhere(counts))
        )

    return look


def test_the_leaderboards_and_the_list_choose_together(qtbot, panel, click_line, shows, settle):
    board = panel.overview.table
    assert board.selected_keys() == [("stack", "stack")] and not panel.chooser.isVisible()
    click_line(board, TREE)
    assert shows(panel, TREE) and not shows(panel, BAYES)
    pick(panel.chooser.list, "The members' majority vote")
    assert shows(panel, ("vote", "vote"))
    open_tab(panel.tabs, panel.scores)
    settle()
    assert panel.scores.table.selected_keys() == board.selected_keys() == [("vote", "vote")]
    click_line(panel.scores.table, ("baseline", "baseline"))
    qtbot.keyClick(panel.scores.table, Qt.Key.Key_Up)
    above = panel.scores.table.key_at(len(panel.scores.table.rows) - 2)
    assert panel.entrant.identity == above
    qtbot.keyClick(panel.scores.table, Qt.Key.Key_Return)
    assert panel.classes.isVisible() and shows(panel, above)


def test_every_model_can_be_shown_on_every_tab(panel, settle):
    for page in (panel.classes, panel.curves, panel.model, panel.explain):
        open_tab(panel.tabs, page)
        for title in [panel.chooser.list.itemText(at) for at in range(panel.chooser.list.count())]:
            pick(panel.chooser.list, title)
            settle()
            assert panel.entrant.title == title
    assert sum(map(panel.tabs.isTabVisible, range(panel.tabs.count()))) == 7


def test_the_choice_outlasts_a_variant_but_not_its_member_or_the_run(
    panel, click_line, shows, click, settle
):
    def leave_out(name):
        open_tab(panel.tabs, panel.what_if)
        settle()
        panel.what_if.members.toggled.emit(learners_named(name)[0])
        settle()

    click_line(panel.overview.table, TREE)
    leave_out("discriminant")
    assert panel.result.hindsight and shows(panel, TREE)
    assert "hindsight" not in panel.classes.scores.title.text()
    leave_out("c45")
    assert panel.result.alone and shows(panel, BAYES)
    leave_out("c45")  # This ticks it again.
    assert shows(panel, ("stack", "stack"))
    pick(panel.chooser.list, "Naive Bayes")
    click(panel.run_button)
    settle()
    assert shows(panel, ("stack", "stack"))


def test_saving_and_predicting_start_from_it(window, panel, click_line, click, settle, shown):
    def title_offered():
        click(window.run_actions.save_button)
        dialog = shown(SaveModelDialog)
        settle()
        title = dialog.view.model.title
        dialog.reject()
        return title

    def title_predicting():
        click(window.run_actions.predict_button)
        settle()
        title = window.panels.predict.view.model.title
        window.panels.setCurrentWidget(panel)
        QApplication.processEvents()
        return title

    assert title_predicting() == "Stack of 3 learners"
    click_line(panel.overview.table, BAYES)
    assert title_offered() == title_predicting() == "Naive Bayes"
    click_line(panel.overview.table, ("vote", "vote"))
    assert title_offered() == title_predicting() == "Stack of 3 learners"


def test_in_prune_a_method_is_chosen(visit, click, settle, click_line, shows):
    prune = visit("prune", "Balance scale")
    prune.form.editors["pool_size"].setValue(20)
    prune.form.editors["repeats"].setValue(2)
    click(prune.run_button)
    settle()
    for table, method in (("Scores on", "bagging"), ("Errors and sizes", "pool")):
        open_tab(prune.tabs, prune.scores)
        settle()
        pick(prune.scores.choice, table)
        click_line(prune.scores.table, ("method", method))
        assert shows(prune, ("method", method))
    assert sum(map(prune.tabs.isTabVisible, range(prune.tabs.count()))) <= 7
