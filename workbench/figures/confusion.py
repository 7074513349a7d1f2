"""How often each class is taken for each other."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from workbench.engine.arrays import Floats
from workbench.figures.style import ACCENT, ACCENT_TINT, BLANK, CONTRAST, CONTRAST_TINT, MUTED
from workbench.figures.tiles import NamedGrid, Tile

_RIGHT = pg.ColorMap([0, 1], [ACCENT_TINT, ACCENT])
_WRONG = pg.ColorMap([0, 1], [CONTRAST_TINT, CONTRAST])
_MOST_WITH_ZEROS = 20


def count_text(count: float) -> str:
    """Weighted rows need not add up to a whole number."""
    return f"{count:,.1f}".removesuffix(".0")


class ConfusionMatrix(NamedGrid):
    """True classes run down, predicted ones across. A shade is the share of the true class."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Confusion matrix")

    def show_counts(self, names: Sequence[str], counts: Floats) -> None:
        tiles, sizes = {}, counts.sum(axis=1)
        shown = (counts > 0) | (len(names) <= _MOST_WITH_ZEROS)
        for true, called in np.argwhere(shown).tolist():
            text = count_text(counts[true, called])
            tip = f"True class: {names[true]}\nPredicted: {names[called]}\nRows: {text}"
            tiles[true, called] = Tile(text, QColor(BLANK), tip, MUTED)
            if counts[true, called]:
                shades = _RIGHT if true == called else _WRONG
                shade = shades.mapToQColor(counts[true, called] / sizes[true])
                tiles[true, called] = Tile(text, shade, tip)
        self.show_names(names)
        self.show_tiles(tiles, len(names), len(names))
