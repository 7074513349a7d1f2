"""Small tables of results."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from workbench.figures.style import BLANK, INK, MUTED
from workbench.gui.messages import tooltip

_Index = QModelIndex | QPersistentModelIndex
_BAR = Qt.ItemDataRole.UserRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Cell:
    text: str = ""
    tip: str = ""
    colour: str = INK
    strong: bool = False
    bar: float | None = None
    """From 0 to 1. It is drawn in place of the text."""


class ResultTable(QTableWidget):
    """The first header is the title. A row of one cell is a heading across the table."""

    def __init__(self, headers: Sequence[str], *, wide: int = 0, row_height: int = 23) -> None:
        """The column at `wide` takes the spare room."""
        super().__init__(0, len(headers))
        for column, header in enumerate(headers):
            cell = Cell(header, colour=MUTED) if column else Cell(header, strong=True)
            self.setHorizontalHeaderItem(column, self._item(cell, column))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(row_height)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setItemDelegate(_CellPainter(self))

    def show_rows(self, rows: Sequence[Sequence[Cell]]) -> None:
        self.clearSpans()
        self.clearContents()
        self.setRowCount(len(rows))
        self.updateGeometry()
        for row, cells in enumerate(rows):
            if len(cells) == 1:
                self.setSpan(row, 0, 1, self.columnCount())
            for column, cell in enumerate(cells):
                self.setItem(row, column, self._item(cell, column))

    def sizeHint(self) -> QSize:
        """Tall enough for every row. Given less room, the table scrolls."""
        height = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length()
        return QSize(super().sizeHint().width(), height + 4)

    def texts(self) -> list[list[str]]:
        """What each row says."""
        columns = range(self.columnCount())
        rows = [[self.item(row, column) for column in columns] for row in range(self.rowCount())]
        return [[item.text() for item in row if item and item.text()] for row in rows]

    def _item(self, cell: Cell, column: int) -> QTableWidgetItem:
        item = QTableWidgetItem(cell.text)
        font = self.font()
        font.setFeature(QFont.Tag("tnum"), int(column > 0))  # Digits line up.
        font.setWeight(QFont.Weight.DemiBold if cell.strong else QFont.Weight.Normal)
        item.setFont(font)
        item.setForeground(QColor(cell.colour))
        item.setTextAlignment(_RIGHT if column else _LEFT)
        item.setToolTip(tooltip(cell.tip))
        item.setData(_BAR, cell.bar)
        return item


class _CellPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return super().sizeHint(option, index) + QSize(12, 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        super().paint(painter, option, index)
        share = index.data(_BAR)
        if share is None:
            return
        cell = QRectF(option.rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for length, brush in (
            (1, QColor(BLANK)),
            (share, index.data(Qt.ItemDataRole.ForegroundRole)),
        ):
            painter.setBrush(brush)
            bar = QRectF(cell.left() + 8, cell.center().y() - 4, length * (cell.width() - 12), 8)
            painter.drawRoundedRect(bar, 3, 3)
        painter.restore()
