"""The pool as a sortable table, and one member written out."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QPlainTextEdit,
    QPushButton,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from workbench.engine.explaining.members import member_text
from workbench.engine.pruning.final import FinalPool
from workbench.engine.pruning.result import PoolSearch
from workbench.engine.runtime.arrays import Records
from workbench.figures.style import INK, MUTED, on_screen
from workbench.gui.prune.selection import size_text
from workbench.gui.widgets.dialog import Dialog
from workbench.gui.widgets.items import LEFT, RIGHT, ROOT, Index
from workbench.gui.widgets.messages import label, tooltip

_Role = Qt.ItemDataRole


class _Column(NamedTuple):
    title: str
    meaning: str
    text: Callable[[Any], str]


_COLUMNS = (
    _Column("Kept", "Tick a member to keep it.", lambda _: ""),
    _Column("No.", "Its number on the tile map.", str),
    _Column("Kind", "Blends are weighted sums of columns that a tree may cut along.", str),
    _Column("Accuracy", "On rows that it was not trained on.", "{:.1%}".format),
    _Column("Leaves", "How many answers its tree has.", lambda leaves: f"{leaves or '':}"),
    _Column("Size", "In memory.", lambda size: size_text(int(size))),
    _Column(
        "Entropy",
        "Margin entropy: high for a member that is right where the kept members' vote is close.",
        "{:.3f}".format,
    ),
    _Column("With MCP", "The share of rows on which MCP would let it vote.", "{:.0%}".format),
)
_KIND = 2
_HOW_TO_READ = (
    "Follow the lines that hold for a row. An arrow gives the class, and its share of the training "
    "rows that ended there. A blend is a weighted sum of columns."
)


class MemberTable(QAbstractTableModel):
    toggled = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.order: Records = np.arange(0)
        self._pool: FinalPool | None = None
        self._values: list[Records] = []
        self._sorting = 0, Qt.SortOrder.DescendingOrder

    def show_subset(self, pool: FinalPool, members: tuple[int, ...]) -> None:
        numbers, use = np.arange(len(pool.leaves)), np.full((2, len(pool.leaves)), np.nan)
        use[:, members] = pool.margin_use(members)
        kept, before = np.isin(numbers, members), self._values
        about = np.array(pool.judged.kinds), pool.accuracies, pool.leaves, pool.bytes
        self._values = [kept, numbers + 1, *about, *use]
        # One tick must not move its row from under the pointer.
        if pool is self._pool and (kept != before[0]).sum() <= 1:
            self.dataChanged.emit(self.index(0, 0), self.index(len(kept) - 1, len(_COLUMNS) - 1))
        else:
            self._pool = pool
            self.sort(*self._sorting)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        if self._values:
            values = self._values[column]
            ranks = np.unique(values, return_inverse=True)[1]
            ranks *= 1 if order == Qt.SortOrder.AscendingOrder else -1
            self.beginResetModel()
            self.order = np.lexsort((ranks, values != values))  # blanks come last either way
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_COLUMNS)

    def headerData(self, section: int, _: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        column = _COLUMNS[section % len(_COLUMNS)]
        answers: dict[int, Any] = {
            _Role.DisplayRole: column.title,
            _Role.ToolTipRole: tooltip(column.meaning),
            _Role.TextAlignmentRole: _alignment(section),
        }
        return answers.get(role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        member, column = self.order[index.row()], index.column()
        if role == _Role.DisplayRole:
            value = self._values[column][member]
            return _COLUMNS[column].text(value) if value == value else ""
        if role == _Role.CheckStateRole and column == 0:
            return Qt.CheckState.Checked if self._values[0][member] else Qt.CheckState.Unchecked
        if role == _Role.ForegroundRole:
            return on_screen(INK if self._values[0][member] else MUTED)
        return _alignment(column) if role == _Role.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == 0 else flags

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.toggled.emit(int(self.order[index.row()]))
        return True


def _alignment(column: int) -> Qt.AlignmentFlag:
    return LEFT if column <= _KIND else RIGHT


class MembersView(QWidget):
    toggled = Signal(int)
    opened = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.model = MemberTable()
        self.model.toggled.connect(self.toggled)
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setAccessibleName("Members")
        table.setModel(self.model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(23)
        table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
        table.setSortingEnabled(True)
        table.doubleClicked.connect(lambda index: self._open() if index.column() else None)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        for column, width in enumerate((58, 48, 120, 84, 70, 72, 74, 90)):
            header.resizeSection(column, width)
        header.setSectionResizeMode(_KIND, QHeaderView.ResizeMode.Stretch)
        self.open_button = QPushButton("Open member")
        self.open_button.clicked.connect(self._open)
        foot = QHBoxLayout()
        foot.addWidget(
            label("Click a heading to sort, or point at it for its meaning.", "muted", wrap=True), 1
        )
        foot.addWidget(self.open_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(table, 1)
        layout.addLayout(foot)

    def show_subset(self, search: PoolSearch, members: tuple[int, ...]) -> None:
        self.model.show_subset(search.final, members)

    def _open(self) -> None:
        self.opened.emit(int(self.model.order[max(self.table.currentIndex().row(), 0)]))


class MemberDialog(Dialog):
    def __init__(self, parent: QWidget, pool: FinalPool, member: int) -> None:
        super().__init__(parent, f"Member {member + 1}: {pool.judged.kinds[member]}")
        self.text = QPlainTextEdit(member_text(pool, member), readOnly=True)
        self.text.setAccessibleName(self.windowTitle())
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        column = QVBoxLayout(self)
        column.addWidget(label(self.windowTitle(), "lead"))
        column.addWidget(label(_HOW_TO_READ, "muted", wrap=True))
        column.addWidget(self.text)
        self.resize(720, 560)
