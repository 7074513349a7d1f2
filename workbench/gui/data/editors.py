"""Editors for the parts of a step that depend on the table: names, renames, orders and cuts."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSpinBox,
    QTableView,
    QWidget,
)

from workbench.engine.data.summaries import even_cuts
from workbench.engine.data.table import Column, Kind, finite_number, number_text
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets import items
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.fields import named, search_field, text_list
from workbench.gui.widgets.items import DISPLAY, ROOT, Index, plain_table, selected_rows
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.theme import styled

_CHECK, _EDIT = Qt.ItemDataRole.CheckStateRole.value, Qt.ItemDataRole.EditRole.value


class Editor(QWidget):
    edited = Signal(object)
    """The field's new value."""

    def offer_first_value(self) -> None:
        """Emits `edited`, if what it first shows can be confirmed untouched."""

    def stop(self) -> None:
        """Ends any work in the background."""


class _Names(QAbstractTableModel):
    """Names with ticks, or with a second column for new names. There may be a million."""

    def __init__(self, names: Sequence[str], marks: dict[str, str], *, renaming: bool) -> None:
        super().__init__()
        self.marks, self._renaming = marks, renaming
        # A step may name what this table lacks, and that must stay open to change.
        self._all = self.names = [*sorted(set(marks).difference(names)), *names]

    def narrow(self, sought: str) -> None:
        self.beginResetModel()
        sought = sought.casefold()
        self.names = [name for name in self._all if sought in name.casefold()]
        self.endResetModel()

    def mark(self, names: Iterable[str], mark: str | None) -> None:
        for name in names:
            if mark is None or (self._renaming and mark == name):
                self.marks.pop(name, None)
            else:
                self.marks[name] = mark
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.names) - 1, self._renaming))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1 + self._renaming

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if role == DISPLAY and orientation is Qt.Orientation.Horizontal:
            return ("Label", "Becomes")[section]
        return items.LEFT if role == items.ALIGNMENT else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not self._renaming:
            return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable
        editable = Qt.ItemFlag.ItemIsEditable if index.column() else Qt.ItemFlag.NoItemFlags
        return super().flags(index) | editable

    def data(self, index: Index, role: int = DISPLAY) -> object:
        name = self.names[index.row()]
        if role == _CHECK and not self._renaming:
            return Qt.CheckState.Checked if name in self.marks else Qt.CheckState.Unchecked
        text = self.marks.get(name, name) if index.column() else name
        if role == DISPLAY:
            return (text or "(missing)") if text == text.strip() else f"“{text}”"
        return text if role == _EDIT else None

    def setData(self, index: Index, value: object, role: int = _EDIT) -> bool:
        name = self.names[index.row()]
        self.mark([name], str(value) if self._renaming else None if name in self.marks else "")
        return True


class _NameEditor(Editor):
    def __init__(self, model: _Names, title: str) -> None:
        super().__init__()
        self.model = model
        self.view = plain_table(model)
        self.view.setAccessibleName(title)
        self.view.setMinimumHeight(170)
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.search = search_field("Find in the list", "Find", model.narrow)
        self._row = side_by_side(label(title), (self.search, 1), spacing=12)
        self._column = stacked(self._row, (self.view, 1), on=self)

    def _link(self, words: str) -> QPushButton:
        button = styled(QPushButton(words, autoDefault=False), "link")
        self._row.addWidget(button)
        return button


class Ticks(_NameEditor):
    def __init__(self, title: str, names: Sequence[str], ticked: Sequence[str]) -> None:
        model = _Names(names, dict.fromkeys(ticked, ""), renaming=False)
        super().__init__(model, title)
        self.view.horizontalHeader().hide()
        self._link("All").clicked.connect(lambda: model.mark(model.names, ""))
        self._link("None").clicked.connect(lambda: model.mark(model.names, None))
        model.dataChanged.connect(lambda: self.edited.emit(tuple(model.marks)))
        if ticked:
            self.view.scrollTo(model.index(model.names.index(ticked[0]), 0))


class Renames(_NameEditor):
    def __init__(self, labels: Sequence[str], renames: Sequence[tuple[str, str]]) -> None:
        model = _Names(labels, dict(renames), renaming=True)
        super().__init__(model, "Labels")
        trigger = QTableView.EditTrigger
        self.view.setEditTriggers(self.view.editTriggers() | trigger.SelectedClicked)
        self._link("Merge selected").clicked.connect(self._merge)
        hint = "Double-click under Becomes to rename. Labels with the same new name merge."
        self._column.addWidget(label(hint, "muted", wrap=True))
        model.dataChanged.connect(lambda: self.edited.emit(tuple(model.marks.items())))

    def _merge(self) -> None:
        if names := [self.model.names[row] for row in selected_rows(self.view)]:
            self.model.mark(names, self.model.marks.get(names[0], names[0]))


class Order(Editor):
    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self.list = text_list("Labels", 1)
        self.list.addItems(labels)
        self.list.setCurrentRow(0)
        self.list.setMinimumHeight(170)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.model().rowsMoved.connect(self._tell)
        buttons = side_by_side(spacing=12)
        for words, act in (
            ("Move up", partial(self._move, -1)),
            ("Move down", partial(self._move, 1)),
            ("Sort", lambda: self._show(sorted(self.labels(), key=_naturally))),
            ("Reverse", lambda: self._show(self.labels()[::-1])),
        ):
            button = push_button(words, act, "link")
            button.setAutoDefault(False)
            buttons.addWidget(button)
        buttons.addStretch()
        hint = "Drag the labels, or move them. Plots, tables and outputs follow this order."
        stacked((self.list, 1), buttons, label(hint, "muted", wrap=True), on=self)

    def offer_first_value(self) -> None:
        self._tell()

    def labels(self) -> tuple[str, ...]:
        return tuple(self.list.item(row).text() for row in range(self.list.count()))

    def _move(self, by: int) -> None:
        labels, row = list(self.labels()), self.list.currentRow()
        if row >= 0 and 0 <= row + by < len(labels):
            labels.insert(row + by, labels.pop(row))
            self._show(labels, row + by)

    def _show(self, labels: Sequence[str], current: int = 0) -> None:
        self.list.clear()
        self.list.addItems(labels)
        self.list.setCurrentRow(current)
        self._tell()

    def _tell(self) -> None:
        self.edited.emit(self.labels())


def _naturally(text: str) -> tuple[float, list[str]]:
    """Numbers sort by value, and 'day 2' before 'day 10'."""
    number = finite_number(text)
    parts = re.split(r"(\d+)", text.casefold())
    return math.inf if math.isnan(number) else number, [
        part.zfill(20) if part.isdecimal() else part for part in parts
    ]


class Cuts(Editor):
    def __init__(self, column: Column | None, cuts: Sequence[float], jobs: JobRunner) -> None:
        super().__init__()
        self._column, self.suggesting = column, Latest(jobs)
        self.count = QSpinBox(minimum=2, maximum=20, value=len(cuts) + 1 if cuts else 3)
        self.spacing = named(QComboBox(), "Give them")
        self.spacing.addItems(["equally many rows", "equally wide ranges"])
        self.cuts = QLineEdit("; ".join(map(number_text, cuts)))
        rows = QFormLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.addRow("Classes", self.count)
        rows.addRow("Give them", self.spacing)
        rows.addRow("Cut at", self.cuts)
        hint = "Or type cuts that mean something in your field, with semicolons between them."
        rows.addRow(label(hint, "muted", wrap=True))
        self.count.valueChanged.connect(self._suggest)
        self.spacing.currentIndexChanged.connect(self._suggest)
        self.cuts.textEdited.connect(self.suggesting.stop)
        self.cuts.textChanged.connect(self._read)
        if not cuts:
            self._suggest()

    def stop(self) -> None:
        self.suggesting.stop()

    def _suggest(self) -> None:
        column, bins, by_rows = self._column, self.count.value(), not self.spacing.currentIndex()
        if column and column.kind is Kind.NUMERIC:
            self.suggesting.start(
                lambda _: even_cuts(column, bins, by_rows=by_rows),
                lambda cuts: self.cuts.setText("; ".join(map(number_text, cuts))),
            )

    def _read(self, text: str) -> None:
        # A comma with no space after it is refused, unless the file shows it to be a decimal one.
        cuts: Iterable[str] = filter(None, re.split(r",?\s+|;", text))
        if self._column and self._column.notation.decimal == "comma":
            cuts = (cut.replace(",", ".") for cut in cuts)
        self.edited.emit(tuple(map(finite_number, cuts)))
