"""Editors for the parts of a step that depend on the table: names, renames and cuts."""

import re
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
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
from workbench.gui.widgets.fields import named, search_field
from workbench.gui.widgets.items import DISPLAY, ROOT, Index, plain_table, selected_rows
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.theme import styled

_CHECK, _EDIT = Qt.ItemDataRole.CheckStateRole.value, Qt.ItemDataRole.EditRole.value


class Editor(QWidget):
    edited = Signal(object)
    """The field's new value."""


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

    def _suggest(self) -> None:
        column, bins, by_rows = self._column, self.count.value(), not self.spacing.currentIndex()
        if column and column.kind is Kind.NUMERIC:
            self.suggesting.start(
                lambda _: even_cuts(column, bins, by_rows=by_rows),
                lambda cuts: self.cuts.setText("; ".join(map(number_text, cuts))),
            )

    def _read(self, text: str) -> None:
        # A comma with no space after it may be a decimal one, so it is refused, not guessed at.
        self.edited.emit(tuple(map(finite_number, filter(None, re.split(r",?\s+|;", text)))))
