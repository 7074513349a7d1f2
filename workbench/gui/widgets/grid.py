"""A table's rows. Only the cells on screen are ever spelled out."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QTableView

from workbench.engine.data.summaries import sort_order
from workbench.engine.data.table import Kind, Role, Table, TypedColumn
from workbench.engine.runtime.arrays import Ints
from workbench.figures.style import ACCENT, MUTED, on_screen
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets import items
from workbench.gui.widgets.items import DISPLAY, ROOT, Index, plain_table
from workbench.gui.widgets.messages import tooltip

_MOST_CHARACTERS = 500
_FITTED_COLUMNS = 60


class RowsModel(QAbstractTableModel):
    def __init__(self, table: Table | None = None) -> None:
        super().__init__()
        self.set_table(table)

    def set_table(self, table: Table | None) -> None:
        self.beginResetModel()
        self.columns = table.columns if table else ()
        self._rows = table.rows if table else 0
        self._order: Ints | None = None
        self.endResetModel()

    def set_order(self, order: Ints | None) -> None:
        self._order = order
        if self._rows:
            self.dataChanged.emit(self.index(0, 0), self.index(self._rows - 1, 0))

    def table_rows(self) -> Ints:
        """The table's row numbers, in the order shown."""
        return np.arange(self._rows) if self._order is None else self._order

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = DISPLAY) -> object:
        if role not in (DISPLAY, items.TOOLTIP, items.ALIGNMENT, items.FOREGROUND):
            return None
        column, row = self.columns[index.column()], self._row(index.row())
        if role == items.ALIGNMENT:
            return items.RIGHT if column.kind is Kind.NUMERIC else items.LEFT
        value = float(column.values[row])
        typed = isinstance(column, TypedColumn)
        missing = not column.text(row) if typed else value != value
        if role == items.FOREGROUND:
            return on_screen(MUTED) if missing else None
        text = column.text(row)[:_MOST_CHARACTERS]
        if role == items.TOOLTIP:
            return "This value is missing." if missing else tooltip(text)
        if column.kind is Kind.NUMERIC and len(text) > 12 and not (typed or value.is_integer()):
            return f"{value:.7g}"
        return "?" if missing else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if role not in (DISPLAY, items.TOOLTIP, items.ALIGNMENT, items.FOREGROUND):
            return None
        if orientation is Qt.Orientation.Vertical:
            if role == DISPLAY:
                return f"{self._row(section) + 1:,}"
            return items.RIGHT if role == items.ALIGNMENT else None
        column = self.columns[section]
        if role == items.ALIGNMENT:
            return items.RIGHT if column.kind is Kind.NUMERIC else items.LEFT
        if role == items.FOREGROUND:
            return on_screen(ACCENT) if column.role is Role.CLASS else None
        if role == DISPLAY:
            return column.name
        return tooltip(column.described(f"{column.name} ({column.kind})"))

    def _row(self, position: int) -> int:
        return position if self._order is None else int(self._order[position])


class Grid:
    """The rows in a view. A click on a heading sorts up, then down, then not at all."""

    def __init__(self, jobs: JobRunner) -> None:
        self.model = RowsModel()
        self.view = plain_table(self.model)
        self.view.setAccessibleName("Rows")
        self.view.setShowGrid(True)
        self.view.setStyleSheet("QTableView::item { padding: 0 4px; }")
        self.view.setAlternatingRowColors(True)
        self.view.setCornerButtonEnabled(False)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.view.verticalHeader().show()
        self._sorting = Latest(jobs, "Sorting")
        self._header = self.view.horizontalHeader()
        self._header.setSectionsClickable(True)
        self._header.setSortIndicatorShown(True)
        self._header.setSortIndicatorClearable(True)
        self._header.sortIndicatorChanged.connect(self._sort)

    def show_table(self, table: Table | None) -> None:
        self._header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.model.set_table(table)
        metrics, rows = self.view.fontMetrics(), self.model.rowCount()
        self.view.verticalHeader().setFixedWidth(metrics.horizontalAdvance(f"{rows:,}0") + 16)
        for position, column in enumerate(self.model.columns[:_FITTED_COLUMNS]):
            cells = (self.model.index(row, position).data() for row in range(min(rows, 12)))
            widest = max(map(metrics.horizontalAdvance, (column.name, *cells)))
            self._header.resizeSection(position, min(widest + 26, 220))

    def reveal(self, name: str) -> None:
        for position, column in enumerate(self.model.columns):
            if column.name == name:
                self.view.scrollTo(self.model.index(max(0, self.view.rowAt(0)), position))

    def _sort(self, position: int, order: Qt.SortOrder) -> None:
        if position < 0:
            self._sorting.stop()
            self._show_order(None)
        else:
            column, descending = self.model.columns[position], order is Qt.SortOrder.DescendingOrder
            self._sorting.start(lambda _: sort_order(column, descending), self._show_order)

    def _show_order(self, order: Ints | None) -> None:
        self.model.set_order(order)
        self.view.clearSelection()
        self.view.viewport().update()
        self.view.verticalHeader().viewport().update()
