"""One class against the rest: its curves and rates, and for two classes the threshold."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QSizePolicy, QSlider

from workbench.engine.evaluation.curves import RATES, detection_rates
from workbench.engine.evaluation.metrics import METRICS, class_auc
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.figures.curves import KINDS, CurvePlot, Traces, class_traces
from workbench.figures.style import MUTED
from workbench.gui.background.jobs import JobRunner
from workbench.gui.stack.page import Page, range_text
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.tables import Cell, ResultTable
from workbench.report.stack_tables import rate_title

_STEPS = 1000


@dataclass(frozen=True)
class _Findings:
    traces: dict[str, Traces]
    rates: dict[str, Estimate]
    auc: float


class CurvesPage(Page):
    threshold_moved = Signal(float)
    """For the run's own positive class."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs)
        self.positive = DropDown("Positive class", 16)
        self.positive.currentIndexChanged.connect(self._refresh)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setSingleStep(10)
        self.slider.setPageStep(50)
        self.slider.setAccessibleName("Threshold")
        self.slider.setMaximumWidth(200)
        self.threshold = QDoubleSpinBox(decimals=3, maximum=1, singleStep=0.01)
        self.threshold.setAccessibleName("Threshold")
        self.threshold.setToolTip("A row is called positive from this probability on.")
        self.threshold.setKeyboardTracking(False)
        self.threshold.valueChanged.connect(self._move)
        self.slider.valueChanged.connect(lambda step: self.threshold.setValue(step / _STEPS))
        self.origin = label(look="muted")
        self._two_class_parts = (
            label("Threshold", "heading"),
            self.origin,
            self.slider,
            self.threshold,
        )
        controls = QHBoxLayout()
        controls.setSpacing(10)
        controls.addWidget(label("Positive class", "heading"))
        controls.addWidget(self.positive)
        controls.addStretch(1)
        for part in self._two_class_parts:
            controls.addWidget(part, 3 if part is self.slider else 0)
        self.plots = tuple(map(CurvePlot, KINDS))
        self.cards = [Card(title, flat=True) for title in KINDS]
        for column, (card, plot) in enumerate(zip(self.cards, self.plots, strict=True)):
            card.setToolTip(tooltip(KINDS[card.title.text()].meaning))
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            card.body.setSpacing(0)
            card.body.addWidget(plot, 1)
            self.grid.addWidget(card, 1, column)
            self.grid.setColumnStretch(column, 1)
        self.rates = ResultTable(("The stack", "Value", "95% interval", "Meaning"), wide=3, prose=3)
        self.rates.setFixedHeight(124)
        self.grid.addLayout(controls, 0, 0, 1, 3)
        self.grid.addWidget(self.rates, 2, 0, 1, 3)
        self.grid.setRowStretch(1, 1)
        self._plan: object = None

    def draw(self, result: StackResult) -> None:
        if result.plan is not self._plan:  # A variant keeps the class that is being looked at.
            self._plan, labels = result.plan, result.plan.problem.target.labels
            tested = sorted(result.two_classes or np.unique(result.stack.classes).tolist())
            first = result.two_classes and result.two_classes[0]
            self.positive.fill(((place, labels[place]) for place in tested), first)
            self.rates.show_rows(())
            for plot in self.plots:
                plot.clear()
        for part in self._two_class_parts:
            part.setVisible(bool(result.two_classes))
        self._refresh()

    def _refresh(self) -> None:
        if result := self.result:
            self.origin.setText(_origin(result))
            threshold = self._turned(0.5 if result.threshold is None else result.threshold)
            with QSignalBlocker(self.threshold), QSignalBlocker(self.slider):
                self.threshold.setValue(threshold)
                self.slider.setValue(round(threshold * _STEPS))
            self.work.start(partial(_measure, result, self.positive.currentData()), self._show)

    def _move(self, threshold: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(threshold * _STEPS))
        self.threshold_moved.emit(self._turned(threshold))

    def _turned(self, threshold: float) -> float:
        """Between the run's positive class and the one that is being looked at."""
        pair = self.result.two_classes if self.result else None
        return 1 - threshold if pair and pair[1] == self.positive.currentData() else threshold

    def _show(self, found: _Findings) -> None:
        for plot, traces in zip(self.plots, found.traces.values(), strict=True):
            plot.show_curves(traces)
        self.cards[0].title.setText(f"ROC (AUC {METRICS['auc'].text(found.auc)})")
        share = METRICS["accuracy"]
        self.rates.show_rows(
            [
                [
                    Cell(rate_title(name)),
                    Cell(share.text(rate.mean), strong=True),
                    Cell(range_text(share, rate), colour=MUTED),
                    Cell(RATES[name], RATES[name], MUTED),
                ]
                for name, rate in found.rates.items()
            ]
        )


def _measure(result: StackResult, positive: int, progress: Progress) -> _Findings:
    rates = detection_rates(result.plan, result.stack, positive)
    progress.check()
    return _Findings(class_traces(result, positive), rates, class_auc(result.stack, positive))


def _origin(result: StackResult) -> str:
    if result.threshold is None:
        return "(not set)"
    if result.settings.tune_threshold and not result.hindsight:
        return "(chosen in training)"
    return "(picked in hindsight)"
