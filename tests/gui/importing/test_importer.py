import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QTabWidget, QWidget

from tests.tables import contents
from workbench.gui.importing.dialog import ImportDialog
from workbench.gui.importing.importer import Importer


@pytest.fixture
def importer(qtbot, jobs):
    window = QWidget()
    qtbot.addWidget(window)
    window.show()
    importer = Importer(jobs, window)
    importer.tables = []
    importer.opened.connect(lambda table, path: importer.tables.append((contents(table), path)))
    yield importer


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "plots.csv").write_text(text)
        return tmp_path / "plots.csv"

    return write


def click(qtbot, button):
    qtbot.waitUntil(button.isEnabled)
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_a_file_that_reads_opens_with_no_dialog(importer, file, settle):
    path = file("Plots\n\nn;kind\n1,5;a\n2;b\n")
    importer.open_file(path)
    settle()
    assert importer.tables == [({"n": [1.5, 2], "kind": ["a", "b"]}, path)]
    assert not importer.parent().findChildren(ImportDialog)


def test_day_numbers_become_dates_with_a_click(qtbot, importer, file, shown, settle):
    importer.open_file(file("sampled,income\n45355,45100\n45366,45900\n"))
    dialog = shown(ImportDialog)
    click(qtbot, dialog.refusal.offered[0])
    settle()
    assert dialog.form.editors["as_dates"].text() == "sampled"
    click(qtbot, dialog.open_button)
    settle()
    [(table, _)] = importer.tables
    assert table == {"sampled": ["2024-03-04", "2024-03-15"], "income": [45100, 45900]}


def test_each_refusal_is_fixed_with_a_click(qtbot, importer, file, shown, settle):
    importer.open_file(file("day,<b>n</b>\n03/04/2024,1\n05/06/2024\n07/08/2024,3\n"))
    dialog = shown(ImportDialog)
    assert "Line 3" in dialog.refusal.text() and "'<b>n</b>'" in dialog.refusal.text()
    assert dialog.excerpt.extraSelections()[0].cursor.block().text().endswith("05/06/2024")
    assert not dialog.open_button.isEnabled()
    click(qtbot, dialog.refusal.offered[1])
    settle()
    assert [fix.text() for fix in dialog.refusal.offered] == [
        "The day comes first",
        "The month comes first",
    ]
    click(qtbot, dialog.refusal.offered[0])
    settle()
    assert "Uneven rows were left out: line 3." in dialog.notes.toPlainText()
    click(qtbot, dialog.open_button)
    assert importer.tables[0][0] == {"day": ["2024-04-03", "2024-08-07"], "<b>n</b>": [1, 3]}


def test_options_change_the_preview_and_are_remembered(qtbot, importer, file, shown, settle):
    importer.open_file(file("n\tkind\n-99\ta\n2\tb\n"))
    settle()
    importer.reopen_with_options()
    dialog = shown(ImportDialog)
    assert dialog.form.editors["delimiter"].currentText() == "Found: Tab"
    qtbot.keyClicks(dialog.form.editors["missing"], "-99")
    assert not dialog.open_button.isEnabled()
    qtbot.waitUntil(lambda: dialog.model.index(0, 0).data() == "?")
    click(qtbot, dialog.open_button)
    assert [table["n"] for table, _ in importer.tables] == [[-99, 2], [None, 2]]
    importer.reopen_with_options()
    dialog = shown(ImportDialog)
    assert dialog.form.editors["missing"].text() == "-99"
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert len(importer.tables) == 2


def test_the_header_and_the_ends_of_the_rows_are_clicked(qtbot, importer, file, shown, settle):
    importer.open_file(file("x,y\na,b\n0,0\n1,2\n" + "3,4\n" * 200 + "5,6\n9,9\n"))
    settle()
    importer.reopen_with_options()
    dialog = shown(ImportDialog)
    tabs, lines = dialog.findChild(QTabWidget).tabBar(), dialog.excerpt
    qtbot.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(1).center())
    for option, text in {"first_line": "a,b", "first_row": "1,2", "last_row": "5,6"}.items():
        line = QTextCursor(lines.document().find(text).block())
        lines.verticalScrollBar().setValue(line.blockNumber())
        place = lines.cursorRect(line).center()
        qtbot.mouseClick(lines.viewport(), Qt.MouseButton.LeftButton, pos=place)
        click(qtbot, dialog.part_buttons[option])
        settle()
    assert "Last row  205 │ 5,6" in lines.toPlainText()
    click(qtbot, dialog.open_button)
    assert importer.tables[1][0] == {"a": [1, *[3] * 200, 5], "b": [2, *[4] * 200, 6]}


def test_a_workbook_of_several_sheets_asks_which(qtbot, importer, tmp_path, shown):
    book = openpyxl.Workbook()
    for sheet, name in ((book.active, "may"), (book.create_sheet("June"), "june")):
        sheet.append([name, "kind"])
        sheet.append([1, "a"])
    book.save(tmp_path / "plots.xlsx")
    importer.open_file(tmp_path / "plots.xlsx")
    dialog = shown(ImportDialog)
    qtbot.keyClick(dialog.sheets, Qt.Key.Key_Down)
    click(qtbot, dialog.open_button)
    assert list(importer.tables[0][0]) == ["june", "kind"]


def test_paste(importer, settle, shown):
    QApplication.clipboard().setText("n\tkind\r\n1\t樫\r\n")
    importer.paste()
    settle()
    assert importer.tables == [({"n": [1], "kind": ["樫"]}, None)]
    QApplication.clipboard().clear()
    importer.paste()
    assert "no table to paste" in shown().text()


def test_where_no_option_could_help_there_is_only_a_message(importer, tmp_path, shown):
    importer.open_file(tmp_path / "absent.csv")
    assert "cannot be opened" in shown().text()


def test_a_stopped_load_opens_nothing(importer, file, jobs, drain):
    importer.open_file(file("n,kind\n1,a\n"))
    jobs.stop_all()
    drain()
    assert importer.tables == []
