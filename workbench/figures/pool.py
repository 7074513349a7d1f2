"""Every member of a pool as a tile, kept or dropped."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

from workbench.engine.pruning.final import FinalPool
from workbench.figures.style import ACCENT, BLANK, MUTED
from workbench.figures.tiles import Tile, TileGrid

_LEAST_SIDE = 5  # or the tiles of a small pool would be huge


class PoolMap(TileGrid):
    toggled = Signal(int)
    opened = Signal(int)

    def __init__(self) -> None:
        super().__init__("Members of the pool")
        self.hideAxis("left")
        self._members: dict[tuple[int, int], int] = {}
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._reading = self.addAction("Read member")
        self._reading.setVisible(False)
        self._reading.triggered.connect(lambda: self.opened.emit(self._reading.data()))

    def show_pool(self, pool: FinalPool, members: tuple[int, ...]) -> None:
        size = len(pool.scores)
        side = max(math.ceil(math.sqrt(size)), _LEAST_SIDE)
        kept, metric, use = set(members), pool.settings.plain_metric, {}
        if pool.has_margins:
            use = dict(zip(members, zip(*pool.margin_use(members), strict=True), strict=True))
        tiles, self._members = {}, {divmod(member, side): member for member in range(size)}
        for member, kind in enumerate(pool.validated.kinds):
            number = str(member + 1)
            score = metric.text(pool.scores[member])
            did = f"{metric.title} of {score} on" if metric.in_units else f"Right on {score} of"
            tip = (
                f"Member {number} ({kind}): {'kept' if member in kept else 'dropped'}\n"
                f"{did} its validation rows"
            )
            if pool.leaves[member]:
                tip += f"\nLeaves: {pool.leaves[member]:,}"
            if member in use:
                entropy, consulted = use[member]
                tip += (
                    f"\nMargin entropy: {entropy:.3f}\nMCP consults it on {consulted:.0%} of rows"
                )
            colours = (ACCENT, "") if member in kept else (BLANK, MUTED)
            tiles[divmod(member, side)] = Tile(number, QColor(colours[0]), tip, colours[1])
        self.show_tiles(tiles, max(math.ceil(size / side), _LEAST_SIDE), side)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position().toPoint())
        self._reading.setVisible(place in self.tiles)
        if place in self.tiles:
            self._reading.setText(f"Read member {self._members[place] + 1}")
            self._reading.setData(self._members[place])
            if event.button() == Qt.MouseButton.LeftButton:
                self.toggled.emit(self._reading.data())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
