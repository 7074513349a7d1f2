"""Choosing the learner that merges the members' predictions."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from workbench.engine.data.task import Task
from workbench.engine.evaluation.history import changes
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.catalogue import AUTO_FOR, METAS_FOR
from workbench.gui.runs.learner_list import LearnerList
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.messages import label, tooltip

_BEST = "Of several candidates, each fold's training rows pick the best."


class Level1List(LearnerList):
    """Its menu replaces the list, since one learner is the usual choice."""

    def __init__(self) -> None:
        super().__init__(
            "Level 1: merges them", "It learns from the members' predictions.", (), METAS_FOR
        )
        self.unused = label("Not used: one learner runs alone.", "muted", wrap=True)
        self.unused.setToolTip("Tick another member to stack them.")
        self._column.addWidget(self.unused)
        self._catalogue_menu.setTitle("Add a candidate")
        self.add_button.setText("Change")
        self.add_button.setMenu(QMenu(self, toolTipsVisible=True))
        self.offer_task(Task.CLASSIFICATION)

    def offer_task(self, task: Task) -> None:
        super().offer_task(task)
        (menu := self.add_button.menu()).clear()
        for metas in _usual_choices(task):
            action = menu.addAction(level_1_text(metas), partial(self._replace, metas))
            action.setToolTip(tooltip(_BEST if metas[1:] else metas[0].summary))
        menu.addSeparator()
        menu.addMenu(self._catalogue_menu).setToolTip(tooltip(_BEST))

    def show_in_use(self, used: bool) -> None:
        """The choice is kept, for when there are several members again."""
        self.unused.setVisible(not used)
        for part in (self.add_button, *self._rows):
            part.setVisible(used)

    def _replace(self, metas: tuple[Learner, ...]) -> None:
        self.set_chosen(metas)
        self.changed.emit()


class Level1Choice(DropDown):
    chosen = Signal(object)
    """The level-1 learners that the user picked."""

    def __init__(self) -> None:
        super().__init__("Level 1")
        self._options: list[tuple[Learner, ...]] = []
        self.activated.connect(lambda index: self.chosen.emit(self._options[index]))

    def show_metas(self, metas: tuple[Learner, ...], task: Task) -> None:
        self._options = _usual_choices(task)
        if metas not in self._options:
            self._options.insert(0, metas)
        self.fill(enumerate(map(level_1_text, self._options)), self._options.index(metas))


def _usual_choices(task: Task) -> list[tuple[Learner, ...]]:
    return [AUTO_FOR[task], *((meta,) for meta in METAS_FOR[task].values())]


def level_1_text(metas: tuple[Learner, ...]) -> str:
    if len(metas) == 1:
        return f"{metas[0].title} (edited)" if changes(metas[0]) else metas[0].title
    if metas in AUTO_FOR.values():
        return "Auto"
    return f"Best of {len(metas)} learners" if metas else "None"
