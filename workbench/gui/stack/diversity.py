"""How differently the members err: pair by pair, and as a whole."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QComboBox, QSizePolicy

from workbench.engine.diversity import MEASURES, Diversity, Measure
from workbench.figures.heat_map import HeatMap, measure_text
from workbench.figures.style import INK, MUTED
from workbench.gui.cards import Card
from workbench.gui.messages import label
from workbench.gui.tables import Cell, ResultTable


class PairsCard(Card):
    def __init__(self) -> None:
        super().__init__("Diversity of each pair")
        self._names: Sequence[str] = ()
        self._diversity: Diversity | None = None
        self.measure = QComboBox()
        self.measure.setAccessibleName("Measure")
        for measure in MEASURES.values():
            if measure.pairwise:
                self.measure.addItem(measure.title, measure.key)
        self.measure.currentIndexChanged.connect(self._draw)
        self.heat_map = HeatMap()
        # Its wish for height would squeeze out the table below.
        self.heat_map.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.meaning = label(look="muted", wrap=True)
        self.header.addWidget(label("Darker is more diverse ", "muted"))
        self.header.addWidget(self.measure)
        self.body.addWidget(self.heat_map, 1)
        self.body.addWidget(self.meaning)

    def show_diversity(self, names: Sequence[str], diversity: Diversity | None) -> None:
        self._names, self._diversity = names, diversity
        self._draw()

    def _draw(self) -> None:
        measure, diversity = MEASURES[self.measure.currentData()], self._diversity
        self.heat_map.show_pairs(self._names, diversity, measure)
        meaning = measure.meaning
        if diversity and len(self._names) == 1:
            meaning = diversity.why_undefined()
        elif diversity:
            undefined = np.argwhere(np.isnan(np.triu(diversity.pairs[measure.key], 1)))
            if len(undefined):
                meaning += f" Undefined: {diversity.why_undefined(tuple(undefined[0]))}"
        self.meaning.setText(meaning)


class MeasuresCard(Card):
    def __init__(self) -> None:
        super().__init__()
        headers = ("Diversity of the ensemble", "Value", "On 0 to 1", "Diverse when")
        self.table = ResultTable(headers, row_height=21)
        self.reason = label(look="muted", wrap=True)
        self.body.addWidget(self.table)
        self.body.addWidget(self.reason)

    def show_diversity(self, diversity: Diversity | None) -> None:
        self.table.show_rows([_row(measure, diversity) for measure in MEASURES.values()])
        undefined = diversity is not None and any(map(math.isnan, diversity.values.values()))
        self.reason.setVisible(undefined)
        if diversity and undefined:
            self.reason.setText(f"Undefined: {diversity.why_undefined()}")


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
    ]
