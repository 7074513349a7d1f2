"""A grid of coloured tiles with words on them, which the heat map and the pool are made of."""

from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter
from PySide6.QtWidgets import QToolTip

from workbench.figures.style import INK, PAPER, Plot, literal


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
    def __init__(self) -> None:
        super().__init__()
        self._item = _TilesItem()
        self.addItem(self._item)
        self.invertY()
        self.getPlotItem().setContentsMargins(0, 0, 0, 0)

    @property
    def tiles(self) -> Tiles:
        return self._item.tiles

    def show_tiles(self, tiles: Tiles, rows: int, columns: int) -> None:
        self._item.replace(tiles, QRectF(0, 0, columns, rows))
        self.setRange(xRange=(0, columns), yRange=(0, rows), padding=0)

    def tile_at(self, position: QPoint) -> Tile | None:
        point = self.getViewBox().mapSceneToView(self.mapToScene(position))
        return self.tiles.get((int(point.y() // 1), int(point.x() // 1)))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            tile = self.tile_at(event.pos())
            QToolTip.showText(event.globalPos(), literal(tile.tip if tile else ""), self)
            return True
        return bool(super().viewportEvent(event))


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
        metrics = painter.fontMetrics()
        for (row, column), tile in self.tiles.items():
            corner = QPointF(column, row)
            box = to_view.mapRect(QRectF(corner, corner + QPointF(1, 1))).adjusted(1, 1, -1, -1)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tile.colour)
            painter.drawRoundedRect(box, 3, 3)
            width = max(metrics.horizontalAdvance(tile.text), 20)  # Tiny tiles all go without.
            if box.width() >= width and box.height() >= 12:
                painter.setPen(QColor(tile.ink or (PAPER if _is_dark(tile.colour) else INK)))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, tile.text)


def _is_dark(colour: QColor) -> bool:
    return 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF() < 0.53
