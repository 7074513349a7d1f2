"""Intervals, calibration, net benefit and subgroups, by clicks, for any model of a run."""

import pytest
from PySide6.QtCore import Qt

from tests.gui.driving import action, drop, open_tab, pick
from workbench.engine.catalogue import learners_named
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.projects.files import PROJECT
from workbench.figures.curves import BENEFIT, CALIBRATION


@pytest.fixture
def finished(visit, click, settle):
    def run(name):
        panel = visit(name, "Breast cancer")
        quick = {"members": learners_named("nb,c45"), "folds": 3}
        changes = quick if name == "stack" else {"repeats": 2, "pool_size": 8}
        panel.choices.set_settings(panel.choices.settings().changed(**changes))
        click(panel.run_button)
        settle()
        return panel

    return run


@pytest.mark.slow
def test_scores_and_curves_follow_the_chosen_model(finished, click, settle):
    panel = finished("stack")
    open_tab(panel.tabs, panel.scores)
    settle()
    pick(panel.scores.choice, "Every score")
    pick(panel.chooser.list, "Naive Bayes")
    settle()
    brier = METRICS["brier"].of(panel.entrant.predictions)
    assert {row[0]: row[1] for row in panel.scores.table.texts()}["Brier score"] == f"{brier:.3f}"

    open_tab(panel.tabs, curves := panel.curves)
    settle()
    assert not curves.slider.isVisible()
    click(curves.kinds[CALIBRATION])
    settle()
    assert curves.plots[CALIBRATION].isVisible() and "The slope is" in curves.summary.text()
    assert sum(row[1].value for row in curves.table.rows) == 569
    click(curves.kinds[BENEFIT])
    settle()
    assert curves.plots[BENEFIT].isVisible() and curves.caption.text().startswith("Naive Bayes")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["stack", "prune"])
def test_subgroups_are_undone_and_kept_with_the_run(
    window, finished, qtbot, click, settle, tmp_path, name
):
    panel = finished(name)
    page, result = panel.scores, panel.result
    open_tab(panel.tabs, page)
    settle()
    assert not page.remove_button.isVisible()
    qtbot.keyClick(page.subgroups, Qt.Key.Key_Down)
    settle()
    assert page.choice.currentText() == "Scores by 'mean radius'" and len(page.table.rows) == 4
    assert panel.result is result
    click(page.remove_button)
    settle()
    assert panel.history.current.subgroups == () and "mean radius" not in page.choice.currentText()
    action(window, "&Undo").trigger()
    settle()
    pick(page.choice, "Scores by 'mean radius'")
    shown = page.table.texts()

    window.projects.path = tmp_path / f"work{PROJECT.suffix}"
    window.projects.save()
    settle()
    drop(window, window.projects.path)
    settle()
    assert panel.result is not result
    open_tab(panel.tabs, page)
    settle()
    pick(page.choice, "Scores by 'mean radius'")
    assert page.table.texts() == shown
