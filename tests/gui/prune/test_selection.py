"""The selected subset is part of the run, wherever the run goes."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.gui.driving import action, centre_of, name_file, open_tab
from tests.gui.projects.conftest import launch
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.run import run_prune
from workbench.engine.runtime.progress import Progress
from workbench.gui.predict.saving import SaveModelDialog
from workbench.report.held_out import held_out_table
from workbench.report.rerun import command
from workbench.report.runs import report_on
from workbench.report.views.runs import runs_table

__all__ = ["launch"]


@pytest.fixture
def panel(visit, click, settle):
    prune = visit("prune", example="Balance scale")
    prune.form.editors["pool_size"].setValue(30)
    prune.form.editors["repeats"].setValue(2)
    click(prune.run_button)
    settle()
    return prune


@pytest.fixture
def pick_smallest(panel, click):
    def click_point():
        point = panel.result.pool.front[0]
        click(panel.front.viewport(), panel.front.position_of(point))
        return point

    return click_point


@pytest.fixture
def add_member(panel, click):
    """Call it to add a member that gives a subset off the front."""

    def click_tile():
        used = {member for point in panel.result.pool.front[:2] for member in point.members}
        member, tiles = min(set(range(30)) - used), panel.selection.pool_map
        click(tiles.viewport(), centre_of(tiles, *divmod(member, 6)))
        return member

    return click_tile


@pytest.fixture
def saved_model(window, click, shown, settle, tmp_path):
    def save():
        click(window.run_actions.save_button)
        settle()
        click(shown(SaveModelDialog).save_button)
        name_file(shown(QFileDialog), tmp_path / "kept.ewmodel")
        settle()
        return MODEL.load(tmp_path / "kept.ewmodel")

    return save


def history_line(panel):
    return panel.history.list.currentItem().text(1)


def test_a_picked_point_has_one_size_and_one_error_everywhere(
    window, panel, pick_smallest, saved_model, click, settle
):
    point = pick_smallest()
    run, error = panel.history.current, panel.result.held_out[point.size - 1].mean
    model, report = saved_model(), str(report_on([run], Progress()))
    open_tab(panel.tabs, panel.classes)
    assert "not the selected subset" in panel.scope.text()
    click(window.run_actions.predict_button)
    settle()
    in_predict = window.panels.predict.view.summary.text()
    for words in (panel.headline.text(), model.summary, in_predict, report):
        assert f"({point.size} of 30 members), picked in hindsight" in words
        assert f"wrong on {error:.1%} of new rows" in words
    for words in (model.summary, in_predict, report):
        assert f"keeps member {point.members[0] + 1} of the" in words
    assert history_line(panel) == f"{error:.1%} error, {point.size} picked"
    assert (len(model.model.members), model.scores) == (point.size, {"accuracy": 1 - error})
    [(_, title, value, _)] = runs_table([run]).rows
    assert (title, value.value) == ("Accuracy (in hindsight)", 1 - error)
    assert f"--keep={point.members[0] + 1}" in command(run)


def test_a_subset_made_by_hand_is_never_given_an_error(
    panel, pick_smallest, add_member, saved_model
):
    pick_smallest()
    add_member()
    run, model = panel.history.current, saved_model()
    report = str(report_on([run], Progress()))
    for words in (panel.headline.text(), model.summary, report):
        assert "(2 of 30 members)" in words and "has not been tested" in words
        assert "should be wrong on" not in words
    assert "This subset was made by hand, and not tested." in report
    assert (history_line(panel), model.scores) == ("not tested, 2 picked", {})
    assert not runs_table([run]).rows[0][2].defined
    exported = [column.name for column in held_out_table(run.result).columns]
    assert "predicted by the run's choice" in exported and "predicted" not in exported


def test_each_pick_is_undone_and_redone(qtbot, window, panel, pick_smallest, add_member, click):
    own, verdict = panel.result.pool.choice, panel.headline.text()
    point, member = pick_smallest(), add_member()
    assert action(window, "&Undo").text() == "&Undo Keep 2 members in Run 1"
    for expected in (point, own):
        qtbot.keyClick(panel.front, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        assert panel.front.selected == panel.result.selected == expected
    assert panel.headline.text() == verdict and panel.front_view.most.isVisible()
    assert not action(window, "&Undo").isEnabled()
    for _ in range(2):
        action(window, "&Redo").trigger()
    assert set(panel.front.selected.members) == {*point.members, member}
    click(panel.selection.back_button)
    assert panel.headline.text() == verdict and not panel.selection.back_button.isVisible()


def test_a_project_keeps_the_subset(
    window, panel, pick_smallest, add_member, launch, shown, settle, tmp_path
):
    action(window, "&Save Project").trigger()
    name_file(shown(QFileDialog), tmp_path / "work.ewproject")
    settle()
    pick_smallest()
    assert window.isWindowModified()
    action(window, "&Undo").trigger()
    assert not window.isWindowModified()
    pick_smallest()
    add_member()
    action(window, "&Save Project").trigger()
    settle()
    later = launch()
    later.open_file(tmp_path / "work.ewproject")
    settle()
    assert later.panels.prune.front.selected == panel.front.selected
    assert later.panels.prune.headline.text() == panel.headline.text()


def test_a_pick_during_the_run_becomes_its_first_edit(
    qtbot, window, panel, click, settle, monkeypatch
):
    picked = threading.Event()

    def held(table, settings, progress):
        result = run_prune(table, settings, progress)
        progress.report(1, "", result.pool)
        picked.wait()
        return result

    monkeypatch.setattr("workbench.gui.prune.panel.run_prune", held)
    front = panel.result.pool.front
    click(panel.run_button)
    try:
        qtbot.waitUntil(lambda: panel.front.front == front)
        qtbot.keyClick(panel.front, Qt.Key.Key_Home)
    finally:
        picked.set()
    settle()
    assert [run.result.picked for run in panel.history.runs] == [(), front[0].members]
    action(window, "&Undo").trigger()
    assert panel.front.selected == panel.result.pool.choice and len(panel.history.runs) == 2
