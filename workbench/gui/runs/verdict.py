"""The two faces of a panel's right side: an invitation, and then a verdict above the views."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QPushButton, QVBoxLayout, QWidget

from workbench.engine.runtime.time_left import time_left_text
from workbench.gui.background.jobs import Job
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.status import JobBar
from workbench.gui.widgets.theme import GAP, MARGIN, styled


class Invitation(Card):
    def __init__(self, headline: str, explanation: str, next_step: str, *buttons: QWidget) -> None:
        super().__init__()
        self.body.addStretch(2)
        self.body.setSpacing(MARGIN)
        self.next_step = label(next_step, "muted")
        for words in (label(headline, "lead"), label(explanation), self.next_step):
            words.setWordWrap(True)
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._add_centred(2, words)
        if buttons:
            self._add_centred(0, *buttons)
        self.body.addStretch(3)

    def _add_centred(self, stretch: int, *widgets: QWidget) -> None:
        row = QHBoxLayout()
        row.addStretch(1)
        for widget in widgets:
            row.addWidget(widget, stretch)
        row.addStretch(1)
        self.body.addLayout(row)


class VerdictPage(QWidget):
    """While a job runs, its progress stands in the verdict's place."""

    def __init__(self, views: QLayout) -> None:
        super().__init__()
        self.headline = label(look="lead", wrap=True)
        self.details = label(look="muted", wrap=True)
        self.stop_button = QPushButton("Stop")
        self._bar = JobBar()
        words = QVBoxLayout()
        words.addStretch()
        for sentences in (self.headline, self.details):
            sentences.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            words.addWidget(sentences)
        words.addWidget(self._bar)
        words.addStretch()
        verdict = styled(QFrame(), "card")
        verdict.setMinimumHeight(82)  # The views below keep their place when a run ends.
        row = QHBoxLayout(verdict)
        row.setContentsMargins(16, 4, 16, 4)
        row.addLayout(words, 1)
        row.addSpacing(MARGIN)
        row.addWidget(self.stop_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(GAP)
        column.addWidget(verdict)
        column.addLayout(views, 1)

    def say(self, verdict: str, *notes: str) -> None:
        """Its first sentence is the headline."""
        first, *others = re.split(r"(?<=\.) ", verdict)
        self.headline.setText(first)
        self.details.setText(" ".join([*others, *notes]))

    def follow(self, job: Job) -> None:
        self.headline.setText(f"{job.title}…")
        self.details.setText(
            ", ".join(filter(None, (job.latest.message, time_left_text(job.seconds_left))))
        )
        self._bar.follow(job)

    def set_running(self, running: bool) -> None:
        self.stop_button.setVisible(running)
        self._bar.setVisible(running)
