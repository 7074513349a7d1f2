"""Two finished runs, side by side."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Cell, Table
from workbench.report.views.runs import Run, aligned, differing_settings


class Comparison(Dialog):
    def __init__(self, parent: QWidget, runs: list[Run], figures: list[dict[str, Cell]]) -> None:
        super().__init__(parent, "Compare two runs")
        settings, rows = differing_settings(runs), aligned(figures)
        heading = "Settings that differ" if settings.rows else "Their settings are the same"
        header, every = ("Result", *settings.header[1:]), [*rows, (heading,), *settings.rows]
        self.table = ResultTable()
        self.table.show_table(Table("Two runs", header, every, strong=len(rows)))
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
        self.lay_out(verdicts, (figures_card, 1), buttons)
        self.resize(860, min(280 + self.table.sizeHint().height(), 600))
