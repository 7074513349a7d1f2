"""A map of the missing values: a line for each column that has any, coloured by the target."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from workbench.engine.data.missing_map import MissingMap
from workbench.engine.runtime.arrays import Ints
from workbench.figures.plot import Plot
from workbench.figures.row_colours import row_colour
from workbench.figures.style import BLANK, PAPER

_MOST_NAMED = 20
_NAME_PIXELS = 120
_PALEST = 0.3
"""One missing value among thousands must still be seen. Where most marks have some, the floor
sinks, or a few percent would look like all."""
_LEAST_PIXELS = 800
"""Programs that show a saved drawing would blur a small picture as they enlarge it."""


class MissingPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Map of missing values")
        self.invertY(True)
        self.image = pg.ImageItem(axisOrder="row-major")
        self.addItem(self.image)

    def draw(self, found: MissingMap) -> None:
        count = len(found.names)
        named = count <= _MOST_NAMED
        self.image.setImage(_pixels(found, gaps=named), levels=(0, 255))
        self.image.setRect(QRectF(0.5, 0.5, found.rows, count))
        self.setRange(xRange=(0.5, found.rows + 0.5), yRange=(0.5, count + 0.5), padding=0)
        self.getAxis("left").setTicks([self._ticks(found)] if named else None)
        order = "from the lowest band to the highest" if found.bands else "class by class"
        self.label_axes(
            f"Rows, {order}" if found.colours.any() else "Rows",
            "" if named else "Columns, most missing first",
        )
        self.getAxis("left").showLabel(not named)

    def _ticks(self, found: MissingMap) -> list[tuple[int, str]]:
        metrics = self.fontMetrics()
        ticks: list[tuple[int, str]] = []
        for name, missing in zip(found.names, found.missing.tolist(), strict=True):
            brief = metrics.elidedText(
                " ".join(name.split()), Qt.TextElideMode.ElideMiddle, _NAME_PIXELS
            )
            share = missing / found.rows
            percent = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
            ticks.append((len(ticks) + 1, f"{brief} ({percent})"))
        return ticks


def _pixels(found: MissingMap, gaps: bool) -> np.ndarray:
    """(height, width, 3). With `gaps`, a thin strip of paper parts each line from the next."""
    blank, paper = _channels(BLANK), _channels(PAPER)
    colours = np.array(
        [_channels(row_colour(code, found.bands)) for code in found.colours.tolist()]
    )
    floor = _PALEST * (1 - 0.9 * np.mean(found.shares > 0))
    depths = np.where(found.shares > 0, floor + (1 - floor) * found.shares, 0)
    pixels = (blank + depths[..., None] * (colours - blank)).astype(np.uint8)
    tall, wide = (_LEAST_PIXELS // size + 1 for size in depths.shape)
    pixels = pixels.repeat(tall, axis=0).repeat(wide, axis=1)
    if gaps:
        pixels[(np.arange(len(pixels)) + 2) % tall < 4] = paper
    return np.asarray(pixels)


def _channels(colour: QColor | str) -> Ints:
    colour = QColor(colour)
    return np.array([colour.red(), colour.green(), colour.blue()])
