"""Choosing the learner that merges the members' predictions."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from workbench.engine.evaluation.history import changes
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.catalogue import AUTO, METAS
from workbench.gui.runs.learner_list import LearnerList
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.messages import label, tooltip

_LEVEL_1 = (AUTO, *((meta,) for meta in METAS.values()))
_BEST = "Of several candidates, each fold's training rows pick the best."


class Level1List(LearnerList):
    """Its menu replaces the list, since one learner is the usual choice."""

    def __init__(self) -> None:
        super().__init__(
            "Level 1: merges them", "It learns from the members' predictions.", (), METAS
        )
        self.unused = label("Not used: one learner runs alone.", "muted", wrap=True)
        self.unused.setToolTip("Tick another member to stack them.")
        self._column.addWidget(self.unused)
        menu, more = QMenu(self, toolTipsVisible=True), self.add_button.menu()
        for metas in _LEVEL_1:
            action = menu.addAction(level_1_text(metas), partial(self._replace, metas))
            action.setToolTip(tooltip(_BEST if metas is AUTO else metas[0].summary))
        menu.addSeparator()
        more.setTitle("Add a candidate")
        menu.addMenu(more).setToolTip(tooltip(_BEST))
        self.add_button.setText("Change")
        self.add_button.setMenu(menu)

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

    def show_metas(self, metas: tuple[Learner, ...]) -> None:
        self._options = list(_LEVEL_1)
        if metas not in self._options:
            self._options.insert(0, metas)
        self.fill(enumerate(map(level_1_text, self._options)), self._options.index(metas))


def level_1_text(metas: tuple[Learner, ...]) -> str:
    if len(metas) == 1:
        return f"{metas[0].title} (edited)" if changes(metas[0]) else metas[0].title
    if metas == AUTO:
        return "Auto"
    return f"Best of {len(metas)} learners" if metas else "None"
