"""A deep forest's accuracy, layer by layer."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg

from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, ACCENT_SOFT, CONTRAST, PAPER

Layers = Sequence[tuple[float, ...]]
"""For each fit, the accuracy of every layer that it tried."""

HOW_TO_READ = (
    "Each line is one deep forest. Layers are added until one brings nothing, and the ring marks "
    "the last that is kept. These accuracies are on training rows that each forest left out. They "
    "choose the depth, so they run a little high."
)
_MOST_FITS = 30
_MOST_TICKS = 20


class LayersPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Accuracy by layer", "Layer", "Accuracy (%)")

    def show_layers(self, layers: Layers) -> None:
        self.clear()
        curves = [100 * np.array(accuracies) for accuracies in layers[:_MOST_FITS] if accuracies]
        line = pg.mkPen(ACCENT if len(curves) == 1 else ACCENT_SOFT, width=2)
        for curve in curves:
            dots = {"symbolSize": 8, "symbolBrush": ACCENT, "symbolPen": PAPER}
            self.plot(np.arange(len(curve)) + 1, curve, pen=line, **dots)
        kept = [(curve.argmax() + 1, curve.max()) for curve in curves]
        ring = {"size": 16, "brush": None, "pen": pg.mkPen(CONTRAST, width=2)}
        self.addItem(pg.ScatterPlotItem(pos=np.reshape(kept, (-1, 2)), **ring))
        depth = max([3, *map(len, curves)])
        ticks = range(1, depth + 1, 1 + depth // _MOST_TICKS)
        self.getAxis("bottom").setTicks([[(layer, str(layer)) for layer in ticks]])
        every = np.concatenate(curves or [np.array([0, 100])])
        room = max(0.1 * np.ptp(every), 0.25)
        self.setRange(
            xRange=(0.7, depth + 0.3), yRange=(every.min() - room, every.max() + room), padding=0
        )
