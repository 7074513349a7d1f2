"""How each method's error grows with the noise in its training rows."""

from collections.abc import Collection

import numpy as np
import pyqtgraph as pg

from workbench.engine.runtime.arrays import Floats
from workbench.engine.study.comparison import ERROR_TITLES, NoiseTable
from workbench.engine.study.sizing import method_title
from workbench.figures.plot import Plot
from workbench.figures.style import PAPER, class_colour

_SYMBOLS = "ostd+xp"
"""Where the colours come round again, these do not."""


class NoisePlot(Plot):
    def __init__(self) -> None:
        super().__init__("Test error against noise")

    def show_errors(self, noise: NoiseTable, errors: Floats, only: Collection[str] = ()) -> None:
        """`errors` is (levels, methods). `only` has the keys of the methods to draw, if not all."""
        self.clear()
        self.label_axes("Variance of the noise", f"{ERROR_TITLES[noise.task]} (%)")
        titles = [method_title(name, noise.task) for name in noise.methods]
        drawn = [place for place, key in enumerate(noise.methods) if not only or key in only]
        for place in reversed(drawn):  # MBPEP is first, and lies on top.
            self.plot(
                np.array(noise.variances),
                100 * errors[:, place],
                pen=pg.mkPen(class_colour(place), width=1.5 if place else 3),
                symbol=_SYMBOLS[place % len(_SYMBOLS)],
                symbolSize=9,
                symbolBrush=class_colour(place),
                symbolPen=PAPER,
            )
        self.show_key((titles[place], class_colour(place)) for place in drawn)
        self.getAxis("bottom").setTicks([[(level, f"{level:g}") for level in noise.variances]])
        self.getViewBox().autoRange(padding=0.06)
