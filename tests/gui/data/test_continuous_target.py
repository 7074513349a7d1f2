"""The Data tab with a continuous target, by clicks."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyqtgraph as pg
import pytest

from tests.small_tables import table
from workbench.engine.data.recipe.learned import BalanceClasses
from workbench.engine.data.table import Origin
from workbench.engine.data.task import Scale
from workbench.gui.data.views import ALL_COLUMNS, COLUMN


@pytest.fixture
def plots(user):
    random = np.random.default_rng(0)
    rain, score = random.normal(size=90), random.integers(1, 8, 90)
    crop = [None, *np.exp(rain + 0.3 * random.normal(size=90))[1:]]
    user.open(table({"rain": rain, "score": score, "soil": ["clay", "sand"] * 45, "<b>crop": crop}))
    return user.table


def scale_of(user):
    return user.table.column("<b>crop").scale


def test_the_scale_is_one_click_away_and_can_be_taken_back(user, plots):
    panel = user.panel
    assert not panel.obstacle.isVisible() and panel.class_heading.text() == "Target to predict"
    assert panel.columns.model.index(3, 2).data() == "target"
    user.click("Model it on a log scale")
    assert scale_of(user) is Scale.LOG and panel.task_button.text() == "On a log scale"
    user.choose(panel.task_button.menu(), "As a number")
    assert scale_of(user) is Scale.LINEAR and len(user.workspace.recipe.steps) == 1


def test_a_score_is_predicted_as_classes_or_as_a_number(user, plots):
    user.pick(user.panel.class_choice, "score")
    assert user.panel.task_button.text() == "As classes"
    user.click("Predict as a number")
    assert user.workspace.task == "regression" and scale_of(user) is None
    user.choose(user.panel.task_button.menu(), "Each number is a class")
    assert user.table.column("score").labels == tuple("1234567")


def test_the_button_leads_back_from_classes(user, plots):
    button, crop = user.panel.task_button, plots.column("<b>crop").values
    user.choose(button.menu(), "Each number is a class")
    assert button.isVisible() and button.text() == "As classes"
    for cuts, classes in (("1", 2), ("1, 2", 3)):
        dialog = user.choose(button.menu(), "Bin into classes…")
        user.type(dialog.editor.cuts, cuts)
        user.confirm(dialog)
        assert len(user.table.column("<b>crop").labels) == classes and button.isVisible()
    user.select("<b>crop")
    user.confirm(user.edit_columns("Predict as a number…"))
    np.testing.assert_array_equal(user.table.column("<b>crop").values, crop)
    user.choose(button.menu(), "Each number is a class")
    user.choose(button.menu(), "As a number, on a log scale")
    assert scale_of(user) is Scale.LOG and len(user.workspace.recipe.steps) == 1
    user.pick(user.panel.class_choice, "soil")
    assert not button.isVisible()


def test_a_log_of_negative_values_is_refused_with_a_way_on(user, plots):
    user.select("rain")
    dialog = user.edit_columns("Predict as a number…")
    user.qtbot.keyClick(dialog.form.editors["log_scale"], " ")
    user.confirm(dialog)
    assert "no logarithm" in user.panel.obstacle.text()
    user.click("Use its own scale")
    assert user.table.column("rain").scale is Scale.LINEAR and not user.panel.obstacle.isVisible()


def test_columns_are_drawn_against_the_target(user, plots):
    page, crop = user.panel.views.column_page, plots.column("<b>crop").values

    def drawn(kind):
        return [item for item in page.against.getPlotItem().items if isinstance(item, kind)]

    user.show_tab(COLUMN)
    user.select("rain")
    heights = np.concatenate([dots.getData()[1] for dots in drawn(pg.ScatterPlotItem)])
    assert page.against.isVisible() and sorted(heights) == sorted(crop[1:])
    assert "&lt;b&gt;crop" in user.panel.views.legend.text()
    user.select("soil")
    medians = [line.getData()[1][0] for line in drawn(pg.PlotCurveItem)[1::2]]
    assert medians == pytest.approx([np.median(crop[2::2]), np.median(crop[1::2])])
    user.pick(page.choice, "Distribution")
    assert page.plot.isVisible() and not page.against.isVisible()
    assert page.plot.summary.counts.shape == (2, 6)  # five bands, and the row with no value


def test_the_ranking_and_the_cohort_table_go_by_the_target(user, plots):
    views = user.panel.views
    user.show_tab(ALL_COLUMNS)
    user.pick(views.choices[ALL_COLUMNS].choice, "Ranking")
    assert views.ranking_page.table.key_at(0) == "rain"
    user.pick(views.choices[ALL_COLUMNS].choice, "Cohort table")
    assert "by '<b>crop'" in views.cohort_page.remark.text()
    assert "class" not in views.cohort_page.remark.text()


def test_balancing_is_not_offered_and_does_not_fit(user, plots):
    (menu := user.panel.learned_button.menu()).aboutToShow.emit()
    assert not [action for action in menu.actions() if "class" in action.text()]
    user.workspace.add(BalanceClasses())
    user.click("Remove the step")
    assert not user.workspace.recipe.steps


def test_another_sheet_is_mentioned_until_the_target_is_confirmed(user, plots):
    user.open(replace(user.workspace.source, origin=Origin(Path("a.xlsx"), "data", ("notes",))))
    assert "another sheet" in user.panel.obstacle.text()
    user.click("It is the target")
    assert not user.panel.obstacle.isVisible() and scale_of(user) is Scale.LINEAR
