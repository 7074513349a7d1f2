"""How differently the members err: pair by pair, and as a whole."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QGridLayout

from workbench.engine.evaluation.diversity import MEASURES, Diversity, kappa_errors
from workbench.engine.runtime.arrays import Floats
from workbench.engine.stacking.result import StackResult
from workbench.figures.heat_map import HeatMap
from workbench.figures.kappa_error import KappaErrorPlot
from workbench.gui.runs.page import Analysis, Page, stretch_columns
from workbench.gui.widgets.cards import Card, yielding
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.layouts import fill
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import number
from workbench.report.views.diversity import (
    measures_table,
    member_labels,
    pair_table,
    why_undefined,
)

_WEAKLY = (
    "Diversity predicts the gain from stacking only weakly, as Lanes et al. found. "
    "To see whether a member helps, use What if."
)


class PairsCard(Card):
    def __init__(self) -> None:
        super().__init__("Diversity of each pair", flat=True)
        self._names: Sequence[str] = ()
        self._diversity: Diversity | None = None
        self.measure = DropDown("Measure", 10)
        self.measure.fill((key, one.title) for key, one in MEASURES.items() if one.pairwise)
        self.measure.currentIndexChanged.connect(self._draw)
        self.heat_map = HeatMap()
        self.meaning = label(look="muted", wrap=True)
        self.header.addWidget(self.measure)
        fill(self.body, (self.heat_map, 1), self.meaning)

    def show_diversity(self, names: Sequence[str], diversity: Diversity | None) -> None:
        self._names, self._diversity = names, diversity
        self._draw()

    def _draw(self) -> None:
        measure, diversity = MEASURES[self.measure.currentData()], self._diversity
        self.heat_map.show_pairs(self._names, diversity, measure)
        meaning = f"{measure.meaning} Bluer is more diverse. Click a pair for its counts."
        if diversity and len(self._names) == 1:
            meaning = diversity.why_undefined()
        elif diversity:
            undefined = np.argwhere(np.isnan(np.triu(diversity.pairs[measure.key], 1)))
            if len(undefined):
                meaning += f" Undefined: {diversity.why_undefined(tuple(undefined[0]))}"
        self.meaning.setText(meaning)


class MeasuresCard(Card):
    def __init__(self, *, explained: bool = False) -> None:
        super().__init__(flat=True)
        self._explained = explained
        self.table = ResultTable(wide=4 if explained else 0, row_height=21)
        self.reason = label(look="muted", wrap=True)
        fill(self.body, self.table, self.reason)

    def show_diversity(self, diversity: Diversity | None) -> None:
        table, reason = measures_table(diversity), why_undefined(diversity)
        self.table.show_table(table.explained() if self._explained else table)
        room_for_reason = 3 * self.fontMetrics().lineSpacing() if reason else 0
        self.setMaximumHeight(self.table.sizeHint().height() + room_for_reason)
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))


class DiversityPage(Page[StackResult, tuple[Floats, Floats]]):
    title = "Diversity"

    def build(self, grid: QGridLayout) -> None:
        self.plot = yielding(KappaErrorPlot())
        self.plot.clicked.connect(self.select_pair)
        plot = Card("Kappa-error plot", flat=True)
        plot.header.addWidget(label("Each dot is a pair. The lower left is best.", "muted"))
        plot.body.addWidget(self.plot, 1)
        pair = Card("One pair", flat=True)
        self.first, self.second = DropDown("First member"), DropDown("Second member")
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self._show_pair)
            pair.header.addWidget(box)
        self.counts = ResultTable(whole=True)
        self.pair_measures = label(look="muted", wrap=True)
        fill(pair.body, self.counts, self.pair_measures, None, label(_WEAKLY, wrap=True))
        self.measures = MeasuresCard(explained=True)
        grid.addWidget(plot, 0, 0)
        grid.addWidget(pair, 0, 1)
        grid.addWidget(self.measures, 1, 0, 1, 2)
        grid.setRowStretch(0, 1)
        stretch_columns(grid, 4, 3)

    def analysis(self) -> Analysis[StackResult, tuple[Floats, Floats]]:
        assert self.result
        self._kappa_errors: tuple[Floats, Floats] | None = None
        self.first.fill(enumerate(member_labels(self.result)))
        self.second.fill(enumerate(member_labels(self.result)), 1)
        return lambda result, _: kappa_errors([one.predictions for one in result.members.scores])

    def draw(self, found: tuple[Floats, Floats]) -> None:
        assert self.result
        self._kappa_errors = found
        self.measures.show_diversity(self.result.members.diversity)
        self._show_pair()

    def select_pair(self, first: int, second: int) -> None:
        self.first.setCurrentIndex(first)
        self.second.setCurrentIndex(second)

    def _show_pair(self) -> None:
        if not (self.result and self._kappa_errors):
            return
        diversity = self.result.members.diversity
        pair = a, b = self.first.currentIndex(), self.second.currentIndex()
        self.counts.show_table(pair_table(self.result, a, b))
        values = [
            f"{MEASURES[k].symbol} {number(v[pair], 'z.3f')}" for k, v in diversity.pairs.items()
        ]
        self.pair_measures.setText(diversity.why_undefined(pair) if a == b else ",  ".join(values))
        self.plot.show_pairs(member_labels(self.result), *self._kappa_errors, pair)
