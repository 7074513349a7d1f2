"""Every member of a pool as a tile, kept or dropped."""

import math

from PySide6.QtGui import QColor

from workbench.engine.pruning.result import FrontPoint, PoolSearch
from workbench.figures.style import ACCENT, BLANK, FAINT
from workbench.figures.tiles import Tile, TileGrid

_LEAST_SIDE = 5  # or the tiles of a small pool would be huge


class PoolMap(TileGrid):
    def __init__(self) -> None:
        super().__init__()
        self.hideAxis("left")
        self.hideAxis("bottom")

    def show_pool(self, pool: PoolSearch, point: FrontPoint) -> None:
        size, kept = len(pool.member_accuracies), set(point.members)
        side = max(math.ceil(math.sqrt(size)), _LEAST_SIDE)
        tiles = {}
        for member in range(size):
            number = str(member + 1)
            tip = (
                f"Tree {number}: {'kept' if member in kept else 'dropped'}\n"
                f"Right on {pool.member_accuracies[member]:.1%} of the search's rows\n"
                f"Leaves: {pool.member_leaves[member]:,}"
            )
            tiles[divmod(member, side)] = (
                Tile(number, QColor(ACCENT), tip)
                if member in kept
                else Tile(number, QColor(BLANK), tip, FAINT)
            )
        self.show_tiles(tiles, max(math.ceil(size / side), _LEAST_SIDE), side)
