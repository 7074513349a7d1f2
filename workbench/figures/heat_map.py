"""One measure of diversity for every pair of members."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

from workbench.engine.evaluation.diversity import Diversity, Measure
from workbench.figures.style import ACCENT, ACCENT_TINT, BLANK, MUTED
from workbench.figures.tiles import NamedGrid, Tile

UNDEFINED = "undefined"
_SHADES = pg.ColorMap([0, 1], [ACCENT_TINT, ACCENT])
_MOST_SPELLED_OUT = 7
_MOST_WITH_ZEROS = 10
_LEAST_SPAN = 0.1
"""Of the measure's range. Pairs that hardly differ must not get very different shades."""


def measure_text(value: float, digits: int) -> str:
    return UNDEFINED if np.isnan(value) else f"{value:z.{digits}f}"


class HeatMap(NamedGrid):
    """The more diverse a pair is, the bluer, whichever way the measure runs."""

    def __init__(self) -> None:
        super().__init__("Diversity of each pair")

    def sizeHint(self) -> QSize:
        """A plot's usual wish for height would squeeze out the table below it."""
        return QSize(300, self.minimumHeight())

    def show_pairs(
        self, names: Sequence[str], diversity: Diversity | None, measure: Measure
    ) -> None:
        """Draws a tile for each pair. With no `diversity` yet, the tiles are blank."""
        count = len(names)
        crowded = count > _MOST_SPELLED_OUT
        self.show_names(names)
        self.setMinimumHeight(min(count + 1, 15) * (self.fontMetrics().height() + 1))
        pairs = [(a, b) for a, b in product(range(count), repeat=2) if a != b]
        tiles = dict.fromkeys(pairs, Tile("", QColor(BLANK)))
        if diversity and pairs:
            values = diversity.pairs[measure.key]
            direction = 1 if measure.rises_with_diversity else -1
            diverse = direction * values / (measure.high - measure.low)
            diverse -= np.fmin.reduce(diverse, axis=None)
            diverse /= np.fmax.reduce(diverse, axis=None, initial=_LEAST_SPAN)
            for pair in pairs:
                who = f"{names[pair[0]]} and {names[pair[1]]}"
                tip = f"{who}\n{measure.title}: {measure_text(values[pair], 3)}"
                if np.isnan(values[pair]):
                    tip += f"\n{diversity.why_undefined(pair)}"
                    tiles[pair] = Tile("–" if crowded else UNDEFINED, QColor(BLANK), tip, MUTED)
                else:
                    shade = _SHADES.mapToQColor(diverse[pair])
                    text = measure_text(values[pair], 2)
                    text = text.replace("0.", ".") if count > _MOST_WITH_ZEROS else text
                    tiles[pair] = Tile(text, shade, tip)
        self.show_tiles(tiles, count, count)
