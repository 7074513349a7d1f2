"""The Stack panel with a continuous target."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QWidget

from tests.crops import OF_CLASSES, harvests
from tests.gui.driving import centre_of
from workbench.engine.catalogue import REGRESSORS, learners_named
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import PredictNumber, SetRole
from workbench.engine.data.table import Role
from workbench.engine.data.task import Task
from workbench.engine.data.writing import write_table
from workbench.engine.projects.files import PROJECT
from workbench.gui.runs.rows import RowsDialog

SOIL = Recipe((SetRole(("<b>soil",), Role.CLASS),))


@pytest.fixture
def panel(window, visit, settle, tmp_path):
    write_table(harvests(), tmp_path / "crops.csv")
    window.open_file(tmp_path / "crops.csv")
    settle()
    panel = visit("stack", None)
    members = learners_named("ridge,cart,knn", REGRESSORS)
    panel.choices.set_settings(panel.choices.settings().changed(members=members, folds=3))
    return panel


@pytest.fixture
def edit(window, settle):
    def change(recipe):
        window.panels.workspace.change(recipe, "Change the target")
        settle()

    return change


def tab_titles(panel):
    return [
        panel.tabs.tabText(at) for at in range(panel.tabs.count()) if panel.tabs.isTabVisible(at)
    ]


def talk_of_classes(panel):
    words = []
    for widget in (one for one in panel.findChildren(QWidget) if one.isVisible()):
        words.append(widget.toolTip().replace("class=", ""))
        if isinstance(widget, QLabel | QAbstractButton):
            words.append(widget.text())
        if isinstance(widget, QComboBox):
            words += map(widget.itemText, range(widget.count()))
        if hasattr(widget, "menu") and callable(widget.menu) and widget.menu():
            words += (f"{a.text()} {a.toolTip()}" for a in widget.menu().actions() if a.isVisible())
    return [text for text in words if OF_CLASSES.search(text)]


def cells(dialog, name):
    return next(one for one in dialog.rows.model.columns if one.name == name).values.tolist()


def test_a_click_on_a_point_or_a_line_shows_its_row(
    panel, edit, run, open_page, click, select, shown, settle
):
    edit(Recipe((PredictNumber("crop", log_scale=True),)))
    panel.choices.change(repeats=2)
    result = run(panel)
    page, own = open_page(panel, "Errors"), result.main.predictions
    points = page.predicted.points
    assert points.log_scale and sorted(points.rows) == list(range(80))
    highest = int(points.x.values.argmax())
    click(page.predicted.viewport(), page.predicted.position_of(highest))
    dialog, row = shown(RowsDialog), points.rows[highest]
    assert cells(dialog, "Row") == [row + 1] * 2 and cells(dialog, "Repeat") == [1, 2]
    assert cells(dialog, "crop") == [own.observed.max()] * 2
    assert cells(dialog, "Predicted") == pytest.approx(
        own.predicted[result.plan.rows == row], abs=0.01
    )
    dialog.reject()

    select(page.against, "<b>soil")
    settle()
    assert page.residuals.points.x.labels == ("clay", "sand")
    click(page.intervals)
    assert page.predicted.points.bounds is not None and "orange" in page.remark.text()
    table = page.largest.table
    click(table.viewport(), table.visualItemRect(table.item(0, 1)).center())
    dialog = shown(RowsDialog)
    assert cells(dialog, "Row")[0] == result.plan.rows[abs(own.residuals[:80]).argmax()] + 1
    dialog.reject()

    select(panel.chooser.list, "Guessing the mean")
    settle()
    assert len(set(page.predicted.points.y.values)) == 1
    assert not page.intervals.isEnabled() and not page.coverage.isVisible()


@pytest.mark.slow
def test_every_page_works_and_none_speaks_of_classes(panel, run, open_page, click, untick, settle):
    click(panel.choices.advanced_button)
    assert talk_of_classes(panel) == []
    original = run(panel)
    heat_map, pair = panel.overview.pairs.heat_map, panel.overview.error_pair
    click(heat_map.viewport(), centre_of(heat_map, 2, 0))
    settle()
    knn = original.members.scores[2].predictions
    assert sorted(pair.plot.points.x.values) == sorted(knn.residuals)
    for title in tab_titles(panel):
        page = open_page(panel, title)
        assert not page.message.isVisible() and talk_of_classes(panel) == []
    for left in (2, 1):
        untick(panel.what_if.members, left)
        assert len(panel.result.runs) == left
    assert panel.result.alone and panel.result.main.predictions.bounds is not None
    for title in tab_titles(panel):
        page = open_page(panel, title)
        assert not page.message.isVisible() and talk_of_classes(panel) == []


@pytest.mark.slow
def test_one_history_and_one_project_hold_both_tasks(
    window, panel, edit, run, open_page, settle, tmp_path
):
    choices, of_numbers = (
        panel.choices,
        ["Overview", "Scores", "Errors", "Model", "Explain", "What if"],
    )
    first = run(panel)
    assert tab_titles(panel) == of_numbers
    open_page(panel, "Errors")
    edit(SOIL)
    assert choices.task is Task.CLASSIFICATION and choices.learners_preset == "recommended"
    assert choices.settings().folds == 3 and choices.form.editors["metric"].findData("rmse") < 0
    assert panel.errors.isVisible()  # The run in view is still that of a number.
    choices.set_settings(choices.settings().changed(members=learners_named("nb,c45")))
    run(panel)
    assert panel.history.current.name == "predicts '<b>soil' as classes"
    assert tab_titles(panel)[2:4] == ["Classes", "Curves"] and "Errors" not in tab_titles(panel)
    open_page(panel, "Curves")
    panel.history.select(panel.history.runs[0])
    assert tab_titles(panel) == of_numbers and panel.overview.isVisible()
    panel.history.restore_requested.emit()
    assert choices.task is Task.CLASSIFICATION and "only its way of testing" in panel.notice.text()

    edit(Recipe())
    panel.history.restore_requested.emit()
    assert choices.settings() == first.settings
    PROJECT.save(window.panels.project(), tmp_path / "both.ewproject")
    edit(SOIL)
    window.panels.restore(PROJECT.load(tmp_path / "both.ewproject"))
    settle()
    assert choices.settings() == first.settings
    again, other = (one.result for one in panel.history.runs)
    assert (again.verdict, other.task) == (first.verdict, Task.CLASSIFICATION)
    assert (again.stack.bounds == first.stack.bounds).all()
    panel.history.select(panel.history.runs[0])
    assert open_page(panel, "Errors").coverage.isVisible()
