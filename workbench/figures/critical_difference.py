"""Methods on a line by their mean rank, joined where they cannot be told apart (Demšar 2006)."""

import math
from collections.abc import Mapping, Sequence

import pyqtgraph as pg

from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, CONTRAST, FAINT, INK, MUTED

_ROW, _BAR, _AXIS = 20, 8, 58
"""In pixels: a name's line, the step between bars, and the room above the axis."""


def joined_ranks(ranks: Sequence[float], difference: float) -> list[tuple[float, float]]:
    """The longest stretches of ranks that lie within the critical difference of each other."""
    stretches: list[tuple[float, float]] = []
    ordered = sorted(ranks)
    for place, first in enumerate(ordered):
        within = [rank for rank in ordered[place + 1 :] if rank - first <= difference]
        if within and (not stretches or within[-1] > stretches[-1][1]):
            stretches.append((first, within[-1]))
    return stretches


def diagram_height(ranks: Mapping[str, float], difference: float) -> int:
    bars = len(joined_ranks(list(ranks.values()), difference))
    return _AXIS + _BAR * bars + _ROW * math.ceil(len(ranks) / 2) + 24


class CriticalDifferenceDiagram(Plot):
    """Laid out in pixels, because the names beside the line need their room at any width."""

    _ranks: Mapping[str, float] = {}

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Critical-difference diagram")
        for side in ("bottom", "left"):
            self.hideAxis(side)
        self._difference, self._marked = 0.0, ""
        self.getViewBox().invertY()
        self.getViewBox().sigResized.connect(self._draw)

    def show_ranks(self, ranks: Mapping[str, float], difference: float, marked: str = "") -> None:
        self._ranks, self._difference, self._marked = ranks, difference, marked
        self.setMinimumHeight(diagram_height(ranks, difference))
        self._draw()

    def _draw(self) -> None:
        self.clear()
        if len(self._ranks) < 2:
            return
        box, count = self.getViewBox(), len(self._ranks)
        width = box.width()
        self.setRange(xRange=(0, width), yRange=(0, box.height()), padding=0)
        ordered = sorted(self._ranks.items(), key=lambda pair: pair[1])
        words = [f"{name}  {rank:.1f}" for name, rank in ordered]
        margin = min(max(map(self.fontMetrics().horizontalAdvance, words)) + 26, 0.4 * width)
        step = (width - 2 * margin) / (count - 1)

        def at(rank: float) -> float:
            return float(margin + step * (rank - 1))

        ticks = range(1, count + 1, math.ceil(26 / max(step, 1)))
        self._lines([(at(1), _AXIS, at(count), _AXIS)], MUTED)
        self._lines([(at(tick), _AXIS, at(tick), _AXIS - 4) for tick in ticks], MUTED)
        for tick in ticks:
            self._text(str(tick), at(tick), _AXIS - 13, 0.5, MUTED)
        self._text("Better", at(1) - 14, _AXIS - 13, 1, MUTED)
        self._text("Worse", at(count) + 14, _AXIS - 13, 0, MUTED)
        end = at(min(1 + self._difference, count))
        self._lines([(at(1), 24, end, 24), (at(1), 20, at(1), 28), (end, 20, end, 28)], CONTRAST)
        self._text(f"Critical difference {self._difference:.2f}", at(1) - 4, 9, 0, CONTRAST)

        bars = joined_ranks([rank for _, rank in ordered], self._difference)
        top, elbows = _AXIS + _BAR * len(bars) + _ROW, []
        for place, ((name, rank), text) in enumerate(zip(ordered, words, strict=True)):
            left = place < count / 2
            y = top + _ROW * (place if left else count - 1 - place)
            edge = at(1) - 10 if left else at(count) + 10
            elbows += [(at(rank), _AXIS, at(rank), y), (at(rank), y, edge, y)]
            self._text(text, edge, y, int(left), ACCENT if name == self._marked else INK)
        self._lines(elbows, FAINT)
        levels = enumerate(bars, 1)
        spans = [(at(a) - 3, _AXIS + _BAR * n, at(b) + 3, _AXIS + _BAR * n) for n, (a, b) in levels]
        self._lines(spans, CONTRAST, 3)

    def _lines(self, lines: Sequence[Sequence[float]], colour: str, width: int = 1) -> None:
        """Each is (x, y, x, y)."""
        x, y = ([place for line in lines for place in line[axis::2]] for axis in (0, 1))
        self.addItem(pg.PlotCurveItem(x, y, connect="pairs", pen=pg.mkPen(colour, width=width)))

    def _text(self, text: str, x: float, y: float, anchor: float, colour: str) -> None:
        item = pg.TextItem(text, colour, anchor=(anchor, 0.5))
        item.setPos(x, y)
        self.addItem(item)
