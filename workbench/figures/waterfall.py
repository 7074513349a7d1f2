"""From the average probability to one case's, a column at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, CONTRAST, FAINT, INK

LINE_PIXELS = 21
_AXIS_PIXELS = 56
_FIGURE_PIXELS = 52


def waterfall_height(steps: int) -> int:
    return LINE_PIXELS * (steps + 2) + _AXIS_PIXELS


class _PercentAxis(pg.AxisItem):  # type: ignore[misc]
    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [f"{round(value, 6):zg}%" if value < 100.001 else "" for value in values]


class Waterfall(Plot):
    def __init__(self) -> None:
        self._names: list[str] = []
        self._highest = 1.0
        super().__init__("Why this prediction")
        axis = _PercentAxis("bottom", pen=FAINT, textPen=self.getAxis("bottom").textPen())
        axis.setStyle(tickLength=4, maxTickLevel=0)
        self.setAxisItems({"bottom": axis})
        self.getAxis("left").setStyle(tickLength=0)
        self.getAxis("left").setTextPen(INK)
        self.invertY(True)

    def show_steps(self, measure: str, average: float, steps: Sequence[tuple[str, float]]) -> None:
        """`steps` are names with changes of probability, and `measure` names the axis."""
        self.clear()
        self.label_axes(measure, "")
        levels = 100 * np.cumsum([average, *(change for _, change in steps)])
        starts, ends = np.array([0, *levels[:-1], 0]), np.array([*levels, levels[-1]])
        changes, places = (ends - starts)[1:-1], np.arange(len(ends))
        colours = [FAINT, *(CONTRAST if change > 0 else ACCENT for change in changes), FAINT]
        lefts, rights = np.minimum(starts, ends), np.maximum(starts, ends)
        pens = [pg.mkPen(colour) for colour in colours]
        self.addItem(
            pg.BarGraphItem(x0=lefts, x1=rights, y=places, height=0.62, brushes=colours, pens=pens)
        )
        figures = [f"{ends[0]:z.1f}%", *(f"{c:+z.1f}" for c in changes), f"{ends[-1]:z.1f}%"]
        for figure, right, place in zip(figures, rights, places, strict=True):
            self.addItem(text := pg.TextItem(figure, INK, anchor=(0, 0.5)))
            text.setPos(right, place)
        self._names = ["Average prediction", *(name for name, _ in steps), "This case"]
        self._lowest, self._highest = min(lefts.min(), 0), max(rights.max(), 1)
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
        bars = max(self.width() - width - _FIGURE_PIXELS - 12, 20)
        margin = (self._highest - self._lowest) * _FIGURE_PIXELS / bars
        self.setXRange(self._lowest, self._highest + margin, padding=0)
