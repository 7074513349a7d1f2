"""The Pareto front of a stack's members, with each smaller stack at its score on test rows."""

import math
from dataclasses import astuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from workbench.engine.stacking.front import SmallerStack, StackFront
from workbench.figures.picking import PickingPlot
from workbench.figures.style import ACCENT, CONTRAST, MUTED, PAPER

_PERCENT_TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)


class StackFrontPlot(PickingPlot[SmallerStack]):
    def __init__(self) -> None:
        super().__init__("Pareto front of the stack", "Members kept", "Score", ACCENT)
        self._shown: StackFront | None = None
        self._selected: SmallerStack | None = None
        self._whole = self.addLine(y=0, pen=pg.mkPen(MUTED, style=Qt.PenStyle.DashLine))
        self._default = pg.ScatterPlotItem(size=12, brush=CONTRAST, pen=PAPER)
        self._default.setZValue(2)
        self.addItem(self._default)
        self.show_key([("Smaller stacks", ACCENT), ("Choice of the training rows", CONTRAST)])

    @property
    def front(self) -> tuple[SmallerStack, ...]:
        return self._shown.points if self._shown else ()

    @property
    def selected(self) -> SmallerStack | None:
        return self._selected

    def show_front(self, front: StackFront, selected: SmallerStack | None) -> None:
        self._shown, points, metric = front, front.points, front.metric
        places = [self.place_of(point)[0] for point in points]
        means, lows, highs = self._scale * np.array([astuple(point.score) for point in points]).T
        self._points.setData(places, means)
        self._low.setData(places, lows := np.fmin(lows, means))
        self._high.setData(places, highs := np.fmax(highs, means))
        self._whole.setPos(means[-1])
        self._default.setData(pos=[self.place_of(front.default)])
        self._mark(selected)

        if front.timed:
            x_label = "Prediction time (% of the whole stack's)"
            ticks = [(math.log10(tick), f"{tick:g}") for tick in _PERCENT_TICKS]
        else:
            x_label, whole = "Members kept", points[-1].price
            ticks = [(size, str(size)) for size in range(whole, 0, -math.ceil(whole / 12))]
        self.getAxis("bottom").setTicks([ticks])
        self.label_axes(x_label, f"{metric.title} (%)" if metric.percent else metric.title)
        self.setXRange(min(places[0], places[-1] - 1), places[-1], padding=0.06)
        if np.isfinite(means).any():
            self.setYRange(np.nanmin(lows), np.nanmax(highs), padding=0.1)

    def select(self, point: SmallerStack) -> None:
        if point != self._selected:
            self._mark(point)
            self.picked.emit(point)

    def place_of(self, point: SmallerStack) -> tuple[float, float]:
        assert self._shown
        # Members' times differ a thousandfold, so that axis is logarithmic.
        x = math.log10(100 * self._shown.share_of(point)) if self._shown.timed else point.price
        return x, self._scale * point.score.mean

    def explain(self, point: SmallerStack) -> str:
        assert self._shown
        metric = self._shown.metric
        mean, low, high = map(metric.text, astuple(point.score))
        lines = [point.labels, f"{metric.title} on test rows: {mean} ({low} to {high})"]
        if self._shown.timed:
            lines.append(f"Prediction time: {self._shown.share_of(point):.1%} of the whole stack's")
        return "\n".join(lines)

    @property
    def _scale(self) -> int:
        return 100 if self._shown and self._shown.metric.percent else 1

    def _mark(self, point: SmallerStack | None) -> None:
        self._selected = point
        self._ring.setData(pos=[self.place_of(point)] if point else [])
