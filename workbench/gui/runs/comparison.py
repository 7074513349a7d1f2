"""Two finished runs, side by side."""

from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QVBoxLayout,
)

from workbench.engine.evaluation.history import setting_texts
from workbench.figures.style import MUTED
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import Cell, ResultTable
from workbench.report.runs import Run


class Comparison(Dialog):
    def __init__(self, parent: Card, runs: list[Run], figures: list[dict[str, str]]) -> None:
        super().__init__(parent, "Compare two runs")
        differing = [row for row in _paired(*map(setting_texts, runs)) if row[1] != row[2]]
        heading = "Settings that differ" if differing else "Their settings are the same"
        self.table = ResultTable(("Result", *(run.name for run in runs)))
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.show_rows([*_paired(*figures), [Cell(heading, strong=True)], *differing])
        verdicts = QHBoxLayout()
        for run in runs:
            card = Card()
            card.body.addWidget(label(run.name, "heading", wrap=True))
            card.body.addWidget(label(run.result.verdict, "muted", wrap=True))
            card.body.addStretch()
            verdicts.addWidget(card, 1)
        figures_card = Card()
        figures_card.body.addWidget(self.table)
        buttons = self.button_box(Button.Close)
        column = QVBoxLayout(self)
        column.addLayout(verdicts)
        column.addWidget(figures_card, 1)
        column.addWidget(buttons)
        self.resize(860, min(280 + self.table.sizeHint().height(), 660))


def _paired(first: dict[str, str], second: dict[str, str]) -> list[list[Cell]]:
    def cell(texts: dict[str, str], key: str) -> Cell:
        return Cell(texts[key], texts[key]) if key in texts else Cell("–", colour=MUTED)

    return [[Cell(key, key), cell(first, key), cell(second, key)] for key in first | second]
