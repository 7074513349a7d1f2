from workbench.gui.widgets.sorted_table import SortedTable, grid_of
from workbench.report.document import Table


def test_a_table_with_fewer_columns_and_a_lower_header_can_follow_another(qtbot):
    qtbot.addWidget(view := SortedTable("Sets"))
    view.resize(300, 200)
    view.show()
    for header in (["Set", "Error", "The score of the best member"], ["Set", "Error"]):
        rows = [[f"{row} {title}" for title in header] for row in range(3)]
        view.show_grid(grid_of(Table("", header, rows)))
        qtbot.wait(20)
        assert view.texts() == rows and view.item(2, 1).text() == "2 Error"


def test_a_table_with_no_columns_yet_has_nothing_to_sort(qtbot):
    table = SortedTable("Empty")
    qtbot.addWidget(table)
    table.sort_by(0)
    assert table.texts() == []
