"""One class against the rest: ROC, precision-recall, calibration and decision curves."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont

from workbench.engine.evaluation.benefit import highest_threshold, net_benefit, prevalence
from workbench.engine.evaluation.curves import Curve, mean_roc_curve, precision_recall_curve
from workbench.engine.evaluation.metrics import Predictions, ratio
from workbench.engine.evaluation.reliability import calibration_bins, round_top
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, CONTRAST, FAINT, MUTED, PAPER

_DIAGONAL = Curve(np.array([0.0, 1.0]), np.array([0.0, 1.0]))
_MOST_POINTS = 400


class Traces(NamedTuple):
    titles: Sequence[str]
    """Of the model, and of what it is compared with."""
    curves: Sequence[Curve]
    """In the same order."""
    references: dict[str, Curve]
    """Dashed lines. Those with a name have it written beside them."""
    mark: tuple[float, float] | None = None
    """Where the model's own predictions stand."""
    band: Sequence[Estimate] = ()
    """For each point of the model's curve."""
    counts: Sequence[tuple[float, float]] = ()
    """Places along the axis, and the rows there."""
    right: float = 1.0
    heights: tuple[float, float] = (0.0, 1.0)


class CurveKind(NamedTuple):
    title: str
    x_label: str
    y_label: str
    meaning: str
    traces: Callable[[RunResult, int, Entrant], Traces]
    """For a class and a model of the run."""
    dotted: bool = False


def _with_rival(result: RunResult, model: Entrant) -> tuple[list[str], list[Predictions]]:
    """The main model is set against its closest rival, and any other against the main one."""
    is_main = model.identity == result.main.identity
    rival = next(iter(result.rivals.values())) if is_main else result.main
    both = [model] if rival.kind == "baseline" else [model, rival]
    return [one.title for one in both], [one.predictions for one in both]


def _counts(model: Entrant, label: int) -> tuple[float, float, float, float]:
    """The weight of true positives, of the class, of rows predicted as it, and of all rows."""
    table = model.predictions.confusion
    return table[label, label], table[label].sum(), table[:, label].sum(), table.sum()


def _roc(result: RunResult, label: int, model: Entrant) -> Traces:
    (titles, both), (hit, own, called, total) = _with_rival(result, model), _counts(model, label)
    curves = [mean_roc_curve(result.plan, one, label) for one in both]
    mark = ratio(called - hit, total - own), ratio(hit, own)
    return Traces(titles, curves, {"": _DIAGONAL}, mark)


def _precision(result: RunResult, label: int, model: Entrant) -> Traces:
    (titles, both), (hit, own, called, total) = _with_rival(result, model), _counts(model, label)
    curves = [precision_recall_curve(one, label) for one in both]
    guessing = Curve(_DIAGONAL.x, np.full(2, own / total))
    return Traces(titles, curves, {"": guessing}, (ratio(hit, own), ratio(hit, called)))


def _calibration(result: RunResult, label: int, model: Entrant) -> Traces:
    titles, both = _with_rival(result, model)
    binned = [calibration_bins(result.plan, one, label) for one in both]
    curves = [Curve(*np.array([(b.predicted, b.observed.mean) for b in one]).T) for one in binned]
    own, right = binned[0], round_top(binned[0][-1].end)
    return Traces(
        titles,
        curves,
        {"": Curve(right * _DIAGONAL.x, right * _DIAGONAL.y)},
        band=[one.observed for one in own],
        counts=[((one.start + one.end) / 2, one.rows) for one in own],
        right=right,
        heights=(0, round_top(max(right, *(one.observed.high for one in own)))),
    )


def _benefit(result: RunResult, label: int, model: Entrant) -> Traces:
    titles, both = _with_rival(result, model)
    right, share = highest_threshold(both[0], label), prevalence(both[0], label) or 1
    steps = right * np.arange(1, 100) / 100
    found = [net_benefit(result.plan, one, label, steps) for one in both]
    references = {
        "Treat all": Curve(steps, np.array([one.treat_all for one in found[0]])),
        "Treat none": Curve(np.array([0, right]), np.zeros(2)),
    }
    return Traces(
        titles,
        [Curve(steps, np.array([point.model.mean for point in one])) for one in found],
        references,
        band=[one.model for one in found[0]],
        right=right,
        heights=(-0.3 * share, max(1.1 * share, *(one.model.high for one in found[0]))),
    )


ROC = CurveKind(
    "ROC",
    "1 − specificity",
    "Sensitivity",
    "Sensitivity against the false positive rate, at every threshold. The dashes are guessing.",
    _roc,
)
PRECISION = CurveKind(
    "Precision and recall",
    "Recall (sensitivity)",
    "Precision (PPV)",
    "Precision against recall, at every threshold. The dashes are guessing.",
    _precision,
)
CALIBRATION = CurveKind(
    "Calibration",
    "Predicted probability",
    "Observed share",
    "On the dashes, the predicted probabilities match how often the class occurs.",
    _calibration,
    dotted=True,
)
BENEFIT = CurveKind(
    "Decision curve",
    "Threshold probability",
    "Net benefit",
    "What acting on the probability gains at each threshold, against treating all rows or none.",
    _benefit,
)
KINDS = (ROC, PRECISION, CALIBRATION, BENEFIT)


class CurvePlot(Plot):
    """A model's curve over another's, with dashed lines to compare both with."""

    def __init__(self, kind: CurveKind) -> None:
        super().__init__(kind.title, kind.x_label, kind.y_label)
        self._dots = {"symbol": "o", "symbolSize": 7, "symbolPen": PAPER} if kind.dotted else {}

    def show_curves(self, traces: Traces) -> None:
        self.clear()
        colours = (ACCENT, CONTRAST)[: len(traces.curves)]
        self.show_key(zip(traces.titles, colours, strict=True))
        self._show_axes(traces)
        self._show_band(traces)
        for name, reference in traces.references.items():
            dashes = pg.mkPen(FAINT, style=Qt.PenStyle.DashLine)
            self.plot(*_within(reference, traces), pen=dashes, connect="finite")
            if name:
                self._name(name, reference, traces.heights[0])
        for curve, colour, width in [*zip(traces.curves, colours, (2, 1), strict=False)][::-1]:
            dots = self._dots and self._dots | {"symbolBrush": colour}
            pen = pg.mkPen(colour, width=width)
            self.plot(*_within(_thinned(curve), traces), pen=pen, connect="finite", **dots)
        if traces.mark and np.isfinite(traces.mark).all():
            self.addItem(pg.ScatterPlotItem(pos=[traces.mark], size=11, brush=ACCENT, pen=PAPER))

    def _show_axes(self, traces: Traces) -> None:
        self.setRange(xRange=(0, traces.right), yRange=traces.heights, padding=0.04)
        low, high = traces.heights
        for side, end in (("bottom", traces.right), ("left", None if low else high)):
            ticks = end and [[(tick, f"{tick:.3g}") for tick in np.linspace(0, end, 6)]]
            self.getAxis(side).setTicks(ticks)
        self.getAxis("left").setStyle(maxTickLevel=1)
        self.showAxis("top", bool(traces.counts))
        if traces.counts:
            axis, font = self.getAxis("top"), QFont(self.font())
            font.setPixelSize(11)
            axis.setStyle(tickLength=0, tickFont=font)
            axis.enableAutoSIPrefix(False)
            axis.setPen(PAPER)
            axis.setTextPen(MUTED)
            axis.setLabel("Rows", color=MUTED)
            axis.setTicks([[(place, _brief(rows)) for place, rows in traces.counts]])

    def _show_band(self, traces: Traces) -> None:
        if not traces.band:
            return
        low, high = np.clip([(one.low, one.high) for one in traces.band], *traces.heights).T
        places, low, high = (part[np.isfinite(high)] for part in (traces.curves[0].x, low, high))
        tint = QColor(ACCENT)
        tint.setAlpha(40)
        edges = (pg.PlotCurveItem(places, ends) for ends in (low, high))
        self.addItem(pg.FillBetweenItem(*edges, brush=tint))
        if self._dots:  # A lone bin has no band to either side.
            tint.setAlpha(110)
            ends = np.column_stack((low, high)).ravel()
            self.plot(places.repeat(2), ends, connect="pairs", pen=pg.mkPen(tint))

    def _name(self, name: str, line: Curve, floor: float) -> None:
        """A level line is named under its end, and a falling one where it leaves the plot."""
        last, level = np.flatnonzero(line.y >= floor)[-1:], not np.ptp(line.y)
        if len(last):
            text = pg.TextItem(name, MUTED, anchor=(1, 0) if level else (0, 1))
            text.setPos(line.x[last[0]], line.y[0] if level else floor)
            if not level and last[0] > len(line.x) / 2:
                text.setAnchor((1.1, 1))
            self.addItem(text)


def _brief(rows: float) -> str:
    """In at most four characters, since ten stand side by side."""
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if rows >= size:
            return f"{rows / size:.{int(rows < 9.95 * size)}f}{suffix}"
    return f"{rows:.0f}" if rows > 0.5 else "<1"


def _within(curve: Curve, traces: Traces) -> Curve:
    """Blanks the points beyond the axes, since a saved figure would draw them across the page."""
    low, high = traces.heights
    inside = (curve.x <= traces.right + 1e-6) & (curve.y >= low) & (curve.y <= high + 1e-6)
    return Curve(curve.x, np.where(inside, curve.y, np.nan))


def _thinned(curve: Curve) -> Curve:
    """Drops points evenly along the curve's length, so that steep parts keep their shape."""
    if len(curve.x) <= _MOST_POINTS:
        return curve
    length = np.r_[0, np.cumsum(np.hypot(np.diff(curve.x), np.diff(curve.y)))]
    kept = np.unique(np.searchsorted(length, np.linspace(0, length[-1], _MOST_POINTS)))
    return Curve(curve.x[kept], curve.y[kept])
