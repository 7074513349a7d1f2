"""One measure of diversity for every pair of members."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from workbench.engine.diversity import Diversity, Measure
from workbench.figures.style import ACCENT, ACCENT_TINT, BLANK, INK, MUTED
from workbench.figures.tiles import Tile, TileGrid

UNDEFINED = "undefined"
_SHADES = pg.ColorMap([0, 1], [ACCENT_TINT, ACCENT])
_MOST_NAMED_COLUMNS = 7
_LEAST_SPAN = 0.1
"""Of the measure's range. Pairs that hardly differ must not get very different shades."""


def measure_text(value: float, digits: int) -> str:
    return UNDEFINED if np.isnan(value) else f"{value:z.{digits}f}"


class HeatMap(TileGrid):
    """The more diverse a pair is, the darker, whichever way the measure runs."""

    def __init__(self) -> None:
        super().__init__()
        self.hideAxis("bottom")
        self.showAxis("top")
        for side in ("top", "left"):
            self.getAxis(side).setPen(pg.mkPen(None))
            self.getAxis(side).setTextPen(INK)
            self.getAxis(side).setStyle(tickLength=0, tickAlpha=0)

    def show_pairs(
        self, names: Sequence[str], diversity: Diversity | None, measure: Measure
    ) -> None:
        """With no `diversity` yet, the tiles are blank."""
        count = len(names)
        crowded = count > _MOST_NAMED_COLUMNS
        self._label_members(names, crowded)
        self.setMinimumHeight((count + 1) * (self.fontMetrics().height() + 1))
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
                    tiles[pair] = Tile(measure_text(values[pair], 2), shade, tip)
        self.show_tiles(tiles, count, count)

    def _label_members(self, names: Sequence[str], numbered: bool) -> None:
        top = left = names
        if numbered:
            top = [str(number + 1) for number in range(len(names))]
            left = [f"{name}  {number}" for name, number in zip(names, top, strict=True)]
        for side, labels in (("top", top), ("left", left)):
            self.getAxis(side).setTicks([[(n + 0.5, text) for n, text in enumerate(labels)]])
        self.getAxis("left").setWidth(max(map(self.fontMetrics().horizontalAdvance, left)) + 12)
