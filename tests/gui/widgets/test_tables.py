import pytest
from PySide6.QtWidgets import QApplication

from workbench.engine.runtime.progress import Progress
from workbench.gui.reporting.cells import table_reader
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Interval, Name, Table, number
from workbench.report.spreadsheets import clipboard_texts


@pytest.fixture
def view(qtbot):
    qtbot.addWidget(view := ResultTable())
    view.resize(300, 200)
    view.show()
    return view


def test_a_table_with_fewer_columns_and_a_lower_header_can_follow_another(qtbot, view):
    for header in (["Set", "Error", "The score of the best member of all"], ["Set", "Error"]):
        rows = [[f"{row} {title}" for title in header] for row in range(3)]
        view.show_table(Table("", header, rows))
        QApplication.processEvents()
        assert view.texts() == rows and view.item(2, 1).text() == "2 Error"


def test_a_table_with_no_columns_yet_has_nothing_to_sort(view):
    view.sort_by(0)
    assert view.texts() == []


def test_rows_sort_by_value_and_are_known_by_their_keys(view):
    values = {"a": 0.1231, "b": None, "c": 0.1234}
    rows = [(Name("same", key), number(value, ".1%")) for key, value in values.items()]
    view.show_table(Table("", ("Name", "Share"), rows))
    view.selectRow(0)
    view.sort_by(1)
    assert list(map(view.key_at, range(3))) == ["c", "a", "b"]
    assert view.selected_keys() == ["a"]


def test_what_is_taken_from_it_has_every_digit(view):
    share = number(1 / 3, ".1%")
    rows = [("x", share, Interval(number(0.25, ".0%"), share))]
    view.show_table(Table("", ("Name", "Share", "Interval"), rows))
    plain, _ = clipboard_texts(table_reader(view, [])(Progress()), Progress())
    assert view.texts() == [["x", "33.3%", "25% to 33.3%"]]
    assert plain == f"Name\tShare\tInterval: from\tInterval: to\nx\t{1 / 3}\t0.25\t{1 / 3}\n"
