"""Methods on a line by their mean rank, joined where they cannot be told apart (Demšar 2006)."""

import math
from collections.abc import Sequence

import pyqtgraph as pg

from workbench.engine.data.task import Task
from workbench.engine.study.comparison import Ranking
from workbench.engine.study.sizing import method_title
from workbench.figures.plot import Plot
from workbench.figures.style import ACCENT, CONTRAST, FAINT, INK, MUTED

_ROW, _BAR, _AXIS = 20, 8, 58
"""In pixels: a name's line, the step between bars, and the room above the axis."""


def diagram_height(ranking: Ranking) -> int:
    names = math.ceil(len(ranking.mean_ranks) / 2)
    return _AXIS + _BAR * len(ranking.groups) + _ROW * names + 28


class CriticalDifferenceDiagram(Plot):
    """Laid out in pixels, because the names beside the line need their room at any width."""

    def __init__(self) -> None:
        super().__init__("Critical-difference diagram")
        for side in ("bottom", "left"):
            self.hideAxis(side)
        self._ranking: Ranking | None = None
        self.getViewBox().invertY()
        self.getViewBox().sigResized.connect(self._draw)

    def show_ranking(self, ranking: Ranking, task: Task) -> None:
        self._ranking = ranking
        self._titles = {name: method_title(name, task) for name in ranking.mean_ranks}
        self.setFixedHeight(diagram_height(ranking))
        self._draw()

    def _draw(self) -> None:
        if not self._ranking:
            return
        self.clear()
        ranks, critical = self._ranking.mean_ranks, self._ranking.critical_difference
        box, count = self.getViewBox(), len(ranks)
        self.setRange(xRange=(0, box.width()), yRange=(0, box.height()), padding=0)
        words = {name: f"{self._titles[name]}  {rank:.1f}" for name, rank in ranks.items()}
        widest = max(map(self.fontMetrics().horizontalAdvance, words.values()))
        margin = min(widest + 20, 0.4 * box.width())
        step = (box.width() - 2 * margin) / (count - 1)

        def at(rank: float) -> float:
            return float(margin + step * (rank - 1))

        ticks = range(1, count + 1, math.ceil(26 / max(step, 1)))
        marks = [(at(tick), _AXIS, at(tick), _AXIS - 4) for tick in ticks]
        self._lines([(at(1), _AXIS, at(count), _AXIS), *marks], MUTED)
        for tick in ticks:
            self._text(str(tick), at(tick), _AXIS - 13, 0.5, MUTED)
        self._text("Better", at(1) - 14, _AXIS - 13, 1, MUTED)
        self._text("Worse", at(count) + 14, _AXIS - 13, 0, MUTED)
        self._text(f"Critical difference {critical:.2f}", at(1) - 4, 9, 0, CONTRAST)
        if 1 + critical <= count:  # With very few sets it is longer than the line.
            ends = [(at(rank), 20, at(rank), 28) for rank in (1, 1 + critical)]
            self._lines([(at(1), 24, at(1 + critical), 24), *ends], CONTRAST)

        groups, elbows, bars = self._ranking.groups, [], []
        for place, (name, rank) in enumerate(ranks.items()):
            left = place < count / 2
            y = _AXIS + _BAR * len(groups) + _ROW * (place + 1 if left else count - place)
            edge = at(1) - 10 if left else at(count) + 10
            elbows += [(at(rank), _AXIS, at(rank), y), (at(rank), y, edge, y)]
            self._text(words[name], edge, y, int(left), ACCENT if name == "mbpep" else INK)
        for level, group in enumerate(groups, 1):
            y = _AXIS + _BAR * level
            bars.append((at(ranks[group[0]]) - 3, y, at(ranks[group[-1]]) + 3, y))
        self._lines(elbows, FAINT)
        self._lines(bars, CONTRAST, 3)

    def _lines(self, lines: Sequence[Sequence[float]], colour: str, width: int = 1) -> None:
        """Each is (x, y, x, y)."""
        x, y = ([place for line in lines for place in line[axis::2]] for axis in (0, 1))
        self.addItem(pg.PlotCurveItem(x, y, connect="pairs", pen=pg.mkPen(colour, width=width)))

    def _text(self, text: str, x: float, y: float, anchor: float, colour: str) -> None:
        item = pg.TextItem(text, colour, anchor=(anchor, 0.5))
        item.setPos(x, y)
        self.addItem(item)
