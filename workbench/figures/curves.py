"""ROC, precision-recall and calibration curves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from workbench.engine.evaluation.curves import (
    Curve,
    calibration_curve,
    mean_roc_curve,
    precision_recall_curve,
)
from workbench.engine.evaluation.metrics import ratio
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, CONTRAST, FAINT, PAPER

_DIAGONAL = Curve(np.array([0.0, 1.0]), np.array([0.0, 1.0]))
_MOST_POINTS = 400


class CurveKind(NamedTuple):
    title: str
    x_label: str
    y_label: str
    meaning: str
    dotted: bool = False


KINDS = (
    CurveKind(
        "ROC",
        "1 − specificity",
        "Sensitivity",
        "Sensitivity against the false positive rate, at every threshold. The dashes are guessing.",
    ),
    CurveKind(
        "Precision and recall",
        "Recall (sensitivity)",
        "Precision (PPV)",
        "Precision against recall, at every threshold. The dashes are guessing.",
    ),
    CurveKind(
        "Calibration",
        "Predicted probability",
        "Share that is positive",
        "On the dashes, the predicted probabilities match how often the class occurs.",
        dotted=True,
    ),
)


class Traces(NamedTuple):
    titles: tuple[str, str]
    """Of the model and of its rival."""
    curves: Sequence[Curve]
    """In the same order."""
    reference: Curve
    mark: tuple[float, float] | None = None
    """Where the model's own predictions stand."""


def class_traces(result: RunResult, positive: int, model: Entrant | None = None) -> list[Traces]:
    """Each of `KINDS` for one class against the rest, by default for the main entrant."""
    model, rival = model or result.main, next(iter(result.rivals.values()))
    both, titles = (model.predictions, rival.predictions), (model.title, rival.title)
    counts = model.predictions.confusion
    hit, own, called = counts[positive, positive], counts[positive].sum(), counts[:, positive].sum()
    recall, guessing = ratio(hit, own), Curve(_DIAGONAL.x, np.full(2, own / counts.sum()))
    bins = 10 if len(result.plan.rows) >= 1000 else 5  # Few rows in a bin would only show noise.
    roc = [mean_roc_curve(result.plan, one, positive) for one in both]
    precision = [precision_recall_curve(one, positive) for one in both]
    calibration = [calibration_curve(one, positive, bins)[0] for one in both]
    return [
        Traces(titles, roc, _DIAGONAL, (ratio(called - hit, counts.sum() - own), recall)),
        Traces(titles, precision, guessing, (recall, ratio(hit, called))),
        Traces(titles, calibration, _DIAGONAL),
    ]


class CurvePlot(Plot):
    """A model's curve over its rival's, with a dashed line to compare both with."""

    def __init__(self, kind: CurveKind) -> None:
        super().__init__(kind.title, kind.x_label, kind.y_label)
        self._dots = {"symbol": "o", "symbolSize": 7, "symbolPen": PAPER} if kind.dotted else {}
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
        for side in ("bottom", "left"):
            self.getAxis(side).setTicks([[(tick, f"{tick:g}") for tick in np.linspace(0, 1, 6)]])

    def show_curves(self, traces: Traces) -> None:
        titles, (own, rival), reference, mark = traces
        self.clear()
        self.show_key(zip(titles, (ACCENT, CONTRAST), strict=True))
        self.plot(*reference, pen=pg.mkPen(FAINT, style=Qt.PenStyle.DashLine))
        for curve, colour, width in ((rival, CONTRAST, 1), (own, ACCENT, 2)):
            dots = self._dots and self._dots | {"symbolBrush": colour}
            self.plot(*_thinned(curve), pen=pg.mkPen(colour, width=width), **dots)
        if mark and np.isfinite(mark).all():
            self.addItem(pg.ScatterPlotItem(pos=[mark], size=11, brush=ACCENT, pen=PAPER))


def _thinned(curve: Curve) -> Curve:
    """Drops points evenly along the curve's length, so that steep parts keep their shape."""
    if len(curve.x) <= _MOST_POINTS:
        return curve
    length = np.r_[0, np.cumsum(np.hypot(np.diff(curve.x), np.diff(curve.y)))]
    kept = np.unique(np.searchsorted(length, np.linspace(0, length[-1], _MOST_POINTS)))
    return Curve(curve.x[kept], curve.y[kept])
