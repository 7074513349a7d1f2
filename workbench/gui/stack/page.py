"""What the sub-tabs of a stacking result share."""

import math

from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.engine.evaluation.metrics import Metric
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.stacking.result import StackResult
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.tables import Cell


class Page(QWidget):
    """It is drawn only once it is looked at."""

    def __init__(self, jobs: JobRunner, doing: str = "") -> None:
        """`doing` names the page's background work in the status bar."""
        super().__init__()
        self.work = Latest(jobs, doing)
        self.result: StackResult | None = None
        self._drawn: StackResult | None = None
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 8, 0, 0)
        self.grid.setHorizontalSpacing(28)
        self.grid.setVerticalSpacing(10)

    def draw(self, result: StackResult) -> None:
        raise NotImplementedError

    def show_result(self, result: StackResult | None) -> None:
        self.result, self._drawn = result, None
        self.work.stop()
        if self.isVisible():
            self._catch_up()

    def showEvent(self, event: object) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.result and self.result is not self._drawn:
            self._drawn = self.result
            self.draw(self.result)


def named(text: str) -> Cell:
    """A name that may be cut short, and so is its own tooltip."""
    return Cell(text, text)


def range_text(metric: Metric, estimate: Estimate) -> str:
    known = not math.isnan(estimate.low)
    return f"{metric.text(estimate.low)} to {metric.text(estimate.high)}" if known else "–"
