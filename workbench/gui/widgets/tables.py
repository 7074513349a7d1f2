"""Tables of results."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from PySide6.QtCore import (
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from workbench.figures.style import BLANK, INK, MUTED, on_screen
from workbench.gui.widgets.items import LEFT, RIGHT, Index, ThemedItems, cell_font
from workbench.gui.widgets.messages import tooltip

_BAR = Qt.ItemDataRole.UserRole
_ROWS_AHEAD = 80


@dataclass(frozen=True)
class Cell:
    text: str = ""
    tip: str = ""
    colour: str = INK
    strong: bool = False
    bar: float | None = None
    """From 0 to 1. It is drawn in place of the text."""
    ticked: bool | None = None
    """Gives the cell a check box."""


class ResultTable(QTableWidget):
    """The first header is the title. A row of one cell is a heading across the table."""

    toggled = Signal(int)
    """The user ticked or unticked this row."""

    def __init__(
        self, headers: Sequence[str], *, wide: int = 0, row_height: int = 23, prose: int = 0
    ) -> None:
        """The column at `wide` takes the spare room. That at `prose` holds words, not figures."""
        super().__init__(0, len(headers))
        self.rows: Sequence[Sequence[Cell]] = ()
        self.headers: tuple[str, ...] = ()
        self._prose = prose
        self.set_headers(headers)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setResizeContentsPrecision(_ROWS_AHEAD)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(row_height)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerItem)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setItemDelegate(_CellPainter(self))
        self.verticalScrollBar().valueChanged.connect(self._fill)
        self.itemChanged.connect(lambda item: self.toggled.emit(item.row()))

    def set_headers(self, headers: Sequence[str], tips: Sequence[str] = ()) -> None:
        if self.accessibleName() in ("", *self.headers[:1]):
            self.setAccessibleName(headers[0])
        self.headers = tuple(headers)
        for column, (header, tip) in enumerate(zip_longest(headers, tips, fillvalue="")):
            cell = Cell(header, tip, MUTED) if column else Cell(header, tip, strong=True)
            self.setHorizontalHeaderItem(column, self._item(cell, column))

    def show_rows(self, rows: Sequence[Sequence[Cell]]) -> None:
        self.rows = rows
        self.clearSpans()
        self.clearContents()
        self.setRowCount(len(rows))
        self.updateGeometry()
        self._fill()

    def sizeHint(self) -> QSize:
        """Tall enough for every row. Given less room, the table scrolls."""
        height = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length()
        return QSize(super().sizeHint().width(), height + 4)

    def texts(self) -> list[list[str]]:
        """What each row says."""
        return [[cell.text for cell in cells if cell.text] for cells in self.rows]

    def _fill(self) -> None:
        """Items are slow to make, so a long table gets them as it is scrolled."""
        top = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            for row, cells in enumerate(self.rows[top : top + _ROWS_AHEAD], top):
                if self.item(row, 0) is None:
                    if len(cells) == 1:
                        self.setSpan(row, 0, 1, self.columnCount())
                    for column, cell in enumerate(cells):
                        self.setItem(row, column, self._item(cell, column))

    def _item(self, cell: Cell, column: int) -> QTableWidgetItem:
        gap = "     " if 0 < column == self._prose else ""  # from the figures on its left
        item = QTableWidgetItem(gap + cell.text)
        words = column in (0, self._prose)
        item.setFont(cell_font(self, cell.strong, not words))
        item.setForeground(QColor(cell.colour))
        item.setTextAlignment(LEFT if words else RIGHT)
        item.setToolTip(tooltip(cell.tip))
        item.setData(_BAR, cell.bar)
        if cell.ticked is not None:
            item.setCheckState(Qt.CheckState.Checked if cell.ticked else Qt.CheckState.Unchecked)
        return item


class _CellPainter(ThemedItems):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(12, 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = index.data(_BAR)
        if share is None:
            return
        cell = QRectF(option.rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        ink = index.data(Qt.ItemDataRole.ForegroundRole).color()
        for length, colour in ((1, BLANK), (share, ink)):
            painter.setBrush(on_screen(colour))
            bar = QRectF(cell.left() + 8, cell.center().y() - 4, length * (cell.width() - 12), 8)
            painter.drawRoundedRect(bar, 3, 3)
        painter.restore()
