"""Every learner by name, for the room that the Stack panel has before its first run."""

from collections.abc import Callable
from functools import partial
from math import ceil

from PySide6.QtWidgets import QPushButton, QWidget

from workbench.engine.catalogue import LEARNERS_FOR
from workbench.engine.data.task import Task
from workbench.engine.learners.learner import Learner
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.flow import Flow
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label, tooltip

_COLUMNS = 3


class OneLearner(QWidget):
    def __init__(self, run_alone: Callable[[Learner], object]) -> None:
        super().__init__()
        self._run_alone = run_alone
        self._links: Flow | None = None
        self._column = stacked(label("Or run one learner alone", "heading"), on=self, spacing=6)

    def offer_task(self, task: Task) -> None:
        self.buttons: dict[str, QPushButton] = {}
        for learner in sorted(LEARNERS_FOR[task].values(), key=lambda one: one.title.lower()):
            button = push_button(learner.title, partial(self._run_alone, learner), "link")
            button.setToolTip(tooltip(learner.summary))
            self.buttons[learner.name] = button
        links, rows = list(self.buttons.values()), ceil(len(self.buttons) / _COLUMNS)
        columns = (
            stacked(*links[at : at + rows], None, spacing=2) for at in range(0, len(links), rows)
        )
        if self._links:
            self._links.hide()
            self._links.deleteLater()
        self._links = Flow(*columns, spacing=24)
        self._column.addWidget(self._links)
