"""The Explain tab."""

import pytest

from workbench.engine.data.recipe.learned import SelectBest
from workbench.engine.explaining.kept import explanations_of
from workbench.gui.stack.fewer import FewerDialog


@pytest.fixture
def panel(quick, run):
    run(panel := quick())
    return panel


def test_each_model_has_its_columns_measured_on_demand(panel, open_page, click, select, settle):
    page = open_page(panel, "Explain")
    click(page.start_button)
    click(page.stop_button)
    settle()
    click(page.start_button)
    settle()
    of_stack = page.columns.texts()
    assert of_stack[0][0].startswith("petal") and of_stack[0][-1] == "yes"
    assert "led by the cluster of 'petal" in page.verdict.text()
    click(page.list_button)
    assert page.members.isVisible() and len(page.members.texts()) > 1
    click(page.columns.viewport(), page.columns.visualItemRect(page.columns.item(1, 0)).center())
    assert page.response.isVisible() and of_stack[1][0] in page.response.getAxis("bottom").labelText

    select(panel.chooser.list, "Naive Bayes")
    click(page.start_button)
    settle()
    assert page.hint.text().startswith("Naive Bayes") and page.columns.texts() != of_stack
    select(panel.chooser.list, "Guessing the commonest class")
    assert page.message.isVisible()
    select(panel.chooser.list, "The stack")
    assert page.columns.isVisible() and page.columns.texts() == of_stack


def test_what_was_measured_outlasts_a_new_threshold(quick, run, open_page, click, settle):
    run(panel := quick("Breast cancer"))
    click(open_page(panel, "Explain").start_button)
    settle()
    first = panel.result
    open_page(panel, "Curves").threshold.setValue(0.2)
    settle()
    assert panel.result.threshold == 0.2 != first.threshold
    assert explanations_of(panel.result).importances
    assert "The members keep their usual threshold" in panel.result.verdict


@pytest.mark.slow
def test_fewer_columns_are_chosen_within_the_folds(panel, open_page, click, shown, settle):
    first = panel.result
    page = open_page(panel, "Explain")
    click(page.start_button)
    settle()
    click(page.fewer_button)
    dialog = shown(FewerDialog)
    dialog.count.setValue(2)
    click(dialog.run_button)
    settle()
    assert panel.result.settings == first.settings.changed(steps=(SelectBest(count=2),))
    assert len(panel.history.runs) == 2
    page = open_page(panel, "Explain")
    click(page.start_button)
    settle()
    [(_, measured)] = explanations_of(panel.result).importances
    assert sorted(at for one in measured.effects for at in one.cluster.columns) == [2, 3]
