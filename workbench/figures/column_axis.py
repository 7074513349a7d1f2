"""An axis that reads as its column does: in numbers, dates or labels."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from workbench.engine.data.table import Column, Kind
from workbench.engine.runtime.arrays import Floats
from workbench.figures.style import FAINT, MUTED

_LEAST_LABEL_PIXELS = {"bottom": 44, "left": 16}
_LOG_LABEL_PIXELS = {"bottom": 44, "left": 22}
_GAP = 6
_MOST_MEASURED = 200
_MOST_POWER = 9
_STEPS = np.array([1, 2, 5, 10, 20])


class ColumnAxis(pg.DateAxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, utcOffset=0, pen=FAINT, textPen=MUTED)
        self.setStyle(tickLength=4, maxTickLevel=0)
        self._dates = False
        self._names: Sequence[str] = ()
        self._room = 0
        self._lines = 1
        self._log = False
        self.unit = 1.0
        """Values are drawn as multiples of this: Qt cannot draw at 1e300, or at 1e-300."""

    def show_column(self, column: Column, names: Sequence[str], values: Floats) -> Floats:
        """Where to draw the values. `names` stand at 0, 1, 2 and so on, if it has labels."""
        self._log = False
        self._dates = column.kind is Kind.DATE
        self._names = names if column.labels else ()
        self.setStyle(maxTextLevel=2 if self._dates else 0)
        self.picture = None
        self.update()
        power = int(np.floor(np.log10(np.abs(values).max(initial=0) or 1)))
        extreme = abs(power) > _MOST_POWER and not self._dates
        self.unit = 10.0 ** max(power, -300) if extreme else 1.0
        return values / self.unit

    def show_logarithms(self, values: Floats) -> Floats:
        """Where to draw these positive numbers on a logarithmic axis."""
        self.show_column(Column("", Kind.NUMERIC, np.ones(1)), (), np.ones(1))
        self._log = True
        return np.log10(np.maximum(values, 1e-300))

    def tickValues(self, low: float, high: float, pixels: float) -> Any:
        if self._log:
            room = _LOG_LABEL_PIXELS[self.orientation] * (high - low) / max(pixels, 1)
            return [(1, _log_ticks(low, high, room))]
        if self._dates:
            return super().tickValues(low, high, pixels)
        if not self._names:
            return pg.AxisItem.tickValues(self, low, high, pixels)
        each = max(pixels, 1) / (high - low)
        least, below = _LEAST_LABEL_PIXELS[self.orientation], self.orientation == "bottom"
        if below and len(self._names) <= _MOST_MEASURED:
            widest = max(map(self.getViewWidget().fontMetrics().horizontalAdvance, self._names))
            least = min(least, widest + _GAP + 2)
        # Names that lack room in one line take turns in two, before any is left out.
        self._lines = 2 if below and each <= least else 1
        step = int(least / (each * self._lines)) + 1
        self._room = int(each * step * self._lines) - _GAP if below else 110
        return [(step, list(range(0, len(self._names), step)))]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> Any:
        if self._log:
            return [f"{10**value:,.10g}" for value in values]
        if self._dates:
            return super().tickStrings(values, scale, spacing)
        if not self._names:
            numbers = (round(value / spacing) * float(spacing) * self.unit for value in values)
            return [f"{number + 0.0:,.12g}" for number in numbers]
        metrics, right = self.getViewWidget().fontMetrics(), Qt.TextElideMode.ElideRight
        return [
            "\n" * (round(value / spacing) % self._lines)
            + metrics.elidedText(self._names[int(value)], right, self._room)
            for value in values
        ]

    def linkToView(self, view: pg.ViewBox) -> None:
        # The date axis would confine the view to the numbers that can be dates.
        pg.AxisItem.linkToView(self, view)


def _log_ticks(low: float, high: float, room: float) -> list[float]:
    """The logarithms of round numbers between these two, at least `room` apart."""
    low, high = max(low, -300), min(high, 300)
    if not low < high:
        return []
    if high - low < 1:  # Within one power of ten, even steps are round enough.
        least = 10**high * (1 - 10 ** -max(room, (high - low) / 8))
        step = min(n for n in 10.0 ** math.floor(math.log10(least)) * _STEPS if n >= least)
        return [
            math.log10(n * step)
            for n in range(math.ceil(10**low / step), math.ceil(10**high / step))
        ]
    factors = (1, 2, 5) if room < 0.3 else (1, 3) if room < 0.47 else (1,)
    powers = range(math.floor(low), math.ceil(high) + 1, max(math.ceil(room), 1))
    ticks = (power + math.log10(factor) for power in powers for factor in factors)
    return [tick for tick in ticks if low <= tick <= high]
