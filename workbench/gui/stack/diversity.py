"""How differently the members err: pair by pair, and as a whole."""

from collections.abc import Sequence
from weakref import ref

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.diversity import MEASURES, MEASURES_FOR, Diversity
from workbench.engine.runtime.arrays import Floats
from workbench.engine.stacking.result import StackResult
from workbench.figures.heat_map import HeatMap
from workbench.figures.kappa_error import KappaErrorPlot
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

_PLOT_HEIGHT = 220
WEAKLY = (
    "Diversity predicts the gain from stacking only weakly, as Lanes et al. found. "
    "To see whether a member helps, use What if."
)


class PairsCard(Card):
    def __init__(self) -> None:
        super().__init__("Diversity of each pair", flat=True)
        self._names: Sequence[str] = ()
        self._diversity: Diversity | None = None
        self._task = Task.CLASSIFICATION
        self.measure = DropDown("Measure", 10)
        self.measure.currentIndexChanged.connect(self._draw)
        self.heat_map = HeatMap()
        self.meaning = label(look="muted", wrap=True)
        self.header.addWidget(self.measure)
        fill(self.body, (self.heat_map, 1), self.meaning)

    def show_diversity(self, task: Task, names: Sequence[str], diversity: Diversity | None) -> None:
        self._task, self._names, self._diversity = task, names, diversity
        offered = [(key, one.title) for key, one in MEASURES_FOR[task].items() if one.pairwise]
        self.measure.fill(offered, self.measure.currentData())
        self.measure.setVisible(len(offered) > 1)
        self.title.setText(f"{'Diversity' if offered[1:] else offered[0][1]} of each pair")
        self._draw()

    def _draw(self) -> None:
        measure, diversity = MEASURES_FOR[self._task][self.measure.currentData()], self._diversity
        self.heat_map.show_pairs(self._names, diversity, measure)
        meaning = f"{measure.meaning} Bluer is more diverse. Click a pair for details."
        if diversity:
            undefined = np.argwhere(np.isnan(np.triu(diversity.pairs[measure.key], 1)))
            if len(undefined):
                meaning += f" Undefined: {diversity.why_undefined(tuple(undefined[0]))}"
        self.meaning.setText(meaning)


class MeasuresCard(Card):
    def __init__(self) -> None:
        super().__init__(flat=True)
        self.table = ResultTable(row_height=21, whole=True)
        self.reason = label(look="muted", wrap=True)
        fill(self.body, self.table, self.reason)

    def show_diversity(self, task: Task, diversity: Diversity | None) -> None:
        reason = why_undefined(diversity)
        self.table.show_table(measures_table(task, diversity))
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))


class KappaErrorCard(Card):
    def __init__(self) -> None:
        super().__init__("Kappa-error plot", flat=True)
        self.plot = yielding(KappaErrorPlot())
        self.plot.setMinimumHeight(_PLOT_HEIGHT)
        about = label("Each dot is a pair. The lower left is best.", "muted", wrap=True)
        fill(self.body, (self.plot, 1), about)


class PairCard(Card):
    """The counts and measures of one pair, which it marks on the plot."""

    def __init__(self, plot: KappaErrorPlot) -> None:
        super().__init__("One pair", flat=True)
        self._plot = plot
        plot.clicked.connect(self.select)
        self.first, self.second = DropDown("First member"), DropDown("Second member")
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self._draw)
            self.header.addWidget(box)
        self.counts = ResultTable(whole=True)
        self.measures = label(look="muted", wrap=True)
        fill(self.body, self.counts, self.measures, None)

    def show_pairs(self, result: StackResult, kappa_errors: tuple[Floats, Floats]) -> None:
        self._result, self._kappa_errors = ref(result), kappa_errors
        self.first.fill(enumerate(member_labels(result)))
        self.second.fill(enumerate(member_labels(result)), 1)
        self._draw()

    def select(self, first: int, second: int) -> None:
        self.first.setCurrentIndex(first)
        self.second.setCurrentIndex(second)

    def _draw(self) -> None:
        if not (result := self._result()):
            return
        diversity = result.members.diversity
        pair = a, b = self.first.currentIndex(), self.second.currentIndex()
        self.counts.show_table(pair_table(result, a, b))
        values = [
            f"{MEASURES[k].symbol} {number(v[pair], 'z.3f')}" for k, v in diversity.pairs.items()
        ]
        self.measures.setText(diversity.why_undefined(pair) if a == b else ",  ".join(values))
        self._plot.show_pairs(member_labels(result), *self._kappa_errors, pair)
