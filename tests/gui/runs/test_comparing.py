"""Comparing two models, or two runs, by clicks."""

import pytest

from tests.gui.driving import drop, open_tab, pick
from tests.gui.stack.conftest import quick, run, select
from workbench.engine.projects.files import PROJECT
from workbench.engine.runtime.progress import Progress
from workbench.gui.runs.comparison import Comparison
from workbench.report.document import Table
from workbench.report.runs import report_on

__all__ = ["quick", "run", "select"]


def reported(run):
    return {
        part.title: part
        for _, part in report_on([run], Progress()).walk()
        if isinstance(part, Table)
    }


def compare_with(history, start):
    history.menu.aboutToShow.emit()
    [others] = (one.menu() for one in history.menu.actions() if one.text() == "Compare with")
    next(one for one in others.actions() if one.text().startswith(start)).trigger()


@pytest.mark.slow
def test_the_menu_tests_plain_logistic_regression_and_the_project_and_report_keep_it(
    window, quick, run, select, settle, tmp_path
):
    panel = quick()
    result, page = run(panel), panel.scores
    open_tab(panel.tabs, page)
    settle()
    assert not page.pair.isVisible() and "Two models compared" not in reported(
        panel.history.current
    )
    select(page.compare_button, "Against plain logistic regression")
    settle()
    assert panel.result is result
    assert [one.currentText() for one in page.pair.lists] == [
        "The stack",
        "Plain logistic regression",
    ]
    against_plain = page.table.texts()
    assert against_plain[0][:2] == ["Accuracy", f"{result.accuracy:.1%}"]

    pick(page.pair.lists[0], "Naive Bayes")
    settle()
    bayes = result.entrant(("member", "nb")).predictions.hits.mean()
    assert page.table.texts()[0][1:3] == [f"{bayes:.1%}", against_plain[0][2]]
    select(page.compare_button, "Odds ratios")
    settle()
    assert "separation" in page.view.caption.text() and not page.pair.isVisible()

    window.projects.path = tmp_path / f"work{PROJECT.suffix}"
    window.projects.save()
    settle()
    drop(window, window.projects.path)
    settle()
    assert panel.result is not result
    tables = reported(panel.history.current)
    kept = tables["Against plain logistic regression"]
    assert [list(map(str, row)) for row in kept.rows] == against_plain
    assert str(tables["Two models compared"].rows[0][1]) == f"{bayes:.1%}"


@pytest.mark.slow
def test_a_stack_and_a_pruned_pool_are_paired_only_on_the_same_splits(
    quick, run, visit, shown, settle
):
    stack = quick()
    stacked, prune = run(stack), visit("prune", example=None)
    for test, paired in (("thirds", False), ("folds", True)):
        changes = {"test": test, "folds": 3, "repeats": 1, "pool_size": 5}
        prune.choices.set_settings(prune.choices.settings().changed(**changes))
        pruned = run(prune)
        compare_with(prune.history, "Run 1: stacking")
        dialog = shown(Comparison)
        settle()
        assert dialog.test.isVisible() == paired
        assert ("different splits" in dialog.notice.text()) != paired
        if paired:
            pick(dialog.pair.lists[1], "Run 1 (stacking): Naive Bayes")
            settle()
            bayes = stacked.entrant(("member", "nb")).predictions.hits.mean()
            assert dialog.test.table.texts()[0][1:3] == [f"{pruned.score.mean:.1%}", f"{bayes:.1%}"]
        dialog.reject()
