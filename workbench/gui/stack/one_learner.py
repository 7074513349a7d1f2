"""Every learner by name, for the room that the Stack panel has before its first run."""

from collections.abc import Callable
from functools import partial
from math import ceil

from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.engine.catalogue import LEARNERS
from workbench.engine.learners.learner import Learner
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.cards import squeezable
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label, tooltip

_COLUMNS = 3


class OneLearner(QWidget):
    def __init__(self, run_alone: Callable[[Learner], object]) -> None:
        super().__init__()
        self.buttons = {}
        columns = QGridLayout()
        columns.setVerticalSpacing(2)
        rows = ceil(len(LEARNERS) / _COLUMNS)
        for place, learner in enumerate(
            sorted(LEARNERS.values(), key=lambda one: one.title.lower())
        ):
            button = push_button(learner.title, partial(run_alone, learner), "link")
            button.setToolTip(tooltip(learner.summary))
            self.buttons[learner.name] = squeezable(button)
            columns.addWidget(button, place % rows, place // rows)
        stacked(label("Or run one learner alone", "heading"), columns, on=self, spacing=6)
