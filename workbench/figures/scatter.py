"""Two columns against each other, coloured by the target."""

import numpy as np
import pyqtgraph as pg

from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.figures.column_axis import ColumnAxis
from workbench.figures.plot import Plot
from workbench.figures.row_colours import row_colour
from workbench.figures.style import INK

_FEW_VALUES = 10
_LAYERS = 4
"""Classes are drawn in turns, so that the last does not hide the rest."""


class Scatter(Plot):
    def __init__(self, name: str = "Scatter plot") -> None:
        super().__init__(name)
        self.setAxisItems({side: ColumnAxis(side) for side in ("bottom", "left")})

    def draw(self, x: Column, y: Column, colours: Ints, bands: int = 0) -> None:
        """The columns hold just the rows to draw, and the rest is of their `Colouring`."""
        self.clear()
        self.label_axes(x.name, y.name)
        random = np.random.default_rng(0)
        places = np.array([x.values, y.values])
        for line, column, side in zip(places, (x, y), ("bottom", "left"), strict=True):
            exact = self.getAxis(side).show_column(column, column.labels, line)
            line[:] = spread_out(exact, column, random)
        size = 7 if len(colours) < 1000 else 5
        for layer in range(_LAYERS):
            points, codes = places[:, layer::_LAYERS], colours[layer::_LAYERS]
            for code in np.unique(codes):
                colour = row_colour(int(code), bands)
                colour.setAlphaF(0.7)
                xs, ys = points[:, codes == code]
                self.addItem(pg.ScatterPlotItem(xs, ys, brush=colour, pen=None, size=size))
        if len(colours):
            low, high = places.min(axis=1), places.max(axis=1)
            self.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.04)

    def add_boxes(self, quartiles: Floats) -> None:
        """Mark the median and the quartiles of each label along the bottom."""
        for place, three in enumerate(quartiles / self.getAxis("left").unit):
            if not np.isnan(three).any():
                left, right, (low, median, high) = place - 0.32, place + 0.32, three
                box = [left, right, right, left, left], [low, low, high, high, low]
                self.addItem(pg.PlotCurveItem(*box, pen=pg.mkPen(INK)))
                self.addItem(
                    pg.PlotCurveItem([left, right], [median] * 2, pen=pg.mkPen(INK, width=2))
                )
        if len(quartiles):
            self.setXRange(-0.5, len(quartiles) - 0.5, padding=0)


def spread_out(places: Floats, column: Column, random: np.random.Generator) -> Floats:
    """Moves apart the points of a column with labels or few values, which would be one dot."""
    step = 1 if column.labels else _step_of_few_values(places)
    return places + step * random.uniform(-0.25, 0.25, len(places)) if step else places


def _step_of_few_values(values: Floats) -> float:
    """The step between values that many rows share, such as grades, or 0 if there are none."""
    distinct = np.unique(values)
    crowded = 1 < len(distinct) <= min(_FEW_VALUES, len(values) / 5)
    return float(np.diff(distinct).min()) if crowded else 0
