import pytest
from PySide6.QtCore import Qt

from tests.small_tables import cells, roles
from workbench.engine.data.reading import Reading, read_source, read_table
from workbench.gui.data.step_dialog import StepDialog

MASS = "<b>mass</b> a&b"


def click_item(user, view, words):
    (item,) = view.findItems(words, Qt.MatchFlag.MatchExactly)
    view.scrollToItem(item)
    user.click_cell(view, view.row(item))


def test_a_formula_is_clicked_together_previewed_changed_and_undone(user):
    dialog = user.edit_columns("Compute a column…")
    user.confirm(dialog)
    assert "Type a formula" in dialog.outcome.text()
    click_item(user, dialog.editor.functions, "ln")
    click_item(user, dialog.editor.columns, MASS)
    assert dialog.editor.line.text() == f"ln([{MASS}])"
    user.type(dialog.editor.line, "ln(row)")
    assert [column.name for column in dialog.preview.model.columns] == ["ln(row)", "row"]
    assert [dialog.preview.model.index(row, 0).data() for row in (0, 1)] == ["?", "0"]
    assert "missing in 1 row" in dialog.outcome.text()
    user.confirm(dialog)
    assert roles(user.table)["fate"] == "class"
    user.click("Change…")
    dialog = user.shown(StepDialog)
    user.type(dialog.editor.line, "row * 2")
    user.confirm(dialog)
    assert cells(user.table, "row * 2")[:3] == ["0", "2", "4"]
    user.workspace.undo_stack.undo()
    assert "ln(row)" in roles(user.table)


def test_a_logarithm_cannot_turn_values_below_detection_into_missing_ones(user, tmp_path):
    (path := tmp_path / "soil.csv").write_text("zinc,y\n0.2,a\ntrace,b\n10,a\n,b\n100,a\n")
    user.open(read_table(path))
    dialog = user.edit_columns("Compute a column…")
    user.type(dialog.editor.line, "log10(zinc)")
    user.confirm(dialog)
    assert dialog.isVisible() and "write max(zinc, 0.1) in its place" in dialog.outcome.text()
    user.type(dialog.editor.line, formula := "log10(max(zinc, 0.1))")
    user.confirm(dialog)
    assert cells(user.table, formula)[1:] == ["-1", "1", "", "2"]


def test_part_of_a_name_is_previewed_and_taken(user):
    user.select("habitat")
    dialog = user.edit_columns("Take part of a name…")
    user.pick(dialog.form.editors["method"], "a pattern")
    assert not dialog.form.editors["separator"].isVisible()
    user.type(dialog.form.editors["pattern"], "(??)*")
    user.type(dialog.form.editors["name"], "code")
    assert dialog.preview.model.index(2, 0).data() == "ma"
    user.confirm(dialog)
    assert user.table.column("code").labels == ("wo", "Wo", "ma", "he")


def test_a_predictor_is_binned_and_its_labels_are_reversed(user):
    user.select("eggs")
    dialog = user.edit_columns("Bin into classes…")
    user.type(dialog.editor.cuts, "2")
    user.confirm(dialog)
    dialog = user.edit_columns("Order the labels…")
    user.click("Reverse", dialog)
    user.confirm(dialog)
    assert user.table.column("eggs").labels == ("over 2", "up to 2")


def test_a_cell_of_the_sorted_grid_is_corrected_and_what_is_computed_from_it_follows(user):
    dialog = user.edit_columns("Compute a column…")
    user.type(dialog.editor.line, "row + 1")
    user.confirm(dialog)
    grid = user.panel.views.grid.view
    assert not user.panel.cell_actions.correct.isEnabled()
    grid.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    user.settle()
    user.click_cell(grid, 1, 0)
    dialog = user.edit_rows("Correct this cell…")
    user.type(dialog.form.editors["value"], "many")
    assert "not a number" in dialog.outcome.text()
    user.type(dialog.form.editors["value"], "70")
    assert dialog.outcome.text() == "In 'row', correct row 59 from '58' to '70'."
    user.confirm(dialog)
    assert cells(user.table, "row + 1")[-3:] == ["58", "71", "60"]


def test_the_value_of_a_cell_is_treated_as_missing(user):
    user.click_cell(user.panel.views.grid.view, 2, 4)
    user.panel.cell_actions.mark.trigger()
    dialog = user.shown(StepDialog)
    user.settle()
    assert dialog.outcome.text() == "That makes 12 cells missing."
    user.confirm(dialog)
    assert "marsh" not in user.table.column("habitat").labels


@pytest.fixture
def log(user):
    lines = "P1-leaf;25/01/2024;08:15;62,7;a\nP2-root;26/01/2024;09:45;6,1;b\n"
    user.open(read_source(f"sample;day;time;pH;y\n{lines}", Reading()))


@pytest.mark.parametrize(
    ("place", "typed", "value"),
    [(1, "03/04/2024", "2024-04-03"), (2, "14:30", "14.5"), (3, "6,27", "6.27"), (3, "<4", "2")],
)
def test_a_correction_may_be_typed_as_in_the_file(user, log, place, typed, value):
    user.click_cell(user.panel.views.grid.view, 0, place)
    dialog = user.edit_rows("Correct this cell…")
    user.type(dialog.form.editors["value"], typed)
    assert dialog.outcome.text().startswith(f"'{typed}' is read as {value}.")
    user.confirm(dialog)
    assert user.table.columns[place].text(0) == user.workspace.recipe.steps[0].value == value


def test_limits_and_cuts_may_be_typed_as_in_the_file(user, log):
    user.select("pH")
    dialog = user.edit_columns("Bin into classes…")
    user.type(dialog.editor.cuts, "6,5")
    user.confirm(dialog)
    assert cells(user.table, "pH") == ["over 6.5", "up to 6.5"]
    user.select("time")
    dialog = user.edit_rows("Filter…")
    user.type(dialog.form.editors["value"], "9:30")
    user.confirm(dialog)
    assert cells(user.table, "time") == ["8.25"]


def test_names_are_split_at_the_sign_that_they_have(user, log):
    user.select("sample")
    user.confirm(user.edit_columns("Take part of a name…"))
    assert cells(user.table, "sample (part 1)") == ["P1", "P2"]
