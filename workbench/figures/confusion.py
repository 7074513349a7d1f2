"""How often each class is taken for each other."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from workbench.engine.data.wording import count_text
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.figures.style import ACCENT, ACCENT_TINT, BLANK, CONTRAST, CONTRAST_TINT, MUTED
from workbench.figures.tiles import NamedGrid, Tile

_RIGHT = pg.ColorMap([0, 1], [ACCENT_TINT, ACCENT])
_WRONG = pg.ColorMap([0, 1], [CONTRAST_TINT, CONTRAST])
_MOST_WITH_ZEROS = 20
MOST_CELLS = 2000
"""The diagonal, and the strongest of the rest. With more, they are specks and slow to draw."""


def classes_met(counts: Floats) -> tuple[Ints, Floats]:
    """The classes that some row has or was given, and a copy of the counts with only them."""
    met = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1))
    return met, counts[np.ix_(met, met)]


class ConfusionMatrix(NamedGrid):
    """True classes run down, predicted ones across. A shade is the share of the true class."""

    def __init__(self) -> None:
        super().__init__("Confusion matrix")
        self.counted: tuple[Sequence[str], Floats] = (), np.empty((0, 0))
        """The names and the counts that it shows."""

    def show_counts(self, names: Sequence[str], counts: Floats) -> None:
        self.counted = names, counts
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        cells = np.flatnonzero((counts > 0) | (len(names) <= _MOST_WITH_ZEROS))
        right = cells % (len(names) + 1) == 0
        cells = cells[np.argsort(-(shares.flat[cells] + right), kind="stable")[:MOST_CELLS]]
        shades = [scale.map(shares.flat[cells]).tolist() for scale in (_WRONG, _RIGHT)]
        tiles = {}
        for place, cell in enumerate(cells.tolist()):
            true, called = divmod(cell, len(names))
            text = count_text(count := counts[true, called])
            tip = f"True class: {names[true]}\nPredicted: {names[called]}\nRows: {text}"
            shade = QColor(*shades[true == called][place]) if count else QColor(BLANK)
            tiles[true, called] = Tile(text, shade, tip, "" if count else MUTED)
        self.show_names(names)
        self.show_tiles(tiles, len(names), len(names))
