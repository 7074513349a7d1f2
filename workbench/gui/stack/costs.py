"""The costs of mistakes: a button among the settings, and the dialog that it opens."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QPushButton, QTableView, QWidget

from workbench.engine.data.table import Column, Role, Table, number_text
from workbench.engine.data.task import Task
from workbench.engine.data.wording import listed, shortened
from workbench.engine.evaluation.costs import Costs, parse_cost, refuse_free_guess
from workbench.engine.evaluation.threshold import Origin, threshold_of_weights
from workbench.engine.runtime.errors import UserError
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.messages import Notice, label, tooltip

_TITLE = "Costs of mistakes"
_ABOUT = (
    "Type what each kind of mistake costs, in any unit. Each model then predicts the class of "
    "least expected cost, and the run is judged by its mean cost."
)
_MOST_CLASSES, _MOST_ROWS_SHOWN = 100, 7
_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole


class CostsButton(QPushButton):
    chosen = Signal(str)
    """The costs as text. It is empty if every mistake costs 1."""

    def __init__(self) -> None:
        super().__init__(f"{_TITLE}…")
        self.setToolTip(tooltip("Say that some mistakes are worse than others."))
        self._target: Column | None = None
        self._labels: tuple[str, ...] = ()
        self.clicked.connect(self._ask)
        self.show_costs("")

    def follow_table(self, table: Table) -> None:
        target = table.with_role(Role.CLASS)[0]
        if target.task is not Task.CLASSIFICATION:
            self._target, self._labels = target, ()
        elif target is not self._target:
            self._target, classes = target, target.as_nominal()
            sizes = np.bincount(classes.values[~classes.is_missing].astype(np.int64))
            self._labels = tuple(classes.labels[place] for place in np.flatnonzero(sizes))

    def fitting(self, costs: str) -> str:
        """These costs, or none if they name a class that the table does not have."""
        return costs if costs and Costs.parse(costs).labels <= set(self._labels) else ""

    def show_costs(self, costs: str) -> None:
        self._costs = costs
        why_not = f"Costs can be typed for a table that has from 2 to {_MOST_CLASSES} classes."
        allow(self, 2 <= len(self._labels) <= _MOST_CLASSES, why_not)

    @property
    def summary(self) -> str:
        """A line to add to the summary of the settings, or nothing."""
        if not self._costs:
            return ""
        return f"Costs: {shortened(Costs.parse(self._costs).words(len(self._labels)), 160)}."

    def _ask(self) -> None:
        dialog = CostsDialog(self, self._labels, self._costs)
        dialog.accepted.connect(lambda: self.chosen.emit(dialog.costs))
        dialog.open()


class CostsDialog(Dialog):
    def __init__(self, parent: QWidget, labels: tuple[str, ...], costs: str) -> None:
        super().__init__(parent, _TITLE)
        self.cells = _Cells(self, labels, costs)
        self.table = named(QTableView(), _TITLE)
        self.table.setModel(self.cells)
        self.table.setEditTriggers(QTableView.EditTrigger.AllEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setCornerButtonEnabled(False)
        across, down = self.table.horizontalHeader(), self.table.verticalHeader()
        across.setMinimumSectionSize(max(map(across.sectionSizeHint, range(len(labels)))))
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        rows = min(len(labels), _MOST_ROWS_SHOWN) + 0.7  # with room for a scroll bar
        height = across.sizeHint().height() + int(rows * down.defaultSectionSize())
        self.table.setFixedHeight(height)
        self.effect, self.refusal = label(look="muted", wrap=True), Notice()
        self.buttons = self.button_box(Button.Ok | Button.Cancel | Button.Reset)
        self.buttons.accepted.connect(self.accept)
        self.buttons.button(Button.Reset).setText("Make all equal")
        self.buttons.button(Button.Reset).clicked.connect(self.cells.make_equal)
        parts = (label(_ABOUT, wrap=True), self.table, self.effect, self.refusal)
        self.lay_out(label(_TITLE, "lead"), *parts, self.buttons)
        self._typo = False
        self.cells.refused.connect(self._refuse)
        for signal in (self.cells.dataChanged, self.cells.modelReset):
            signal.connect(self._show_effect)
        self._show_effect()
        self.open_at_width(560 if len(labels) < 5 else 800)

    @property
    def costs(self) -> str:
        return Costs.of_matrix(self.cells.labels, self.cells.matrix).text

    def accept(self) -> None:
        self.table.setCurrentIndex(QModelIndex())  # takes in what is still being typed
        if self._typo:  # The user must see that it was not taken.
            self._typo = False
            return
        try:
            refuse_free_guess(self.cells.matrix, self.cells.labels)
        except UserError as error:
            self.refusal.say(str(error), "error")
        else:
            super().accept()

    def _refuse(self, message: str) -> None:
        self._typo = True
        self.refusal.say(message, "error")

    def _show_effect(self) -> None:
        self._typo = False
        self.refusal.clear()
        labels, missed = self.cells.labels, self.cells.matrix.sum(axis=1)
        effect = "The class that is predicted need not be the most probable one."
        if not self.costs:
            effect = "Every mistake costs 1, so the run uses no costs."
        elif len(labels) == 2 and missed.any():
            dearer = int(missed.argmax())
            pair = dearer, 1 - dearer
            effect = threshold_of_weights(missed, pair, labels, Origin.COSTS).sentence
        self.effect.setText(effect)


class _Cells(QAbstractTableModel):
    refused = Signal(str)

    def __init__(self, parent: QWidget, labels: tuple[str, ...], costs: str) -> None:
        super().__init__(parent)
        self.labels = labels
        self.matrix = (Costs.parse(costs) if costs else Costs(())).matrix(labels)

    def make_equal(self) -> None:
        self.beginResetModel()
        self.matrix = Costs(()).matrix(self.labels)
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.labels)

    columnCount = rowCount

    def headerData(self, place: int, side: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        words = "Predicted\n" if side is Qt.Orientation.Horizontal else "Truly "
        if role == _Role.ToolTipRole:
            return tooltip(self.labels[place])
        return words + shortened(self.labels[place], 20) if role == _Role.DisplayRole else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        if index.row() == index.column():
            return Qt.ItemFlag.NoItemFlags
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        true, predicted = index.row(), index.column()
        if role in (_Role.DisplayRole, _Role.EditRole):
            return number_text(self.matrix[true, predicted])
        if role == _Role.ToolTipRole:
            guess, truth = (listed([self.labels[place]]) for place in (predicted, true))
            return tooltip(f"The cost of predicting {guess} when the class is {truth}.")
        return Qt.AlignmentFlag.AlignCenter if role == _Role.TextAlignmentRole else None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        try:
            self.matrix[index.row(), index.column()] = parse_cost(str(value))
        except UserError as error:
            self.refused.emit(str(error))
            return False
        self.dataChanged.emit(index, index)
        return True
