"""Every learner by name, for the room that the Stack panel has before its first run."""

from collections.abc import Callable
from functools import partial
from math import ceil

from PySide6.QtWidgets import QPushButton, QWidget

from workbench.engine.catalogue import LEARNERS
from workbench.engine.learners.learner import Learner
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.flow import Flow
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label, tooltip

_COLUMNS = 3


class OneLearner(QWidget):
    def __init__(self, run_alone: Callable[[Learner], object]) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        for learner in sorted(LEARNERS.values(), key=lambda one: one.title.lower()):
            button = push_button(learner.title, partial(run_alone, learner), "link")
            button.setToolTip(tooltip(learner.summary))
            self.buttons[learner.name] = button
        links, rows = list(self.buttons.values()), ceil(len(LEARNERS) / _COLUMNS)
        columns = (
            stacked(*links[at : at + rows], None, spacing=2) for at in range(0, len(links), rows)
        )
        heading = label("Or run one learner alone", "heading")
        stacked(heading, Flow(*columns, spacing=24), on=self, spacing=6)
