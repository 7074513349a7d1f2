"""The Stack panel's left side."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from workbench.engine.stacking.presets import PAPER
from workbench.engine.stacking.settings import StackSettings
from workbench.gui.forms import Form
from workbench.gui.messages import Notice
from workbench.gui.stack.learners import LearnerList
from workbench.gui.theme import GAP

_OPTIMISTIC = "Test rows help to shape the stack, so it will look better than it is."


class StackChoices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        defaults = PAPER
        self.members = LearnerList(
            "Members (level 0)", "Each learns from the table.", defaults.members
        )
        self.metas = LearnerList(
            "Combiners (level 1)", "The best one merges their predictions.", defaults.metas
        )
        self.form = Form(defaults, ("protocol", "folds"), advanced=True)
        self.form.changed.connect(self._warn)
        self.warning = Notice()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(GAP)
        for part in (self.members, self.metas, self.form, self.warning):
            column.addWidget(part)
        column.addStretch()

    def settings(self) -> StackSettings:
        self.form.commit()
        return self.form.settings.changed(members=self.members.chosen, metas=self.metas.chosen)

    def _warn(self) -> None:
        self.warning.say(_OPTIMISTIC if self.form.settings.protocol == "paper" else "", "warning")
