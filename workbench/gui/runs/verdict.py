"""The two faces of a panel's right side: an invitation, and then a verdict above the views."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from workbench.engine.data.findings import Finding, serious
from workbench.engine.runtime.time_left import time_left_text
from workbench.gui.background.jobs import Job
from workbench.gui.widgets.cards import Card, scrolling, yielding
from workbench.gui.widgets.layouts import fill, side_by_side, stacked
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.status import JobBar
from workbench.gui.widgets.theme import GAP, MARGIN, styled

_LEAST_VIEWS = 300
_WIDEST_INVITATION = 640


class Invitation(Card):
    def __init__(self, headline: str, explanation: str, next_step: str, *buttons: QWidget) -> None:
        super().__init__()
        self.next_step = label(next_step, "muted", wrap=True)
        self.task = label(look="muted", wrap=True)
        """What a run would predict."""
        texts = (
            label(headline, "lead", wrap=True),
            label(explanation, wrap=True),
            self.task,
            self.next_step,
        )
        for words in texts:
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._middle = stacked(
            *texts[:2],
            stacked(*texts[2:], spacing=2),
            side_by_side(None, *buttons, None),
            spacing=MARGIN,
        )
        stacked((None, 2), self._middle, (None, 3), on=(middle := QWidget()))
        middle.setMaximumWidth(_WIDEST_INVITATION)
        side_by_side(None, (middle, 1000), None, on=(content := QWidget()), margins=(MARGIN, 0) * 2)
        self.body.addWidget(scrolling(content))

    def add(self, other_ways: QWidget) -> None:
        fill(self._middle, MARGIN, other_ways)


class VerdictPage(QWidget):
    """While a job runs, its progress stands in the verdict's place."""

    def __init__(self, views: QWidget, *buttons: QWidget) -> None:
        """The buttons stand at the verdict's right."""
        super().__init__()
        self.headline, self.details = label(look="lead", wrap=True), label(look="muted", wrap=True)
        self.findings, self.bar = Notice(), JobBar()
        self.bar.hide()
        for sentences in (self.headline, self.details):
            sentences.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        verdict = styled(QFrame(), "card")
        verdict.setMinimumSize(1, 82)  # The views below keep their place when a run ends.
        parts = (self.headline, self.details, self.findings, self.bar)
        stacked(None, *parts, None, on=(words := QWidget()), spacing=6, margins=(0, 4, 4, 4))
        side_by_side((scrolling(words), 1), *buttons, on=verdict, margins=(16, 4, 12, 4))
        # A long verdict scrolls, rather than leave the views no room.
        yielding(views).setMinimumHeight(_LEAST_VIEWS)
        self.column = stacked(verdict, (views, 1), on=self, spacing=GAP)

    def say(self, headline: str, *details: str, findings: Sequence[Finding] = ()) -> None:
        self.findings.say(" ".join(finding.text for finding in serious(findings)), "warning")
        self.headline.setText(headline)
        self.details.setText(" ".join(details))
        self.details.setVisible(bool(details))

    def follow(self, job: Job) -> None:
        state = ", ".join(filter(None, (job.latest.message, time_left_text(job.seconds_left))))
        self.say(f"{job.title}…", state)
        self.bar.follow(job)
