"""Parts that stand side by side in a wide window, and one below another in a narrow one."""

from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QGraphicsView,
    QGridLayout,
    QLayout,
    QTabWidget,
    QWidget,
)
from shiboken6 import isValid

from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.scrolling import Scroller

_NARROW = 700
"""Below this width, tables and plots are too cramped to share it."""
_PLOT_HEIGHT, _FLATTEST_PLOT = 260, 210
_TALLEST_WHOLE = 600
"""A part up to this height shows whole, since one scroll bar is easier than two."""
_PEEK = 44
"""So much of the next part shows, as a sign that there is more below."""


class _Cell(NamedTuple):
    part: QWidget | QLayout
    row: int
    column: int
    rows: int
    columns: int
    alignment: Qt.AlignmentFlag


class FoldingGrid(QGridLayout):
    """It remembers where each part was put, so that it can fold into one column and back."""

    def __init__(self) -> None:
        super().__init__()
        self.folded = False
        self._cells: list[_Cell] = []
        self._stretches: tuple[list[int], list[int]] = [], []
        self._least_widths: list[int] = []

    def addWidget(self, widget: QWidget, *place: Any) -> None:
        self._add(widget, place)

    def addLayout(self, layout: QLayout, *place: Any) -> None:
        self._add(layout, place)

    @property
    def is_shared(self) -> bool:
        """Whether several columns share out the width."""
        shares = self._stretches[1] if self.folded else self._shares()[1]
        return sum(map(bool, shares)) > 1

    @property
    def has_columns(self) -> bool:
        """Whether anything shows beside the first column."""
        return any(c.column and isValid(c.part) and _shown_in(c.part) for c in self._cells)

    def measure_again(self) -> None:
        """Qt keeps the sizes of parts that changed while they were hidden."""
        for cell in self._in_reading_order():
            if isinstance(cell.part, QWidget):
                cell.part.updateGeometry()
        self.invalidate()

    def fold(self, folded: bool) -> None:
        if folded == self.folded:
            return
        if folded:
            self._stretches = self._shares()
            self._least_widths = list(map(self.columnMinimumWidth, range(self.columnCount())))
        self.folded = folded
        self._arrange()

    def share_height(self, visible: int) -> None:
        """Once folded, each part is given the height that it needs."""
        for row, cell in enumerate(self._in_reading_order() if self.folded else ()):
            height = _comfortable_height(cell.part, visible - _PEEK)
            if height != self.rowMinimumHeight(row):
                self.setRowMinimumHeight(row, height)
                self.setRowStretch(row, height if _can_grow(cell.part) else 0)

    def _add(self, part: QWidget | QLayout, place: tuple[Any, ...]) -> None:
        aligned = len(place) % 2
        alignment = place[-1] if aligned else Qt.AlignmentFlag(0)
        numbers = place[: len(place) - aligned] or (len(self._cells), 0)
        row, column, rows, columns = (*numbers, 1, 1)[:4]
        self._cells.append(cell := _Cell(part, row, column, rows, columns, alignment))
        self._put(cell)
        if self.folded:
            self._arrange()

    def _put(self, cell: _Cell) -> None:
        if isinstance(cell.part, QLayout):
            super().addLayout(cell.part, *cell[1:])
        else:
            super().addWidget(cell.part, *cell[1:])

    def _shares(self) -> tuple[list[int], list[int]]:
        rows, columns = range(self.rowCount()), range(self.columnCount())
        return list(map(self.rowStretch, rows)), list(map(self.columnStretch, columns))

    def _is_across(self, cell: _Cell) -> bool:
        return cell.column == 0 and not 0 < cell.columns < self.columnCount()

    def _in_reading_order(self) -> list[_Cell]:
        """Down each column in turn, between the parts that lie across them all."""
        self._cells = [c for c in self._cells if isValid(c.part) and self.indexOf(c.part) >= 0]
        across = [cell.row for cell in self._cells if self._is_across(cell)]

        def place(cell: _Cell) -> tuple[int, bool, int, int]:
            band = sum(row < cell.row for row in across)
            return band, self._is_across(cell), cell.column, cell.row

        return sorted(self._cells, key=place)

    def _arrange(self) -> None:
        cells = self._in_reading_order()
        for cell in cells:
            if isinstance(cell.part, QLayout):
                self.removeItem(cell.part)
            else:
                self.removeWidget(cell.part)
        rows, columns = ([], [1]) if self.folded else self._stretches
        for row in range(self.rowCount()):
            self.setRowMinimumHeight(row, 0)
            self.setRowStretch(row, rows[row] if row < len(rows) else 0)
        for column in range(self.columnCount()):
            self.setColumnStretch(column, columns[column] if column < len(columns) else 0)
        for column, width in enumerate(self._least_widths):
            self.setColumnMinimumWidth(column, 0 if self.folded else width)
        for row, cell in enumerate(cells):
            self._put(cell._replace(row=row, column=0, rows=1, columns=1) if self.folded else cell)


class Reflow(Scroller):
    """Its `grid` folds when its columns lack room, and it scrolls when its rows do."""

    def __init__(self, least_height: int = 0) -> None:
        """With less than `least_height`, it scrolls rather than flatten its plots."""
        super().__init__(content := QWidget())
        self.grid = FoldingGrid()
        self._unfolded_width = 0
        side_by_side(self.grid, on=content).addStrut(least_height)
        self.needs_changed.connect(self._reflow)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reflow()
        super().resizeEvent(event)

    def _reflow(self) -> None:
        grid = self.grid
        room = self.width() - self.verticalScrollBar().sizeHint().width()
        if not grid.folded:
            if grid.has_columns and room < grid.minimumSize().width():
                grid.measure_again()  # Once it has folded, it goes by this width.
            self._unfolded_width = grid.minimumSize().width()
        needed = max(self._unfolded_width, _NARROW if grid.is_shared else 0)
        # With nothing to show, a column would still take its share of the width.
        grid.fold(room < needed if grid.has_columns else grid.is_shared)
        grid.share_height(self.height())


def _comfortable_height(part: QWidget | QLayout, most: int) -> int:
    widgets = _shown_in(part)
    if not widgets:
        return 0
    inner = [w for top in widgets for w in top.findChildren(QWidget) if w.isVisibleTo(top)]
    if any(isinstance(widget, QTabWidget) for widget in (*widgets, *inner)):
        return max(most, _least_height(part))
    # A plot's own wish says nothing: it follows the size that the plot last had.
    if not isinstance(part, Scroller) and any(
        isinstance(w, QGraphicsView) for w in (*widgets, *inner)
    ):
        return max(_FLATTEST_PLOT, min(most, _PLOT_HEIGHT + _least_height(part)))
    wish = part.sizeHint().height()
    return wish if wish <= _TALLEST_WHOLE else max(most, _PLOT_HEIGHT)


def _can_grow(part: QWidget | QLayout) -> bool:
    """Tables, lists and plots can use spare height. Words and controls cannot."""
    views = QAbstractScrollArea
    return any(isinstance(w, views) or w.findChild(views) for w in _shown_in(part))


def _least_height(part: QWidget | QLayout) -> int:
    return (part.minimumSize() if isinstance(part, QLayout) else part.minimumSizeHint()).height()


def _shown_in(part: QWidget | QLayout) -> list[QWidget]:
    if isinstance(part, QWidget):
        return [] if part.isHidden() else [part]
    layouts = [part, *part.findChildren(QLayout)]
    parent = part.parentWidget()
    beside = [w for w in parent.children() if isinstance(w, QWidget)] if parent else []
    return [w for w in beside if not w.isHidden() and any(o.indexOf(w) >= 0 for o in layouts)]
