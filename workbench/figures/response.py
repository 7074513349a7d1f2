"""How the mean prediction moves with one column."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from workbench.engine.data.problem import Problem
from workbench.engine.data.table import Column
from workbench.engine.data.wording import shortened
from workbench.engine.explaining.columns import ColumnEffect
from workbench.engine.runtime.arrays import Floats
from workbench.figures.column_axis import ColumnAxis
from workbench.figures.number_axis import NumberAxis
from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, PAPER, class_colour

MOST_CLASSES = 4


class ResponsePlot(Plot):
    def __init__(self) -> None:
        super().__init__("Response curve")
        self.setAxisItems({"bottom": ColumnAxis("bottom"), "left": NumberAxis("left")})
        self.getAxis("left").geometryChanged.connect(self._wrap_axis_titles)

    def show_effect(self, effect: ColumnEffect, problem: Problem) -> None:
        column = problem.predictors[effect.cluster.columns[0]]
        if problem.target.labels:
            self.show_responses(column, effect.grid, effect.responses, problem.target.labels)
        else:
            self._show_values(column, effect.grid, effect.responses[:, 0], problem)

    def show_responses(
        self, column: Column, grid: Floats, responses: Floats, classes: Sequence[str]
    ) -> None:
        """`responses` is (grid, classes). The classes that move most are drawn."""
        places = self._lay_out(column, grid, "Mean probability")
        if len(grid) == 0:
            return
        drawn = np.sort(np.argsort(-np.ptp(responses, axis=0))[:MOST_CLASSES]).tolist()
        colours = {c: class_colour(drawn.index(c) if len(classes) > 8 else c) for c in drawn}
        self.getAxis("left").show_numbers(np.ones(1))
        for label, colour in colours.items():
            self._draw(column, places, responses[:, label], colour)
        self.show_key((classes[label], colour) for label, colour in colours.items())
        self.setYRange(0, min(1, 1.2 * responses[:, drawn].max()), padding=0.03)

    def _show_values(self, column: Column, grid: Floats, means: Floats, problem: Problem) -> None:
        """The axis spans the middle half of the target, so a slight effect looks slight."""
        places = self._lay_out(column, grid, f"Predicted {shortened(problem.target.name)}")
        if len(grid) == 0:
            return
        quartiles = np.quantile(problem.samples.observed, (0.25, 0.75))
        heights = self.getAxis("left").show_numbers(np.concatenate((means, quartiles)))
        self._draw(column, places, heights[: len(means)], ACCENT)
        self.setYRange(heights.min(), heights.max(), padding=0.08)

    def _lay_out(self, column: Column, grid: Floats, measure: str) -> Floats:
        """Start an empty plot, and return where the grid's values stand."""
        self.clear()
        self.label_axes(shortened(column.name), measure)
        self.show_key(())
        names = [column.labels[int(code)] for code in grid] if column.labels else []
        points = np.arange(len(grid), dtype=float) if names else grid
        places: Floats = self.getAxis("bottom").show_column(column, names, points)
        if len(grid):
            margin = 0.5 if names else 0.04 * (np.ptp(places) or 1)
            self.setXRange(places[0] - margin, places[-1] + margin, padding=0)
        return places

    def _draw(self, column: Column, places: Floats, heights: Floats, colour: QColor | str) -> None:
        line = None if column.labels else pg.mkPen(colour, width=2)  # Labels have no order.
        dots = {"symbolSize": 12 if column.labels else 7, "symbolBrush": colour, "symbolPen": PAPER}
        self.plot(places, heights, pen=line, **dots)
