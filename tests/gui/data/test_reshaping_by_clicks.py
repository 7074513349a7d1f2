import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QPushButton

from tests.genes import expression, save_workbook, turned
from tests.gui.driving import drop, name_file, open_tab, pick
from tests.small_tables import cells, roles, table
from tests.tables import contents
from workbench.engine.data.reading import ReadOptions, read_table
from workbench.gui.data.other_tables import AppendDialog, JoinDialog
from workbench.gui.importing.dialog import ImportDialog
from workbench.gui.predict.saving import SaveModelDialog


def button(within, words):
    return next(b for b in within.findChildren(QPushButton) if b.text() == words and b.isVisible())


@pytest.mark.slow
def test_from_a_workbook_with_samples_in_columns_to_predictions(
    window, qtbot, click, shown, settle, tmp_path
):
    def press(widget):
        qtbot.waitUntil(widget.isEnabled)
        click(widget)
        settle()

    def press_offer(words):
        qtbot.waitUntil(lambda: any(b.text() == words and b.isVisible() for b in offers()))
        press(button(panels.data, words))

    def offers():
        return panels.data.findChildren(QPushButton)

    genes, about = expression()
    panels = window.panels
    press(window.welcome.open_button)
    name_file(shown(QFileDialog), save_workbook(tmp_path / "a.xlsx", genes=genes, samples=about))
    settle()
    qtbot.keyClick(shown(ImportDialog), Qt.Key.Key_Return)
    settle()
    press_offer("Turn the table")
    assert "If the target is on another sheet" in panels.data.obstacle.text()
    press_offer("Join another sheet…")
    dialog = shown(JoinDialog)
    settle()
    assert "Rows with a match: 24 of 24" in dialog.outcome.text()
    press(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    assert contents(panels.workspace.table) == turned(genes).merge(about).to_dict("list")
    assert roles(panels.workspace.table)["diagnosis"] == "class"

    press(panels.data.next_button)
    press(panels.stack.run_button)
    assert panels.stack.result
    press(window.run_actions.save_button)
    saving = shown(SaveModelDialog)
    settle()
    press(saving.save_button)
    name_file(shown(QFileDialog), tmp_path / "kept")
    settle()
    drop(window, tmp_path / "kept.ewmodel")
    settle()
    open_tab(panels, panels.predict)

    new = expression("N", 6, seed=2)[0]
    for name, frame in (("as it stands.csv", new), ("turned.csv", turned(new))):
        frame.to_csv(tmp_path / name, index=False)
        drop(window, tmp_path / name)
        settle()
        predicted = panels.predict.file.output.outcome.table
        assert predicted.file == name
        assert cells(predicted, "sample") == new.columns[1:].tolist()
        assert cells(predicted, "predicted") == ["well", "ill"] * 3


def test_files_are_appended_and_joined_from_the_menu_and_undone(user, shown, tmp_path):
    for name, text in {
        "north": "plot,mass,fate\na,1.5,won\nb,2.5,lost\nblank,0,lost\n",
        "south": "South field\nplot,mass,fate\nc,3.5,won\nd,4.5,lost\n",
        "plots": "rain,name\n7,a\n8,c\n9,z\n",
    }.items():
        (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
    user.open(read_table(tmp_path / "north.csv", ReadOptions(last_row=3)))
    user.edit_rows("Append files…")
    dialog = shown(AppendDialog)
    user.click("Choose files…", dialog)
    user.name_file(tmp_path / "south.csv")
    role = dialog.form.editors["role"]
    assert role.currentData() == "left-out"
    pick(role, "A site or a batch (the group)")
    user.confirm(dialog)
    assert cells(user.table, "file") == ["north", "north", "south", "south"]
    assert roles(user.table)["file"] == "group"

    user.edit_rows("Join a sheet or file…")
    dialog = shown(JoinDialog)
    user.click("Choose a file…", dialog)
    user.name_file(tmp_path / "plots.csv")
    assert "Rows with a match: 2 of 4" in dialog.outcome.text()
    user.confirm(dialog)
    assert cells(user.table, "rain") == ["7", "", "8", ""]

    user.click("Change…")
    assert shown(JoinDialog).parent() is user.panel
    user.settle()
    assert shown(JoinDialog).other_column.currentText() == "name"
    shown(JoinDialog).reject()
    for _ in range(2):
        user.workspace.undo_stack.undo()
    assert user.table.rows == 2


def test_the_table_is_turned_from_the_menu(user):
    user.open(table(name=["a", "b"], p=[1.5, 2], q=[3, 4]))
    user.confirm(user.edit_rows("Turn the table…"))
    assert contents(user.table) == {"sample": ["p", "q"], "a": [1.5, 3], "b": [2, 4]}
