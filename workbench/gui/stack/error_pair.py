"""Two members' errors for a continuous target, against each other."""

from functools import partial
from weakref import ref

from PySide6.QtCore import QSignalBlocker

from workbench.engine.evaluation.residuals import Points
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.figures.residuals import DiagonalPlot
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.cards import Card, yielding
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.layouts import fill
from workbench.gui.widgets.messages import label
from workbench.report.views.diversity import member_labels, pair_points, pair_sentence

_PLOT_HEIGHT = 220
_READING = "On the dashed line, the two make the same error. Click a point to see its row."


class ErrorPairCard(Card):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__("One pair", flat=True)
        self._work = Latest(jobs)
        self.first, self.second = DropDown("First member"), DropDown("Second member")
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self._measure)
            self.header.addWidget(box)
        self.plot = yielding(DiagonalPlot("Residuals of two members"))
        self.plot.setMinimumHeight(_PLOT_HEIGHT)
        self.words = label(look="muted", wrap=True)
        fill(self.body, (self.plot, 1), self.words)

    def show_pairs(self, result: StackResult) -> None:
        self._result = ref(result)
        self.first.fill(enumerate(member_labels(result)))
        self.second.fill(enumerate(member_labels(result)), 1)
        self._measure()

    def select(self, first: int, second: int) -> None:
        with QSignalBlocker(self.first), QSignalBlocker(self.second):
            self.first.setCurrentIndex(first)
            self.second.setCurrentIndex(second)
        self._measure()

    def _measure(self) -> None:
        if result := self._result():
            pair = self.first.currentIndex(), self.second.currentIndex()
            self._work.start(partial(_compare, result, *pair), self._draw)

    def _draw(self, found: tuple[Points, str]) -> None:
        self.plot.show_points(found[0])
        self.words.setText(f"{found[1]} {_READING}")


def _compare(result: StackResult, first: int, second: int, _: Progress) -> tuple[Points, str]:
    return pair_points(result, first, second), pair_sentence(result, first, second)
