"""How differently the members err: pair by pair, and as a whole."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from workbench.engine.evaluation.diversity import MEASURES, Diversity, Measure
from workbench.engine.runtime.arrays import Floats
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.standings import kappa_errors
from workbench.figures.confusion import count_text
from workbench.figures.heat_map import HeatMap, measure_text
from workbench.figures.kappa_error import KappaErrorPlot
from workbench.figures.style import INK, MUTED
from workbench.gui.background.jobs import JobRunner
from workbench.gui.stack.page import Page
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import Cell, ResultTable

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
        # Its wish for height would squeeze out the table below.
        self.heat_map.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.meaning = label(look="muted", wrap=True)
        self.header.addWidget(self.measure)
        self.body.addWidget(self.heat_map, 1)
        self.body.addWidget(self.meaning)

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
        headers = ("Diversity of the ensemble", "Value", "On 0 to 1", "Diverse when")
        if explained:
            self.table = ResultTable((*headers, "Meaning"), wide=4, prose=4, row_height=21)
        else:
            self.table = ResultTable(headers, row_height=21)
        self.reason = label(look="muted", wrap=True)
        self.body.addWidget(self.table)
        self.body.addWidget(self.reason)

    def show_diversity(self, diversity: Diversity | None) -> None:
        columns = self.table.columnCount()
        self.table.show_rows([_row(measure, diversity)[:columns] for measure in MEASURES.values()])
        undefined = diversity is not None and any(map(math.isnan, diversity.values.values()))
        self.reason.setVisible(undefined)
        if diversity and undefined:
            self.reason.setText(f"Undefined: {diversity.why_undefined()}")


class DiversityPage(Page):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs)
        self._names: Sequence[str] = ()
        self.plot = KappaErrorPlot()
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot.clicked.connect(self.select_pair)
        cloud = Card("Kappa-error plot", flat=True)
        cloud.header.addWidget(label("One dot a pair. The lower left is best.", "muted"))
        cloud.body.addWidget(self.plot, 1)
        pair = Card("One pair", flat=True)
        self.first, self.second = DropDown("First member"), DropDown("Second member")
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self._show_pair)
            pair.header.addWidget(box)
        self.counts = ResultTable(("", "", ""), row_height=28)
        self.counts.setAccessibleName("Rows that the pair gets right and wrong")
        self.counts.setFixedHeight(90)
        self.pair_measures = label(look="muted", wrap=True)
        pair.body.addWidget(self.counts)
        pair.body.addWidget(self.pair_measures)
        pair.body.addStretch()
        pair.body.addWidget(label(_WEAKLY, wrap=True))
        self.measures = MeasuresCard(explained=True)
        self.grid.addWidget(cloud, 0, 0)
        self.grid.addWidget(pair, 0, 1)
        self.grid.addWidget(self.measures, 1, 0, 1, 2)
        self.grid.setRowStretch(0, 1)
        self.grid.setColumnStretch(0, 4)
        self.grid.setColumnStretch(1, 3)

    def draw(self, result: StackResult) -> None:
        self.measures.show_diversity(result.members.diversity)
        self._names = [score.learner.label for score in result.members.scores]
        self.first.fill(enumerate(self._names))
        self.second.fill(enumerate(self._names), 1)
        self._cloud: tuple[Floats, Floats] | None = None
        self.plot.dots.clear()
        self._show_pair()
        self.work.start(lambda _: kappa_errors(result), self._take_cloud)

    def select_pair(self, first: int, second: int) -> None:
        self.first.setCurrentIndex(first)
        self.second.setCurrentIndex(second)

    def _take_cloud(self, cloud: tuple[Floats, Floats]) -> None:
        self._cloud = cloud
        self._show_pair()

    def _show_pair(self) -> None:
        assert self.result
        diversity = self.result.members.diversity
        pair = a, b = self.first.currentIndex(), self.second.currentIndex()
        sides = ((1, "right"), (0, "wrong"))
        self.counts.set_headers(("Test rows", *(f"{self._names[b]} {word}" for _, word in sides)))
        self.counts.show_rows(
            [
                [Cell(f"{self._names[a]} {word}", colour=MUTED)]
                + [Cell(count_text(diversity.counts[side, other, a, b])) for other, _ in sides]
                for side, word in sides
            ]
        )
        values = [
            f"{MEASURES[k].symbol} {measure_text(v[pair], 3)}" for k, v in diversity.pairs.items()
        ]
        self.pair_measures.setText(diversity.why_undefined(pair) if a == b else ",  ".join(values))
        if self._cloud:
            self.plot.show_pairs(self._names, *self._cloud, pair)


def _row(measure: Measure, diversity: Diversity | None) -> list[Cell]:
    figures = [Cell(), Cell()]
    if diversity:
        value = diversity.values[measure.key]
        tip, colour = (diversity.why_undefined(), MUTED) if math.isnan(value) else ("", INK)
        scales = (value, measure.standardised(value))
        figures = [Cell(measure_text(figure, 3), tip, colour) for figure in scales]
    return [
        Cell(f"{measure.title} ({measure.symbol})", measure.meaning),
        *figures,
        Cell("high" if measure.rises_with_diversity else "low", colour=MUTED),
        Cell(measure.meaning, measure.meaning, MUTED),
    ]
