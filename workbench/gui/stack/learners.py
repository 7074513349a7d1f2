"""The catalogue as a list to tick, with each learner's parameters a click away."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QPushButton, QToolButton, QWidget

from workbench.engine.learners.catalogue import LEARNERS
from workbench.engine.learners.learner import Learner
from workbench.gui.forms import FormDialog
from workbench.gui.messages import label, tooltip
from workbench.gui.theme import icon, styled


class LearnerList(QWidget):
    """It opens on the ticked learners. The rest of the catalogue waits behind a link."""

    def __init__(self, title: str, purpose: str, ticked: Sequence[Learner]) -> None:
        super().__init__()
        self._learners = LEARNERS | {learner.name: learner for learner in ticked}
        self.ticks: dict[str, QCheckBox] = {}
        self.edit_buttons: dict[str, QToolButton] = {}
        self.more_button = styled(QPushButton(), "link")
        self.more_button.setCheckable(True)
        self.more_button.toggled.connect(self._unfold)
        heading = QHBoxLayout()
        heading.addWidget(label(title, "heading"), 1)
        heading.addWidget(self.more_button)
        grid = QGridLayout(self)
        grid.addLayout(heading, 0, 0, 1, 2)
        grid.addWidget(label(purpose, "muted", wrap=True), 1, 0, 1, 2)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.setColumnStretch(0, 1)
        for row, (name, learner) in enumerate(self._learners.items(), start=2):
            tick = self.ticks[name] = QCheckBox(learner.title)
            tick.setChecked(learner in ticked)
            tick.setToolTip(tooltip(learner.summary))
            tick.setMinimumHeight(24)
            grid.addWidget(tick, row, 0)
            if learner.parameters():
                button = self.edit_buttons[name] = QToolButton()
                button.setAccessibleName(f"Parameters of {learner.title}")
                button.clicked.connect(lambda *_, name=name: self._edit(name))
                grid.addWidget(button, row, 1)
                self._adopt(learner)
        self._unfold(False)

    @property
    def chosen(self) -> tuple[Learner, ...]:
        return tuple(self._learners[name] for name, tick in self.ticks.items() if tick.isChecked())

    def _unfold(self, unfolded: bool) -> None:
        self.more_button.setText("Show fewer" if unfolded else "Show all")
        for name, tick in self.ticks.items():
            for widget in filter(None, (tick, self.edit_buttons.get(name))):
                widget.setVisible(unfolded or tick.isChecked())

    def _edit(self, name: str) -> None:
        learner = self._learners[name]
        dialog = FormDialog(self, learner.title, learner, learner.summary)
        dialog.accepted.connect(lambda: self._adopt(dialog.form.settings))
        dialog.open()

    def _adopt(self, learner: Learner) -> None:
        self._learners[learner.name] = learner
        changes = [
            f"{declared.label}: {getattr(learner, name)}"
            for name, declared in learner.parameters().items()
            if getattr(learner, name) != declared.default
        ]
        button = self.edit_buttons[learner.name]
        button.setIcon(icon("sliders-changed" if changes else "sliders"))
        button.setToolTip(tooltip("\n".join(["Edit its parameters", *changes])))
