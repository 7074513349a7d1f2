import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPushButton

from tests.small_tables import cells, roles, table
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import load_recipe
from workbench.engine.data.recipe.catalogue import LEARNED_STEPS
from workbench.engine.data.recipe.column_sets import OnColumnSet
from workbench.engine.evaluation.settings import RunSettings
from workbench.gui.data.step_dialog import StepDialog

MASS = "<b>mass</b> a&b"


def kinds(table, *names):
    return [table.column(name).kind for name in names]


def test_many_columns_change_kind_and_back_with_undo_and_redo(user):
    user.select(MASS, "eggs")
    user.edit_columns("Make nominal")
    assert kinds(user.table, MASS, "eggs") == ["nominal"] * 2
    user.confirm(user.edit_columns("Make numeric…"))
    assert kinds(user.table, MASS, "eggs") == ["numeric"] * 2
    user.workspace.undo_stack.undo()
    assert kinds(user.table, "eggs") == ["nominal"]
    user.workspace.undo_stack.redo()
    assert kinds(user.table, "eggs") == ["numeric"]


def test_a_taken_name_is_refused_in_the_dialog(user):
    user.select("eggs")
    dialog = user.edit_columns("Rename…")
    user.type(dialog.form.editors["name"], "fate")
    user.confirm(dialog)
    assert "already a column 'fate'" in dialog.outcome.text()
    assert not user.workspace.recipe.steps
    user.type(dialog.form.editors["name"], "clutch")
    user.confirm(dialog)
    assert "clutch" in roles(user.table)


def test_roles_removal_and_dates(user):
    user.pick(user.panel.class_choice, "eggs")
    user.pick(user.panel.class_choice, "habitat")
    assert len(user.workspace.recipe.steps) == 1
    user.select("eggs")
    user.edit_columns("Use as group")
    user.select("row")
    user.edit_columns("Use as predictor")
    user.select(MASS, "eggs")
    user.edit_columns("Remove")
    user.select("seen")
    dialog = user.edit_columns("Take year, month or day…")
    user.pick(dialog.form.editors["part"], "month")
    user.confirm(dialog)
    assert roles(user.table) == {
        "row": "predictor",
        "seen (month)": "predictor",
        "eggs": "group",
        "habitat": "class",
        "fate": "predictor",
    }


def test_labels_are_trimmed_merged_and_renamed(user, qtbot):
    user.select("habitat")
    dialog = user.edit_columns("Trim labels…")
    qtbot.keyClick(dialog.form.editors["lower_case"], Qt.Key.Key_Space)
    user.confirm(dialog)
    assert user.table.column("habitat").labels == ("wood", "marsh", "heath")
    dialog = user.edit_columns("Rename or merge labels…")
    view = dialog.editor.view
    user.click_cell(view, 1)
    user.click_cell(view, 2, adding=True)
    user.click("Merge selected", dialog)
    user.click_cell(view, 0, 1)
    qtbot.keyClick(view, Qt.Key.Key_F2)
    user.type(view.findChild(QLineEdit), "forest")
    user.confirm(dialog)  # With the name still being typed.
    assert user.table.column("habitat").labels == ("forest", "marsh")


def test_rows_are_filtered(user):
    user.select("habitat")
    dialog = user.edit_rows("Filter…")
    user.click_cell(dialog.editor.view, 2, tick=True)
    assert dialog.outcome.text() == "That leaves 48 of 60 rows."
    user.confirm(dialog)
    user.select("row")
    dialog = user.edit_rows("Filter…")
    user.type(dialog.form.editors["value"], "4")
    user.confirm(dialog)
    user.select(MASS)
    user.confirm(user.edit_rows("Drop rows with missing values…"))
    assert cells(user.table, "row") == ["1", "3", "4"]


def test_duplicates_are_dropped(user):
    user.open(table(x=[1, 1, 2, 3], y=list("aaab")))
    user.confirm(user.edit_rows("Drop duplicates…"))
    assert user.table.rows == 3


def test_unbalanced_classes_are_balanced_in_the_runs_and_not_in_the_table(user):
    user.open(
        table(x=[row % 7 + row / 1000 for row in range(120)], y=["ill"] * 12 + ["well"] * 108)
    )
    user.click("Balance the classes")
    assert user.table.weights is None
    assert RunSettings(steps=user.workspace.recipe.learned_steps).balance
    assert not user.panel.health.findings


def test_a_finding_is_fixed_with_one_click(user):
    user.click("Merge them")
    assert user.table.column("habitat").labels == ("wood", "marsh", "heath")
    assert [finding.title for finding in user.panel.health.findings] == ["1 identifier left out"]


def test_no_finding_is_wider_than_its_card(user):
    user.open(table(subject=np.arange(60) // 3, x=[1] * 60, y=list("aaabbb") * 10))
    fixes = user.panel.health.findChildren(QPushButton)
    fix = next(button for button in fixes if button.text() == "Treat the rows as independent")
    page = fix.parentWidget().parentWidget()
    user.qtbot.waitUntil(page.isVisible)
    assert page.width() <= page.parentWidget().width()


def test_a_continuous_class_can_be_binned(user):
    user.open(table(x=np.arange(30) % 7, crop=np.arange(30) + 0.5))
    dialog = user.choose(user.panel.task_button.menu(), "Bin into classes…")
    assert dialog.outcome.text().count(": 10 rows") == 3
    user.type(dialog.editor.cuts, "5")
    user.confirm(dialog)
    assert user.table.column("crop").labels == ("up to 5", "over 5")
    assert user.workspace.task == "classification" and user.panel.task_button.text() == "As classes"


def test_an_identifier_in_the_last_column_offers_another_class(user):
    user.open(table(fate=["a", "b"] * 15, x=np.arange(30) % 7, tag=[f"T{n}" for n in range(30)]))
    assert "identifier" in user.panel.obstacle.text()
    user.click("Predict 'fate'")
    assert roles(user.table) == {"fate": "class", "x": "predictor", "tag": "identifier"}


@pytest.mark.parametrize("kind", [kind for kind in LEARNED_STEPS if not kind.balances])
def test_a_learned_step_changes_the_preview_but_not_the_table(user, kind):
    if issubclass(kind, OnColumnSet):
        cells = np.random.default_rng(0).gamma(2, size=(11, 30))
        user.open(table({f"{400 + at} nm": row for at, row in enumerate(cells)}, y=["a", "b"] * 15))
        user.select(*(f"{400 + at} nm" for at in range(11)))
    before = user.panel.views.grid.model.columns
    asks = "…" if kind.parameters() or issubclass(kind, OnColumnSet) else ""
    if dialog := user.choose(user.panel.learned_button.menu(), kind.title + asks):
        if "count" in dialog.form.editors:
            user.type(dialog.form.editors["count"], "1")
        user.confirm(dialog)

    def first_row(columns):
        return [column.text(0) for column in columns]

    assert [type(step) for step in user.workspace.recipe.learned_steps] == [kind]
    assert first_row(user.panel.views.grid.model.columns) != first_row(before)
    assert first_row(user.table.columns) == first_row(before)


def test_steps_are_switched_off_moved_changed_and_removed(user):
    recipe = user.panel.recipe
    user.select("eggs")
    user.edit_columns("Make nominal")
    user.edit_columns("Remove")
    user.click_cell(recipe.steps, 1, tick=True)
    assert "eggs" in roles(user.table)
    user.click_cell(recipe.steps, 1, tick=True)
    user.press(recipe.up)
    assert "Step 2 of the recipe (Make 'eggs' nominal) does not fit" in user.panel.obstacle.text()
    user.click("Change the step…")
    dialog = user.shown(StepDialog)
    for name in ("eggs", MASS):
        user.click_cell(dialog.editor.view, dialog.editor.model.names.index(name), tick=True)
    user.confirm(dialog)
    assert kinds(user.table, MASS) == ["nominal"]
    user.click_cell(recipe.steps, 0)
    user.press(recipe.remove)
    assert kinds(user.table, MASS, "eggs") == ["nominal", "numeric"]


def test_a_recipe_is_saved_and_applied_to_another_table(user, nests, tmp_path):
    menu = user.panel.recipe.file_menu
    user.select("eggs")
    user.edit_columns("Remove")
    user.choose(menu, "Save this recipe…")
    user.name_file(tmp_path / "tidy")
    assert load_recipe(tmp_path / "tidy.json") == user.workspace.recipe
    user.open(nests)
    user.choose(menu, "Apply the previous table's recipe")
    assert "eggs" not in roles(user.table)
    user.open(table(x=[1, 2, 3, 3], y=list("abab")))
    user.choose(menu, "Apply a saved recipe…")
    user.name_file(tmp_path / "tidy.json")
    assert "There is no column 'eggs'" in user.panel.obstacle.text()
    user.click("Remove the step")
    assert not user.panel.obstacle.isVisible()


def test_the_edited_table_is_saved(user, tmp_path):
    user.click("Merge them")
    user.click("Save data as…")
    user.name_file(tmp_path / "nests.arff")
    assert cells(read_table(tmp_path / "nests.arff"), "habitat") == cells(user.table, "habitat")
