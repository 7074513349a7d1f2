"""The stack's gain against one measure of diversity, with a dot for each data set."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from workbench.engine.evaluation.diversity import Measure
from workbench.engine.study.gains import GainTable
from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, CONTRAST, FAINT, PAPER, literal, translucent


class GainPlot(Plot):
    def __init__(self, measure: Measure) -> None:
        super().__init__(f"Gain against {measure.title}")
        self._measure = measure
        self._names: Sequence[str] = ()
        self.addItem(pg.InfiniteLine(0, 0, pen=pg.mkPen(FAINT, style=Qt.PenStyle.DashLine)))
        self.trend = pg.PlotCurveItem(pen=pg.mkPen(CONTRAST, width=2))
        self.dots = pg.ScatterPlotItem(
            pen=PAPER, brush=translucent(ACCENT, 0.7), size=8, hoverable=True, tip=self._tip
        )
        self.addItem(self.trend)
        self.addItem(self.dots)

    def show_sets(self, table: GainTable, correlation: float) -> None:
        """A set whose value or gain is undefined is left out."""
        self._names = [line.row.name for line in table.lines]
        values, gains = table.column(self._measure.key), table.column("gain")
        optimistic = ", optimistic" if table.protocol == "paper" else ""
        self.label_axes(self._measure.title, f"Gain G (%){optimistic}")
        known = np.flatnonzero(np.isfinite(values) & np.isfinite(gains))
        x, y = values[known], 100 * gains[known]
        self.dots.setData(x, y, data=known)
        if np.isnan(correlation):
            self.trend.clear()
            self.show_key([("r is undefined", FAINT)])
        else:
            ends = np.array([x.min(), x.max()])
            self.trend.setData(ends, y.mean() + correlation * y.std() / x.std() * (ends - x.mean()))
            self.show_key([(f"r = {correlation:z.2f}", CONTRAST)])
        if len(known):
            across = (x.min(), x.max()) if np.ptp(x) else (x[0] - 0.1, x[0] + 0.1)
            self.setRange(xRange=across, yRange=(min(y.min(), -1), max(y.max(), 1)), padding=0.07)

    def _tip(self, x: float, y: float, data: Any) -> str:
        return literal(f"{self._names[data]}\n{self._measure.symbol} {x:.2f}, G {y:+z.1f}%")
