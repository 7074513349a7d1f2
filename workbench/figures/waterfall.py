"""From the average prediction to one case's, a column at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from workbench.figures.number_axis import NumberAxis
from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, CONTRAST, FAINT, INK

LINE_PIXELS = 21
_AXIS_PIXELS = 56
_FIGURE_PIXELS = 52


def waterfall_height(steps: int) -> int:
    return LINE_PIXELS * (steps + 2) + _AXIS_PIXELS


class Steps(NamedTuple):
    measure: str
    """It names the axis."""
    average: float
    changes: list[tuple[str, float]]
    form: str
    """The format of the figures."""
    percent: bool
    """Whether they are probabilities, in percent, which are drawn from 0."""


class _Axis(NumberAxis):
    percent = True
    label_pixels = 0

    def tickValues(self, low: float, high: float, pixels: float) -> Any:
        levels = super().tickValues(low, high, pixels)
        if self.percent or not levels:
            return levels
        spacing, values = levels[0]  # Long numbers would run into each other.
        step = int(self.label_pixels * (high - low) / (spacing * max(pixels, 1))) + 1
        return [(spacing, values[step // 2 :: step])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> Any:
        if not self.percent:
            return super().tickStrings(values, scale, spacing)
        return [f"{round(value, 6):zg}%" if value < 100.001 else "" for value in values]


class Waterfall(Plot):
    def __init__(self) -> None:
        self._names: list[str] = []
        super().__init__("Why this prediction")
        self.setAxisItems({"bottom": _Axis("bottom")})
        self.getAxis("left").setStyle(tickLength=0)
        self.getAxis("left").setTextPen(INK)
        self.invertY(True)

    def show_steps(self, steps: Steps) -> None:
        self.clear()
        self.label_axes(steps.measure, "")
        changes, axis = [change for _, change in steps.changes], self.getAxis("bottom")
        levels, form = np.cumsum([steps.average, *changes]), steps.form
        first, last = (f"{level:{form}}{'%' if steps.percent else ''}" for level in levels[[0, -1]])
        self._figures = [first, *(f"{change:+{form}}" for change in changes), last]
        axis.percent, levels = steps.percent, axis.show_numbers(levels)
        ends, places = np.array([*levels, levels[-1]]), np.arange(len(levels) + 1)
        # A target may lie far from 0 and vary little, so its two levels are marks and not bars.
        starts = np.array([levels[0], *levels[:-1], levels[-1]])
        if steps.percent:
            starts[[0, -1]] = 0
        colours = [FAINT, *(CONTRAST if change > 0 else ACCENT for change in changes), FAINT]
        lefts, rights = np.minimum(starts, ends), np.maximum(starts, ends)
        pens = [pg.mkPen(colour) for colour in colours]
        if not steps.percent:
            pens[0] = pens[-1] = pg.mkPen(INK, width=3)
        self.addItem(
            pg.BarGraphItem(x0=lefts, x1=rights, y=places, height=0.62, brushes=colours, pens=pens)
        )
        for figure, right, place in zip(self._figures, rights, places, strict=True):
            self.addItem(text := pg.TextItem(figure, INK, anchor=(0, 0.5)))
            text.setPos(right, place)
        self._names = ["Average prediction", *(name for name, _ in steps.changes), "This case"]
        self._lowest, self._highest = lefts.min(), max(rights.max(), 1)
        if not steps.percent:
            span = np.ptp(levels) or abs(levels[0]) or 1
            self._lowest, self._highest = levels.min() - span / 20, levels.min() + span
        self.setYRange(-0.5, len(ends) - 0.5, padding=0)
        self._fit()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self._names:
            self._fit()

    def _fit(self) -> None:
        """The names get up to half of the width, and the figures a margin on the right."""
        metrics, axis = self.fontMetrics(), self.getAxis("left")
        middle = Qt.TextElideMode.ElideMiddle
        names = [metrics.elidedText(name, middle, self.width() // 2) for name in self._names]
        axis.setTicks([list(enumerate(names))])
        axis.setWidth(width := max(map(metrics.horizontalAdvance, names)) + 14)
        room = max(_FIGURE_PIXELS, *(metrics.horizontalAdvance(one) + 10 for one in self._figures))
        margin = (self._highest - self._lowest) * room / max(self.width() - width - room - 12, 20)
        self.getAxis("bottom").label_pixels = room
        self.setXRange(self._lowest, self._highest + margin, padding=0)
