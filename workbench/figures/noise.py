"""How each method's error grows with the noise in its training rows."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg

from workbench.figures.plot import Plot
from workbench.figures.style import PAPER, class_colour

_SYMBOLS = "ostd+xph"
"""So that the lines can be told apart in grey too."""


class NoisePlot(Plot):
    def __init__(self) -> None:
        super().__init__("Variance of the noise", "Test error (%)")
        self.setAccessibleName("Test error against noise")

    def show_errors(
        self, variances: Sequence[float], errors: Mapping[str, Sequence[float]]
    ) -> None:
        """For each method, its error at each variance."""
        self.clear()
        colours = {name: class_colour(place) for place, name in enumerate(errors)}
        for place, (name, colour) in reversed(list(enumerate(colours.items()))):
            self.plot(
                np.array(variances),
                100 * np.array(errors[name]),
                pen=pg.mkPen(colour, width=2),
                symbol=_SYMBOLS[place % len(_SYMBOLS)],
                symbolSize=9,
                symbolBrush=colour,
                symbolPen=PAPER,
            )
        self.show_key(colours.items())
        self.getAxis("bottom").setTicks([[(variance, f"{variance:g}") for variance in variances]])
        self.getViewBox().autoRange(padding=0.06)
