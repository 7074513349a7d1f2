"""Every pair of members, by how alike and how wrong they are (Margineantu and Dietterich 1997)."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Signal

from workbench.engine.runtime.arrays import Floats
from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, CONTRAST, PAPER, literal, translucent


class KappaErrorPlot(Plot):
    clicked = Signal(int, int)
    """A pair's two positions."""

    def __init__(self) -> None:
        super().__init__(
            "Kappa-error plot", "Kappa between the two (1: the same predictions)", "Mean error (%)"
        )
        self._names: Sequence[str] = ()
        self.dots = pg.ScatterPlotItem(pen=PAPER, hoverable=True, hoverSize=14, tip=self._tip)
        self.dots.sigClicked.connect(lambda _, dots, __: self.clicked.emit(*dots[0].data()))
        self.addItem(self.dots)

    def show_pairs(
        self, names: Sequence[str], kappas: Floats, errors: Floats, marked: Sequence[int] = ()
    ) -> None:
        self._names, spots = names, []
        for pair in combinations(range(len(names)), 2):
            spot = {"pos": (kappas[pair], 100 * errors[pair]), "data": pair}
            if set(pair) == set(marked):
                spots.append(spot | {"size": 14, "brush": CONTRAST})
            else:
                spots.insert(0, spot | {"size": 10, "brush": translucent(ACCENT, 0.7)})
        self.dots.setData(spots)

    def _tip(self, x: float, y: float, data: Any) -> str:
        who = " and ".join(self._names[member] for member in data)
        return literal(f"{who}\nKappa {x:.2f}, mean error {y:.1f}%")
