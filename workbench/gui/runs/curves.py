"""One class against the rest: its curves and rates, and for two classes the threshold."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QGridLayout,
    QRadioButton,
    QSlider,
    QStackedWidget,
    QWidget,
)

from workbench.engine.data.task import Task
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.ranking import auc_of_class
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.threshold import Threshold
from workbench.engine.runtime.progress import Progress
from workbench.figures.curves import (
    BENEFIT,
    CALIBRATION,
    KINDS,
    PRECISION,
    ROC,
    CurveKind,
    CurvePlot,
    Traces,
)
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.page import Analysis, EntrantPage, stretch_columns
from workbench.gui.widgets.cards import scrolling, yielding
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.flow import Flow
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.tables import ResultTable
from workbench.gui.widgets.undo import leave_undo_to_window
from workbench.report.document import Table
from workbench.report.views.classes import rates_table
from workbench.report.views.probabilities import (
    benefit_table,
    bins_table,
    line_sentence,
    shift_warning,
)

_STEPS = 1000
_MOST_COLUMNS = 4  # More would not fit beside the plot.


class _Found(NamedTuple):
    kind: CurveKind
    traces: Traces
    summary: str
    table: Table


class CurvesPage(EntrantPage[RunResult, _Found]):
    title, task = "Curves", Task.CLASSIFICATION
    threshold_moved = Signal(float, object)
    """For the run's own positive class. The moves of one drag come with the same object."""

    def __init__(self, jobs: JobRunner, *, movable: bool = False) -> None:
        super().__init__(jobs)
        self._movable = movable
        self._drag = object()

    def build(self, grid: QGridLayout) -> None:
        self.positive = DropDown("Positive class", 10)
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
        self.origin = label(look="muted", wrap=True)
        self._threshold_box = QWidget()
        setting = side_by_side(
            label("Threshold", "heading"), self.threshold, (self.slider, 9), None
        )
        stacked(setting, self.origin, on=self._threshold_box, spacing=2)
        self.kinds = {kind: QRadioButton(kind.title) for kind in KINDS}
        self.kinds[ROC].setChecked(True)
        for kind, button in self.kinds.items():
            button.setToolTip(tooltip(kind.meaning))
            button.toggled.connect(lambda chosen: self.redraw() if chosen else None)
        self.plots: dict[CurveKind, CurvePlot] = {}
        """Each is made when it is first looked at."""
        self._plot_area = yielding(QStackedWidget())
        self.summary, self.caption = label(wrap=True), label(look="muted", wrap=True)
        self.table = ResultTable(whole=True)
        parts = self._threshold_box, self.summary, self.table, self.caption, None
        stacked(*parts, on=(figures := QWidget()), spacing=6)
        choice = side_by_side(label("Class", "heading"), self.positive, spacing=8)
        kinds = side_by_side(*self.kinds.values(), spacing=18)
        grid.addWidget(Flow(kinds, choice, apart=True), 0, 0, 1, 2)
        grid.addWidget(self._plot_area, 1, 0)
        grid.addWidget(scrolling(figures), 1, 1)
        grid.setHorizontalSpacing(12)
        grid.setRowStretch(1, 1)
        stretch_columns(grid, 1, 1)
        self._plan: object = None

    def analysis(self) -> Analysis[RunResult, _Found]:
        result, model = self.result, self.entrant
        assert result
        if result.plan is not self._plan:  # A variant keeps the class that is being looked at.
            self._plan, labels = result.plan, result.plan.problem.target.labels
            pair = result.two_classes
            tested = sorted(pair or np.unique(result.main.predictions.classes).tolist())
            self.positive.fill(((place, labels[place]) for place in tested), pair and pair[0])
        kind = next(kind for kind, button in self.kinds.items() if button.isChecked())
        # The threshold is the main model's, and changes nothing that is about probabilities.
        matters = model.identity == result.main.identity and kind in (ROC, PRECISION)
        self._threshold_box.setVisible(bool(result.two_classes) and matters)
        self.slider.setVisible(self._movable)
        if threshold := result.threshold_in_use:
            self._show_threshold(threshold)
        return partial(_measure, kind, self.positive.currentData(), model)

    def draw(self, found: _Found) -> None:
        if found.kind not in self.plots:
            self.plots[found.kind] = CurvePlot(found.kind)
            self._plot_area.addWidget(self.plots[found.kind])
        self.plots[found.kind].show_curves(found.traces)
        self._plot_area.setCurrentWidget(self.plots[found.kind])
        self.summary.setText(found.summary)
        self.summary.setVisible(bool(found.summary))
        self.table.show_table(found.table)
        self.caption.setText(found.table.caption)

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


def _measure(
    kind: CurveKind, positive: int, model: Entrant, result: RunResult, progress: Progress
) -> _Found | str:
    if not model.predictions.has_probabilities:
        return "The release that made this run kept no probabilities. Run it again to see curves."
    if kind is CALIBRATION:
        table = bins_table(result, positive, model)
        summary = shift_warning(result, model) + line_sentence(result, positive, model)
    elif kind is BENEFIT:
        table, summary = benefit_table(result, positive, model), shift_warning(result, model)
    else:
        table = rates_table(result, positive, model)
        table = replace(table, header=("Measure", *table.header[1:]))
        auc = METRICS["auc"].text(auc_of_class(result.plan, model.predictions, positive))
        summary = f"The AUC is {auc}." if kind is ROC else ""
    progress.check()
    return _Found(
        kind,
        kind.traces(result, positive, model),
        summary,
        table.only(*range(len(table.header))[:_MOST_COLUMNS]),
    )
