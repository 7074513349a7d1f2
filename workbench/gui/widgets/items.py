"""What the tables and lists of the window share."""

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QBrush, QFont, QPalette
from PySide6.QtWidgets import (
    QHeaderView,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from workbench.figures.style import is_dark, on_screen

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
# Plain numbers, since comparing Qt's enums is slow and views ask for every role of every cell.
DISPLAY = Qt.ItemDataRole.DisplayRole.value
TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
FOREGROUND = Qt.ItemDataRole.ForegroundRole.value
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def plain_table(model: QAbstractTableModel) -> QTableView:
    """Makes a view of the model with plain rows, and headings that cannot be clicked."""
    plain_rows(view := QTableView(), 24)
    view.horizontalHeader().setSectionsClickable(False)
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
    view.setModel(model)
    model.setParent(view)
    for header in (view.horizontalHeader(), view.verticalHeader()):
        # A header that shares the selection checks every selected cell each time it is painted.
        header.setSelectionModel(QItemSelectionModel(model, view))
    return view


def plain_rows(view: QTableView, height: int) -> None:
    """Gives the view unnumbered rows of one height, which Qt need not measure, selected whole."""
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setMinimumSectionSize(height)
    view.verticalHeader().setDefaultSectionSize(height)
    view.verticalHeader().hide()
    view.horizontalHeader().setHighlightSections(False)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.setTabKeyNavigation(False)
    view.setShowGrid(False)
    view.setWordWrap(False)


def selected_rows(view: QTableView) -> list[int]:
    # By ranges, since Qt's own list of selected rows asks the model about every cell.
    ranges = view.selectionModel().selection().toList()
    return sorted({row for part in ranges for row in range(part.top(), part.bottom() + 1)})


def cell_font(view: QTableView, strong: bool, figures: bool) -> QFont:
    font = view.font()
    font.setFeature(QFont.Tag("tnum"), int(figures))  # Digits line up.
    font.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    return font


class ThemedItems(QStyledItemDelegate):
    """Paints the light colours that a model or an item names as the theme has them."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if not is_dark():
            return
        if ink := index.data(Qt.ItemDataRole.ForegroundRole):
            option.palette.setColor(QPalette.ColorRole.Text, on_screen(QBrush(ink).color()))
        if fill := index.data(Qt.ItemDataRole.BackgroundRole):
            option.backgroundBrush = QBrush(on_screen(QBrush(fill).color()))


class WrappedItems(ThemedItems):
    """Qt measures wrapped words as if the list had no spacing, and then cuts their last line."""

    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        option, room = QStyleOptionViewItem(option), QRect(option.rect)
        room.setWidth(min(room.width(), self._view.viewport().width() - 2 * self._view.spacing()))
        option.rect = room
        return super().sizeHint(option, index)
