"""A grid of coloured tiles with words on them, which the heat map and the pool are made of."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from workbench.figures.plot import Plot
from workbench.figures.style import INK, PAPER, literal

_LEAST_PARTED_PIXELS = 6
"""Smaller tiles would vanish in the gaps between them."""
_SHORT_NAME_PIXELS = 22
"""A number would take as much room."""


@dataclass(frozen=True)
class Tile:
    text: str
    colour: QColor
    tip: str = ""
    ink: str = ""
    """By default, whichever reads best on the colour."""


Tiles = dict[tuple[int, int], Tile]
"""By (row, column), from the top left."""


class TileGrid(Plot):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._item = _TilesItem()
        self.addItem(self._item)
        self.invertY()
        self.hideAxis("bottom")
        self.getPlotItem().setContentsMargins(0, 0, 0, 0)

    @property
    def tiles(self) -> Tiles:
        return self._item.tiles

    def show_tiles(self, tiles: Tiles, rows: int, columns: int) -> None:
        self._item.replace(tiles, QRectF(0, 0, columns, rows))
        self.setRange(xRange=(0, columns), yRange=(0, rows), padding=0)

    def show_bare_axis(self, side: str, colour: str = INK) -> None:
        """Shows that axis as labels only, with no line and no ticks."""
        self.showAxis(side)
        self.getAxis(side).setPen(pg.mkPen(None))
        self.getAxis(side).setTextPen(colour)
        self.getAxis(side).setStyle(tickLength=0, tickAlpha=0)

    def tile_at(self, position: QPoint) -> Tile | None:
        return self.tiles.get(self.place_at(position))

    def place_at(self, position: QPoint) -> tuple[int, int]:
        point = self.getViewBox().mapSceneToView(self.mapToScene(position))
        return int(point.y() // 1), int(point.x() // 1)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            tile = self.tile_at(event.pos())
            QToolTip.showText(event.globalPos(), literal(tile.tip if tile else ""), self)
            return True
        return bool(super().viewportEvent(event))


class NamedGrid(TileGrid):
    """A square grid with the same names down its side and along its top."""

    clicked = Signal(int, int)
    """A tile's row and column."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._names: Sequence[str] = ()
        for side in ("top", "left"):
            self.show_bare_axis(side)
        self.getViewBox().sigResized.connect(self._place_names)

    def show_names(self, names: Sequence[str]) -> None:
        self._names = names
        self._place_names()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position().toPoint())
        if event.button() is Qt.MouseButton.LeftButton and place in self.tiles:
            self.clicked.emit(*place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        on_tile = self.tile_at(event.position().toPoint())
        self.setCursor(Qt.CursorShape.PointingHandCursor if on_tile else Qt.CursorShape.ArrowCursor)

    def _place_names(self) -> None:
        """Numbers stand in for names that do not fit along the top, and thin out if crowded."""
        if not self._names:
            return
        metrics, count = self.fontMetrics(), len(self._names)
        left = top = [metrics.elidedText(n, Qt.TextElideMode.ElideMiddle, 110) for n in self._names]
        widest = max(map(metrics.horizontalAdvance, left))
        across, down = (self.width() - widest - 12) / count, (self.height() - 24) / count
        if widest + 2 > across and widest > _SHORT_NAME_PIXELS:
            top = [str(number + 1) for number in range(count)]
            left = [f"{name}  #{number}" for name, number in zip(left, top, strict=True)]
            widest = _SHORT_NAME_PIXELS
        steps = {"top": int(widest / max(across, 1)) + 1, "left": int(13 / max(down, 1)) + 1}
        for side, labels in (("top", top), ("left", left)):
            ticks = [(place + 0.5, text) for place, text in enumerate(labels)]
            self.getAxis(side).setTicks([ticks[:: steps[side]]])
        self.getAxis("left").setWidth(max(map(metrics.horizontalAdvance, left)) + 12)


class _TilesItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.tiles: Tiles = {}
        self._bounds = QRectF()

    def replace(self, tiles: Tiles, bounds: QRectF) -> None:
        self.prepareGeometryChange()
        self.tiles, self._bounds = tiles, bounds
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        # In the view's own units, so that words and corners keep their shape as the grid stretches.
        to_view = self.itemTransform(self.getViewBox())[0]
        painter.setTransform(to_view.inverted()[0], combine=True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        first = to_view.mapRect(QRectF(0, 0, 1, 1))
        left, top, across, down = first.left(), first.top(), first.width(), first.height()
        if min(across, down) < _LEAST_PARTED_PIXELS:
            for (row, column), tile in self.tiles.items():
                box = QRectF(left + column * across, top + row * down, max(across, 1), max(down, 1))
                painter.fillRect(box, tile.colour)
            return
        width, height, metrics = across - 2, down - 2, painter.fontMetrics()
        radius, worded = min(3, height / 6), width >= 20 and height >= 12
        for (row, column), tile in self.tiles.items():
            box = QRectF(left + column * across + 1, top + row * down + 1, width, height)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tile.colour)
            painter.drawRoundedRect(box, radius, radius)
            if worded and metrics.horizontalAdvance(tile.text) <= width:
                painter.setPen(QColor(tile.ink or (PAPER if _is_dark(tile.colour) else INK)))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, tile.text)


def _is_dark(colour: QColor) -> bool:
    return 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF() < 0.53
