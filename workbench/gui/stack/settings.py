"""The Stack panel's left side."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from workbench.engine.stacking.presets import PRESETS
from workbench.engine.stacking.settings import StackSettings
from workbench.gui.forms import Form
from workbench.gui.messages import Notice, label
from workbench.gui.stack.learners import LearnerList

_OPTIMISTIC = "Test rows help to shape the stack, so it will look better than it is."


class StackChoices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        defaults = PRESETS["paper"]
        self.members = LearnerList(defaults.members)
        self.metas = LearnerList(defaults.metas)
        self.form = Form(defaults, ("protocol", "folds"), advanced=True)
        self.form.changed.connect(self._warn)
        self.warning = Notice()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        for title, purpose, learners in (
            ("Members (level 0)", "Each learns from the table.", self.members),
            ("Combiners (level 1)", "The best one merges their predictions.", self.metas),
        ):
            column.addWidget(label(title, "heading"))
            column.addWidget(label(purpose, "muted", wrap=True))
            column.addWidget(learners)
            column.addSpacing(10)
        column.addWidget(self.form)
        column.addWidget(self.warning)
        column.addStretch()

    def settings(self) -> StackSettings:
        self.form.commit()
        return self.form.settings.changed(members=self.members.chosen, metas=self.metas.chosen)

    def _warn(self) -> None:
        self.warning.say(_OPTIMISTIC if self.form.settings.protocol == "paper" else "", "warning")
