"""A row among its neighbours, and the members' votes on them (Figure 2 of Hu et al.)."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

from workbench.engine.data.wording import shortened
from workbench.engine.pruning.ballot import NO_VOTE
from workbench.engine.pruning.final import Explanation, FinalPool
from workbench.engine.runtime.arrays import Ints
from workbench.figures import style
from workbench.figures.plot import Plot
from workbench.figures.style import class_colour, literal, translucent
from workbench.figures.tiles import Tile, TileGrid

_MOST_DOTS = 2000
_MOST_VOTERS, _MOST_NUMBERED, _MOST_LINES = 100, 25, 12
_LEGEND_LINES = 4  # as many as fit beside the map on a laptop's screen


class RegionMap(Plot):
    """The rows on their first two principal components, coloured by class."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Map of the rows")
        self.hideAxis("left")
        self.hideAxis("bottom")
        self.setMouseEnabled(True, True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._pool: FinalPool | None = None
        self._dots = pg.ScatterPlotItem(size=6, pen=None)
        self._dots.setOpacity(0.4)
        self._links = pg.PlotCurveItem(pen=translucent(style.INK, 0.6), connect="pairs")
        self.region = pg.ScatterPlotItem()
        for item in (self._dots, self._links, self.region):
            self.addItem(item)
        self._legend = pg.LegendItem(labelTextColor=style.INK, labelTextSize="12px")
        self._legend.setEnabled(False)
        self.getPlotItem().layout.addItem(self._legend, 2, 3, Qt.AlignmentFlag.AlignTop)
        self.scene().sigMouseClicked.connect(self._pick)

    def show_region(self, pool: FinalPool, rows: Ints) -> None:
        """`rows` is the row, and then its neighbours."""
        classes, others = pool.validated.validation_rows.classes, len(rows) - 1
        if pool is not self._pool:
            self._draw_rows(pool)
        few = len(pool.target.labels) <= len(style.CLASS_COLOURS)
        self._name_classes(pool, np.unique(classes if few else classes[rows]))
        self._links.setData(*pool.places[np.c_[np.full(others, rows[0]), rows[1:]].ravel()].T)
        self.region.setData(
            pos=pool.places[rows[::-1]],
            brush=[*map(class_colour, classes[rows[:0:-1]]), pg.mkBrush(style.INK)],
            pen=[style.INK] * others + [style.PAPER],
            symbol=["o"] * others + ["t1"],
            size=[10] * others + [19],
        )

    def _name_classes(self, pool: FinalPool, labels: Ints) -> None:
        named = labels[: len(style.CLASS_COLOURS)]
        columns = math.ceil(len(named) / _LEGEND_LINES)
        self._legend.clear()
        self._legend.setColumnCount(columns)
        for label in named:
            dot = pg.ScatterPlotItem(brush=class_colour(label), pen=None, size=9)
            self._legend.addItem(dot, literal(shortened(pool.target.labels[label], 18)))
        height = 24 * math.ceil(len(named) / columns)
        self._legend.setMaximumHeight(height)
        self.setMinimumHeight(height + 16)
        self._legend.setMinimumWidth(150)  # so that the map keeps its place

    def _draw_rows(self, pool: FinalPool) -> None:
        self._pool, classes = pool, pool.validated.validation_rows.classes
        rows = np.random.default_rng(0).permutation(len(classes))[:_MOST_DOTS]
        # pyqtgraph draws a symbol for each brush, so classes of one colour share theirs.
        brushes = [pg.mkBrush(class_colour(place)) for place in range(style.SHADES)]
        shades = classes[rows] % style.SHADES
        self._dots.setData(pos=pool.places[rows], brush=[brushes[shade] for shade in shades])
        low, high = pool.places.min(axis=0), pool.places.max(axis=0)
        self.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.06)

    def _pick(self, event: QMouseEvent) -> None:
        if self._pool:
            view = self.getViewBox()
            place = view.mapSceneToView(event.scenePos()).toTuple()  # type: ignore[attr-defined]
            pixels = (self._pool.places - place) / view.viewPixelSize()
            self.picked.emit(int((pixels**2).sum(axis=1).argmin()))


class VoteGrid(TileGrid):
    """A line for the row and each neighbour, and a column for each member."""

    def __init__(self) -> None:
        super().__init__("Votes")
        # A heading, the row, seven neighbours and MCP's choice each need a line of text.
        self.setMinimumHeight(10 * self.fontMetrics().ascent() + 12)
        for side, colour in (("left", style.INK), ("right", style.MUTED), ("top", style.MUTED)):
            self.show_bare_axis(side, colour)
        small = self.font()
        small.setPixelSize(10)
        self.getAxis("top").setTickFont(small)
        self.getAxis("left").setWidth(96)
        self.getAxis("right").setWidth(92)

    def show_votes(self, pool: FinalPool, members: tuple[int, ...], told: Explanation) -> None:
        rows, members, tiles = told.rows[:_MOST_LINES], members[:_MOST_VOTERS], {}
        names, numbers = pool.target.labels, pool.table_rows[rows] + 1
        classes = pool.validated.validation_rows.classes[rows]
        truths = [
            f"Row {n:,} is '{names[true]}'." for n, true in zip(numbers, classes, strict=True)
        ]
        for line, true in enumerate(classes):  # set apart, after the members
            tiles[line, len(members) + 1] = Tile("", class_colour(true), truths[line])
        for column, member in enumerate(members):
            for line, true in enumerate(classes):
                vote = told.votes[line, column]
                tip = f"{truths[line]}\nMember {member + 1} "
                tiles[line, column] = (
                    Tile("", QColor(style.BLANK), tip + "was trained on it, so has no vote.")
                    if vote == NO_VOTE
                    else Tile(
                        "" if vote == true else "×",
                        class_colour(vote),
                        f"{tip}votes '{names[vote]}'.",
                    )
                )
            consulted = bool(told.consulted[column])
            tip = (
                f"Member {member + 1} is {'consulted' if consulted else 'left out'}.\nIts margin "
                f"entropy here is {told.shares[column]:.0%} of the most that it could have."
            )
            tiles[len(rows), column] = Tile(
                "✓" if consulted else "", QColor(style.INK if consulted else style.PAPER), tip
            )
        left = ["This row", *(f"Row {number:,}" for number in numbers[1:]), "MCP consults"]
        right = [f"margin {margin:.2f}" for margin in told.margins[: len(rows)]]
        top = [str(member + 1) if len(members) <= _MOST_NUMBERED else "" for member in members]
        top += ["", "true"]
        for side, labels in (("left", left), ("right", right), ("top", top)):
            self.getAxis(side).setTicks([[(n + 0.5, text) for n, text in enumerate(labels)]])
        self.show_tiles(tiles, len(left), len(members) + 2)
