"""One class against the rest: its curves and rates, and for two classes the threshold."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QSlider

from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.ranking import auc_of_class
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.threshold import Threshold
from workbench.engine.runtime.progress import Progress
from workbench.figures.curves import KINDS, CurvePlot, Traces, class_traces
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.page import Analysis, Page, stretch_columns
from workbench.gui.widgets.cards import Card, yielding
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.tables import ResultTable
from workbench.gui.widgets.undo import leave_undo_to_window
from workbench.report.document import Table
from workbench.report.views.classes import rates_table

_STEPS = 1000


class _Found(NamedTuple):
    traces: list[Traces]
    rates: Table
    auc: float


class CurvesPage(Page[RunResult, _Found]):
    title = "Curves"
    threshold_moved = Signal(float, object)
    """For the run's own positive class. The moves of one drag come with the same object."""

    def __init__(self, jobs: JobRunner, *, movable: bool = False) -> None:
        super().__init__(jobs)
        self._movable = movable
        self._drag = object()

    def build(self, grid: QGridLayout) -> None:
        self.positive = DropDown("Positive class", 16)
        self.positive.currentIndexChanged.connect(self.redraw)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setSingleStep(10)
        self.slider.setPageStep(50)
        self.slider.setAccessibleName("Threshold")
        self.slider.setMaximumWidth(200)
        self.threshold = named(QDoubleSpinBox(decimals=3, maximum=1, singleStep=0.01), "Threshold")
        self.threshold.setToolTip("A row is predicted as positive from this probability on.")
        self.threshold.setKeyboardTracking(False)
        self.threshold.valueChanged.connect(self._move)
        allow(self.threshold, self._movable, "A pruned model always follows the majority.")
        leave_undo_to_window(self.threshold)
        self.slider.sliderPressed.connect(self._start_drag)
        self.slider.valueChanged.connect(lambda step: self.threshold.setValue(step / _STEPS))
        self.origin = label(look="muted")
        self._two_class_parts = (
            label("Threshold", "heading"),
            self.origin,
            self.slider,
            self.threshold,
        )
        controls = side_by_side(label("Positive class", "heading"), self.positive, None, spacing=10)
        for part in self._two_class_parts:
            controls.addWidget(part, 3 if part is self.slider else 0)
        self.plots = [yielding(CurvePlot(kind)) for kind in KINDS]
        self.cards = [Card(kind.title, flat=True) for kind in KINDS]
        for column, (kind, card, plot) in enumerate(
            zip(KINDS, self.cards, self.plots, strict=True)
        ):
            card.setToolTip(tooltip(kind.meaning))
            card.body.setSpacing(0)
            card.body.addWidget(plot, 1)
            grid.addWidget(card, 1, column)
        self.rates = ResultTable(wide=3, whole=True)
        grid.addLayout(controls, 0, 0, 1, 3)
        grid.addWidget(self.rates, 2, 0, 1, 3)
        grid.setRowStretch(1, 1)
        stretch_columns(grid, 1, 1, 1)
        self._plan: object = None

    def analysis(self) -> Analysis[RunResult, _Found]:
        result = self.result
        assert result
        if result.plan is not self._plan:  # A variant keeps the class that is being looked at.
            self._plan, labels = result.plan, result.plan.problem.target.labels
            pair = result.two_classes
            tested = sorted(pair or np.unique(result.main.predictions.classes).tolist())
            self.positive.fill(((place, labels[place]) for place in tested), pair and pair[0])
        for part in self._two_class_parts:
            part.setVisible(bool(result.two_classes) and (self._movable or part is not self.slider))
        if threshold := result.threshold_in_use:
            self._show_threshold(threshold)
        return partial(_measure, self.positive.currentData())

    def draw(self, found: _Found) -> None:
        for plot, traces in zip(self.plots, found.traces, strict=True):
            plot.show_curves(traces)
        self.cards[0].title.setText(f"ROC (AUC {METRICS['auc'].text(found.auc)})")
        self.rates.show_table(found.rates)

    def _show_threshold(self, threshold: Threshold) -> None:
        value = self._turned(threshold.value)
        self.origin.setText(f"({threshold.origin.value})")
        with QSignalBlocker(self.threshold), QSignalBlocker(self.slider):
            self.threshold.setDecimals(threshold.decimals)
            self.threshold.setValue(value)
            self.slider.setValue(round(value * _STEPS))

    def _start_drag(self) -> None:
        self._drag = object()

    def _move(self, threshold: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(threshold * _STEPS))
        drag = self._drag if self.slider.isSliderDown() else None
        self.threshold_moved.emit(self._turned(threshold), drag)

    def _turned(self, threshold: float) -> float:
        """Converts between the run's positive class and the one that is being looked at."""
        pair = self.result.two_classes if self.result else None
        return 1 - threshold if pair and pair[1] == self.positive.currentData() else threshold


def _measure(positive: int, result: RunResult, progress: Progress) -> _Found | str:
    if np.isnan(result.main.predictions.probabilities[0]).any():
        return "The release that made this run kept no probabilities. Run it again to see curves."
    rates = rates_table(result, positive).explained()
    progress.check()
    auc = auc_of_class(result.plan, result.main.predictions, positive)
    return _Found(class_traces(result, positive), rates, auc)
