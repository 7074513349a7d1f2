import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel

from tests.small_tables import dates, table, text
from workbench.gui.data.views import ALL_COLUMNS, COLUMN, SCATTER

MASS = "<b>mass</b> a&b"


def test_the_columns_are_listed_with_type_role_and_gaps(user):
    model = user.panel.columns.model
    assert [model.index(2, n).data() for n in range(4)] == [MASS, "numeric", "predictor", "1"]
    assert "&lt;b&gt;" in model.index(2, 0).data(Qt.ItemDataRole.ToolTipRole)
    user.type(user.panel.columns.search, "NOMINAL")
    assert [column.name for column in model.columns] == ["habitat", "fate"]


def test_a_heading_sorts_up_then_down_then_not_at_all(user, qtbot):
    user.open(table(x=[2, None, 10, 1], y=list("abab")))
    grid = user.panel.views.grid
    for expected in ("1 2 10 ?", "10 2 1 ?", "2 ? 10 1"):
        header = grid.view.horizontalHeader().viewport()
        qtbot.mouseClick(header, Qt.MouseButton.LeftButton, pos=QPoint(15, 10))
        user.settle()
        assert " ".join(grid.model.index(row, 0).data() for row in range(4)) == expected


def test_a_thumbnail_leads_to_the_columns_bars(user, qtbot):
    views = user.panel.views
    user.show_tab(ALL_COLUMNS)
    qtbot.waitUntil(lambda: len(views.overview.summaries) == 6)
    user.click_cell(views.overview, 4)
    assert views.tabs.currentIndex() == COLUMN
    bars = [item.opts["height"].tolist() for item in views.column_page.plot.getPlotItem().items]
    assert bars == [[12, 6, 6, 6]] * 2
    assert "wood (40.0%)" in [label.text() for label in views.column_page.findChildren(QLabel)]
    assert "fledged" in views.legend.text()


def test_any_two_columns_are_plotted(user):
    page = user.panel.views.scatter_page
    user.show_tab(SCATTER)
    user.pick(page.across, "row")
    user.pick(page.up, MASS)
    dots = [item for item in page.plot.getPlotItem().items if isinstance(item, pg.ScatterPlotItem)]
    assert sorted(np.concatenate([item.getData()[0] for item in dots])) == list(range(1, 60))
    assert page.remark.text() == "Rows with a missing value are left out: 1."


def test_only_the_thumbnails_on_screen_are_counted(user, qtbot):
    values = np.random.default_rng(1).normal(size=(2000, 10))
    user.open(table({f"g{n}": row for n, row in enumerate(values)}, y=["a", "b"] * 5))
    user.show_tab(ALL_COLUMNS)
    qtbot.waitUntil(lambda: bool(user.panel.views.overview.summaries))
    assert len(user.panel.views.overview.summaries) < 50


@pytest.mark.parametrize(
    "odd",
    [
        table(only=[1]),
        table(
            {"x" * 300: [1e150, -1e150], "tiny": [1e-200, 2e-200], "big": [1e18, 1e18]},
            empty=[None, None],
            note=text("note", ["a\nb " * 500, None]),
            when=dates("when", "0001-01-01", "9999-12-31"),
            once=dates("once", "2020-01-01", "2020-01-01"),
            y=["樫" * 200, "<i>"],
        ),
    ],
)
def test_odd_tables_draw_and_never_widen_the_panel(user, qtbot, odd):
    user.open(odd)
    for position, column in enumerate(odd.columns):
        user.select(column.name)
        user.show_tab(COLUMN)
        assert user.panel.views.column_page.plot.summary.column.name == column.name
        user.panel.grab()
        user.show_tab(SCATTER)
        for choice in (user.panel.views.scatter_page.across, user.panel.views.scatter_page.up):
            choice.setCurrentIndex(position)
            choice.activated.emit(position)
        user.settle()
        user.panel.grab()
        assert user.panel.width() == 1366
