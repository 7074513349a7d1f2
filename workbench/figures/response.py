"""How the predicted probabilities move with one column."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg

from workbench.engine.data.problem import Problem
from workbench.engine.data.table import Column
from workbench.engine.data.wording import shortened
from workbench.engine.explaining.columns import ColumnEffect
from workbench.engine.runtime.arrays import Floats
from workbench.figures.column_axis import ColumnAxis
from workbench.figures.plot import Plot
from workbench.figures.style import PAPER, class_colour

MOST_CLASSES = 4


class ResponsePlot(Plot):
    def __init__(self) -> None:
        super().__init__("Response curve")
        self.setAxisItems({"bottom": ColumnAxis("bottom")})

    def show_effect(self, effect: ColumnEffect, problem: Problem) -> None:
        column = problem.predictors[effect.cluster.columns[0]]
        self.show_responses(column, effect.grid, effect.responses, problem.target.labels)

    def show_responses(
        self, column: Column, grid: Floats, responses: Floats, classes: Sequence[str]
    ) -> None:
        """`responses` is (grid, classes). The classes that move most are drawn."""
        self.clear()
        self.label_axes(shortened(column.name), "Mean probability")
        names = [column.labels[int(code)] for code in grid] if column.labels else []
        places = np.arange(len(grid), dtype=float) if names else grid
        places = self.getAxis("bottom").show_column(column, names, places)
        if len(grid) == 0:
            self.show_key(())
            return
        drawn = np.sort(np.argsort(-np.ptp(responses, axis=0))[:MOST_CLASSES]).tolist()
        colours = {c: class_colour(drawn.index(c) if len(classes) > 8 else c) for c in drawn}
        for label, colour in colours.items():
            line = None if names else pg.mkPen(colour, width=2)  # Labels have no order to follow.
            dots = {"symbolSize": 12 if names else 7, "symbolBrush": colour, "symbolPen": PAPER}
            self.plot(places, responses[:, label], pen=line, **dots)
        self.show_key((classes[label], colour) for label, colour in colours.items())
        margin = 0.5 if names else 0.04 * (np.ptp(places) or 1)
        self.setXRange(places[0] - margin, places[-1] + margin, padding=0)
        self.setYRange(0, min(1, 1.2 * responses[:, drawn].max()), padding=0.03)
