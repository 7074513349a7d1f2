"""A report's table in the window: it sorts, fills live, and keeps its last row of means in view."""

import math
import textwrap
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QTableView, QTableWidget, QTableWidgetItem

from workbench.figures.style import ACCENT, ACCENT_TINT, BLANK, on_screen
from workbench.gui.widgets.items import LEFT, RIGHT, cell_font, selected_rows
from workbench.gui.widgets.messages import tooltip
from workbench.report.document import Cell, Number, Table, mark_of

_ROW_HEIGHT, _PADDING, _WIDEST_NAME = 23, 16, 230
_HEADER_LETTERS = 9
_Align = Qt.AlignmentFlag


class Line(NamedTuple):
    """Its first cell names it. If it is short, its last cell takes the rest of the row."""

    cells: Sequence[Cell]
    colour: str = ""
    tip: str = ""


class Grid(NamedTuple):
    """Making one reads every cell, so that belongs in a job."""

    table: Table
    lines: Sequence[Line]
    means: Line | None
    right: Sequence[bool]
    longest: Sequence[str]


def grid_of(table: Table, lines: Sequence[Line] | None = None) -> Grid:
    """`lines` stand in for the table's rows. A strong last row holds the means."""
    pinned = table.strong == len(table.rows) - 1
    means = Line(table.rows[-1]) if pinned else None
    if lines is None:
        lines = [Line(row) for row in table.rows[: len(table.rows) - pinned]]
    columns = [[str(row[place]) for row in table.rows] for place in range(len(table.header))]
    columns[0] += [str(line.cells[0]) for line in lines]
    longest = [max(texts, key=len, default="") for texts in columns]
    right = table.numeric if table.rows else [place > 0 for place in range(len(columns))]
    return Grid(table, lines, means, right, longest)


class SortedTable(QTableWidget):
    """Only the rows in view have items, and no Python runs to paint them: a study keeps every core
    busy, and each call would wait for the GIL."""

    opened = Signal(str)
    """The name of a row that was double-clicked, or on which Enter was pressed."""

    def __init__(self, name: str, wide: int = 0) -> None:
        """The column at `wide` takes the spare room."""
        super().__init__()
        self.lines: list[Line] = []
        """As they are shown, with the means last."""
        self._grid = grid_of(Table("", ("",), ()))
        self._wide = wide
        self._order: tuple[int, bool] | None = None
        self._filled: dict[int, Line] = {}
        self._fonts = {way: cell_font(self, *way) for way in product((False, True), repeat=2)}
        self._pinned = QTableView(self)
        self._pinned.setModel(self.model())
        self._pinned.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._pinned.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pinned.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pinned.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pinned.horizontalHeader().hide()
        self._pinned.setAccessibleName(f"{name}: means")
        self.setAccessibleName(name)
        for view in (self, self._pinned):
            view.verticalHeader().hide()
            view.verticalHeader().setMinimumSectionSize(_ROW_HEIGHT)
            view.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
            view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
            view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
            view.setShowGrid(False)
            view.setWordWrap(False)
        self.setStyleSheet(
            "QTableView { border: none; } QHeaderView::section { padding: 4px 3px; }"
        )
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.sectionPressed.disconnect()  # It would select the column.
        header.sectionClicked.connect(self.sort_by)
        header.sectionResized.connect(lambda at, _, width: self._pinned.setColumnWidth(at, width))
        by_cursor = self.addAction("Sort by this column")
        by_cursor.triggered.connect(lambda: self.sort_by(max(self.currentColumn(), 0)))
        self.verticalScrollBar().valueChanged.connect(self._fill)
        self.horizontalScrollBar().valueChanged.connect(self._pin)
        self.currentCellChanged.connect(self._uncover)
        self.cellDoubleClicked.connect(self._open)

    @property
    def headers(self) -> Sequence[str]:
        return self._grid.table.header

    def texts(self) -> list[list[str]]:
        return [list(map(str, line.cells)) for line in self.lines]

    def selected_names(self) -> list[str]:
        return [str(self.lines[row].cells[0]) for row in selected_rows(self)]

    def show_grid(self, grid: Grid) -> None:
        earlier, self._grid = self._grid, grid
        if grid.table.header != earlier.table.header:
            # The rows go first: a change of columns can resize the view, which then fills them.
            self.lines, self._order, self._filled = [], None, {}
            self.clearSelection()
            self.clearSpans()
            self.setRowCount(0)
            self.setColumnCount(len(grid.table.header))
        if self._heading(grid) != self._heading(earlier):
            self._label_columns()
        self._arrange()
        self.updateGeometry()

    def sort_by(self, column: int) -> None:
        """Numbers start with the greatest, and words with the first."""
        if not self.headers:
            return
        falling = any(isinstance(row[column], Number) for row in self._grid.table.rows[:1])
        self._order = column, falling != (self._order == (column, falling))
        self._label_columns()
        self._arrange()

    def sizeHint(self) -> QSize:
        """Tall enough for every row. Given less room, the table scrolls."""
        height = self.horizontalHeader().sizeHint().height() + _ROW_HEIGHT * len(self.lines)
        return QSize(super().sizeHint().width(), height + 4)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self.currentRow())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()
        self._fill()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "_filled", None):
            self._filled = {}
            self._fill()

    def _open(self, row: int) -> None:
        if 0 <= row < len(self._grid.lines):
            self.opened.emit(str(self.lines[row].cells[0]))

    def _heading(self, grid: Grid) -> object:
        return grid.table.header, grid.right, list(map(len, grid.longest))

    def _titles(self) -> list[str]:
        wrapped = (textwrap.wrap(t, _HEADER_LETTERS, break_long_words=False) for t in self.headers)
        titles = [*self.headers[:1], *map("\n".join, list(wrapped)[1:])]
        if self._order:
            titles[self._order[0]] += " ▼" if self._order[1] else " ▲"
        return titles

    def _label_columns(self) -> None:
        meanings = self._grid.table.meanings
        for column, title in enumerate(self._titles()):
            item = QTableWidgetItem(title)
            side = _Align.AlignRight if self._grid.right[column] else _Align.AlignLeft
            item.setTextAlignment(side | _Align.AlignBottom)
            item.setToolTip(tooltip(meanings[column] if meanings else ""))
            self.setHorizontalHeaderItem(column, item)
        self._size_columns()

    def _size_columns(self) -> None:
        if not self.columnCount():
            return
        measure = QFontMetrics(self._fonts[True, True]).horizontalAdvance
        needs = [
            max(map(measure, [longest, *title.split("\n")])) + _PADDING
            for title, longest in zip(self._titles(), self._grid.longest, strict=True)
        ]
        widths = [min(need, _WIDEST_NAME) for need in needs]
        spare = self.viewport().width() - sum(widths) + widths[self._wide] - needs[self._wide]
        widths = [width + min(max(spare, 0) // len(widths), 40) for width in widths]
        rest = self.viewport().width() - sum(widths) + widths[self._wide]
        widths[self._wide] = max(rest, min(widths[self._wide], 130))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def _arrange(self) -> None:
        """The selection follows its rows."""
        chosen, cursor = set(self.selected_names()), self.currentIndex()
        under_cursor = self.lines[cursor.row()].cells[0] if cursor.isValid() else None
        self.clearSelection()
        self.lines = [*self._sorted(), *filter(None, [self._grid.means])]
        self.setRowCount(len(self.lines))
        model, selection, how = self.model(), QItemSelection(), QItemSelectionModel.SelectionFlag
        self.setAutoScroll(False)
        for row, line in enumerate(self.lines):
            if line.cells[0] == under_cursor:
                self.selectionModel().setCurrentIndex(
                    model.index(row, cursor.column()), how.NoUpdate
                )
            if line.cells[0] in chosen:
                selection.select(model.index(row, 0), model.index(row, self.columnCount() - 1))
        self.setAutoScroll(True)
        self.selectionModel().select(selection, how.Select)
        self._filled = {row: line for row, line in self._filled.items() if row < len(self.lines)}
        self.updateGeometries()
        self._fill()

    def _sorted(self) -> Sequence[Line]:
        """Rows with nothing in that column stay last."""
        if not self._order:
            return self._grid.lines
        column, falling = self._order
        keyed, rest = [], []
        for line in self._grid.lines:
            whole = len(line.cells) == len(self.headers)
            cell = line.cells[column] if whole or column < max(len(line.cells) - 1, 1) else ""
            if isinstance(cell, Number) and not math.isnan(cell.value):
                keyed.append(((cell.value, ""), line))
            elif isinstance(cell, str) and cell:
                keyed.append(((0.0, cell.casefold()), line))
            else:
                rest.append(line)
        keyed.sort(key=lambda pair: pair[0], reverse=falling)
        return [*(line for _, line in keyed), *rest]

    def _fill(self) -> None:
        top, count = self.verticalScrollBar().value(), len(self.lines)
        end = min(top + self.viewport().height() // _ROW_HEIGHT + 2, count)
        for row in {*range(top, end), *range(count)[-1:]}:
            if self._filled.get(row) != self.lines[row]:
                self._fill_row(row)
        self._pin()

    def _fill_row(self, row: int) -> None:
        line, earlier = self.lines[row], self._filled.get(row)
        self._filled[row] = line
        last, columns = len(line.cells) - 1, self.columnCount()
        for column in range(columns if earlier is None else len(earlier.cells)):
            if self.columnSpan(row, column) > 1:
                self.setSpan(row, column, 1, 1)
            if column > last:
                self.takeItem(row, column)
        spans = last < columns - 1
        for column, cell in enumerate(line.cells):
            right = self._grid.right[column] and not (spans and column == last)
            self.setItem(row, column, self._item(cell, line, right))
        if spans:
            self.setSpan(row, last, 1, columns - last)

    def _item(self, cell: Cell, line: Line, right: bool) -> QTableWidgetItem:
        item = QTableWidgetItem(" ".join(str(cell).splitlines()))
        mark, means = mark_of(cell), line is self._grid.means
        item.setFont(self._fonts[means or mark == "best", right])
        item.setTextAlignment(RIGHT if right else LEFT)
        if colour := ACCENT if mark == "better" else line.colour:
            item.setForeground(on_screen(colour))
        if means or mark == "better":
            item.setBackground(on_screen(BLANK if means else ACCENT_TINT))
        if isinstance(cell, str) and not right:  # It may be cut short.
            item.setToolTip(tooltip(f"{cell}\n{line.tip}".strip()))
        return item

    def _pin(self) -> None:
        """A second view shows the means while their own row is out of sight."""
        area, last = self.viewport().geometry(), len(self.lines) - 1
        hidden = self.rowViewportPosition(last) + _ROW_HEIGHT > area.height()
        self._pinned.setVisible(hidden and self._grid.means is not None)
        self._pinned.setGeometry(area.adjusted(0, area.height() - _ROW_HEIGHT, 0, 0))
        self._pinned.scrollToBottom()
        self._pinned.horizontalScrollBar().setValue(self.horizontalScrollBar().value())

    def _uncover(self, row: int, column: int) -> None:
        if self.hasAutoScroll() and self._pinned.isVisible() and 0 <= row < len(self.lines) - 1:
            self.scrollTo(self.model().index(row + 1, column))
