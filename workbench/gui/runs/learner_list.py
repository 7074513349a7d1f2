"""Choosing learners: a list to tick and add to, with each one's parameters a click away."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QToolButton, QWidget

from workbench.engine.catalogue import LEARNERS_FOR, another_copy
from workbench.engine.data.task import Task
from workbench.engine.evaluation.history import changes
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.result import full_title
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.cards import squeezable
from workbench.gui.widgets.forms import FormDialog
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.theme import icon, styled

_ROW_HEIGHT = 21


def add_button(words: str) -> QPushButton:
    button = styled(QPushButton(words), "menu")
    button.setMenu(QMenu(button, toolTipsVisible=True))
    return button


def list_learners(
    menu: QMenu, catalogue: Iterable[Learner], add: Callable[[Learner], None]
) -> None:
    menu.clear()
    for learner in catalogue:
        menu.addAction(learner.title, partial(add, learner)).setToolTip(tooltip(learner.summary))


class LearnerList(QWidget):
    """A learner that is added again is another copy, with parameters of its own."""

    changed = Signal()
    """By the user. `set_chosen` does not emit it."""
    singled_out = Signal()
    """The user asked for one learner alone, which is now the only one ticked."""

    def __init__(
        self,
        title: str,
        purpose: str,
        ticked: Sequence[Learner],
        catalogues: Mapping[Task, dict[str, Learner]] = LEARNERS_FOR,
        *,
        singly: bool = False,
    ) -> None:
        """With `singly`, each learner has a link that unticks all the others."""
        super().__init__()
        self._singly, self._catalogues = singly, catalogues
        self.only_buttons: dict[str, QPushButton] = {}
        self._learners: dict[str, Learner] = {}
        self.ticks: dict[str, QCheckBox] = {}
        self.edit_buttons: dict[str, QToolButton] = {}
        self._rows: list[QWidget] = []
        self.add_button = add_button("Add")
        self._catalogue_menu = self.add_button.menu()
        self.heading = label(title, "heading")
        self.heading.setToolTip(tooltip(purpose))
        self._column = stacked(side_by_side((self.heading, 1), self.add_button), on=self, spacing=0)
        list_learners(self._catalogue_menu, catalogues[Task.CLASSIFICATION].values(), self._add)
        self.set_chosen(ticked)

    def offer_task(self, task: Task) -> None:
        """Offers that task's learners, and empties the list."""
        list_learners(self._catalogue_menu, self._catalogues[task].values(), self._add)
        self.set_chosen(())

    @property
    def chosen(self) -> tuple[Learner, ...]:
        return tuple(self._learners[key] for key, tick in self.ticks.items() if tick.isChecked())

    def set_chosen(self, learners: Sequence[Learner]) -> None:
        for row in self._rows:
            row.hide()
            row.deleteLater()
        self._rows, self._learners, self.ticks, self.edit_buttons = [], {}, {}, {}
        self.only_buttons = {}
        for learner in learners:
            self._add_row(learner)

    def single_out(self, learner: Learner) -> None:
        """One that is listed already keeps the parameters that it has there."""
        if learner.key not in self.ticks:
            self._add_row(learner)
        with QSignalBlocker(self):
            for key, tick in self.ticks.items():
                tick.setChecked(key == learner.key)
        self.changed.emit()
        self.singled_out.emit()

    def _add(self, learner: Learner) -> None:
        self._add_row(another_copy(learner, list(self._learners.values())))
        self.changed.emit()

    def _add_row(self, learner: Learner) -> None:
        row = QWidget()
        row.setMinimumHeight(_ROW_HEIGHT)
        parts = side_by_side(on=row, spacing=4)
        tick = self.ticks[learner.key] = squeezable(QCheckBox(full_title(learner)))
        tick.setChecked(True)
        tick.setToolTip(tooltip(learner.summary))
        tick.toggled.connect(self.changed)
        parts.addWidget(tick, 1)
        if self._singly:
            only = push_button("only this", lambda: self.single_out(learner), "aside")
            only.setAccessibleName(f"Run only {full_title(learner)}")
            only.setToolTip("Run this learner alone, with no level 1.")
            parts.addWidget(only)
            self.only_buttons[learner.key] = only
        if learner.parameters():
            button = self.edit_buttons[learner.key] = QToolButton()
            button.setAccessibleName(f"Parameters of {full_title(learner)}")
            button.clicked.connect(lambda: self._edit(learner.key))
            button.setFixedSize(_ROW_HEIGHT, _ROW_HEIGHT)
            parts.addWidget(button)
        else:
            parts.addSpacing(_ROW_HEIGHT + parts.spacing())
        self._adopt(learner)
        self._rows.append(row)
        self._column.addWidget(row)
        row.show()  # Left to Qt, the list would be empty for a moment.

    def _edit(self, key: str) -> None:
        learner = self._learners[key]
        dialog = FormDialog(self, full_title(learner), learner, learner.summary)
        dialog.accepted.connect(lambda: self._adopt(dialog.form.settings))
        dialog.accepted.connect(self.changed)
        dialog.open()

    def _adopt(self, learner: Learner) -> None:
        self._learners[learner.key] = learner
        if button := self.edit_buttons.get(learner.key):
            button.setIcon(icon("sliders-changed" if changes(learner) else "sliders"))
            button.setToolTip(tooltip("\n".join(["Edit its parameters", *changes(learner)])))
