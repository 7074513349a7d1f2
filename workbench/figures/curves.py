"""ROC, precision-recall and calibration curves."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from workbench.engine.evaluation.curves import (
    Curve,
    calibration_curve,
    precision_recall_curve,
    roc_curve,
)
from workbench.engine.evaluation.metrics import ratio
from workbench.engine.stacking.result import StackResult
from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, CONTRAST, FAINT, PAPER

_DIAGONAL = Curve(np.array([0.0, 1.0]), np.array([0.0, 1.0]))
_MOST_POINTS = 400


class CurveKind(NamedTuple):
    x_label: str
    y_label: str
    meaning: str


KINDS = {
    "ROC": CurveKind(
        "False alarms (1 − specificity)",
        "Sensitivity",
        "What is found against false alarms, at every threshold. The dashes are guessing.",
    ),
    "Precision and recall": CurveKind(
        "Recall (sensitivity)",
        "Precision (PPV)",
        "How pure the finds stay as more are found. The dashes are guessing.",
    ),
    "Calibration": CurveKind(
        "Predicted probability",
        "Share that is positive",
        "On the dashes, the probabilities can be taken at their word.",
    ),
}


class Traces(NamedTuple):
    stack: Curve
    member: Curve
    reference: Curve
    mark: tuple[float, float] | None = None
    """Where the stack's own predictions stand."""


def class_traces(result: StackResult, positive: int) -> dict[str, Traces]:
    """For one class against the rest, by the keys of `KINDS`."""
    stack, member, counts = (
        result.stack,
        result.rivals["member"].predictions,
        result.stack.confusion,
    )
    hit, own, called = counts[positive, positive], counts[positive].sum(), counts[:, positive].sum()
    found, guessing = ratio(hit, own), Curve(_DIAGONAL.x, np.full(2, own / counts.sum()))
    bins = 10 if len(stack.classes) >= 1000 else 5  # Few rows in a bin would only show noise.
    roc = [roc_curve(one, positive) for one in (stack, member)]
    purity = [precision_recall_curve(one, positive) for one in (stack, member)]
    claims = [calibration_curve(one, positive, bins)[0] for one in (stack, member)]
    traces = (
        Traces(roc[0], roc[1], _DIAGONAL, (ratio(called - hit, counts.sum() - own), found)),
        Traces(purity[0], purity[1], guessing, (found, ratio(hit, called))),
        Traces(claims[0], claims[1], _DIAGONAL),
    )
    return dict(zip(KINDS, traces, strict=True))


class CurvePlot(Plot):
    """The stack's curve over its best member's, with a dashed line to judge both by."""

    def __init__(self, kind: str) -> None:
        super().__init__(KINDS[kind].x_label, KINDS[kind].y_label)
        self.setAccessibleName(kind)
        dotted = kind == "Calibration"
        self._dots = {"symbol": "o", "symbolSize": 7, "symbolPen": PAPER} if dotted else {}
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
        for side in ("bottom", "left"):
            self.getAxis(side).setTicks([[(tick, f"{tick:g}") for tick in np.linspace(0, 1, 6)]])
        self.show_key((("Stack", ACCENT), ("Best in training", CONTRAST)))

    def show_curves(self, traces: Traces) -> None:
        stack, member, reference, mark = traces
        self.clear()
        self.plot(*reference, pen=pg.mkPen(FAINT, style=Qt.PenStyle.DashLine))
        for curve, colour, width in ((member, CONTRAST, 1), (stack, ACCENT, 2)):
            dots = self._dots and self._dots | {"symbolBrush": colour}
            self.plot(*_thinned(curve), pen=pg.mkPen(colour, width=width), **dots)
        if mark and np.isfinite(mark).all():
            self.addItem(pg.ScatterPlotItem(pos=[mark], size=11, brush=ACCENT, pen=PAPER))


def _thinned(curve: Curve) -> Curve:
    """Evenly along its length, so that steep parts keep their shape."""
    if len(curve.x) <= _MOST_POINTS:
        return curve
    length = np.r_[0, np.cumsum(np.hypot(np.diff(curve.x), np.diff(curve.y)))]
    kept = np.unique(np.searchsorted(length, np.linspace(0, length[-1], _MOST_POINTS)))
    return Curve(curve.x[kept], curve.y[kept])
