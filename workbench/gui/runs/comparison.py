"""Two finished runs, side by side."""

from PySide6.QtWidgets import QWidget

from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.layouts import side_by_side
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
        verdicts = side_by_side()
        for run in runs:
            words = (
                label(run.name, "heading", wrap=True),
                label(run.result.verdict, "muted", wrap=True),
            )
            verdicts.addWidget(Card("", *words, None), 1)
        self.lay_out(verdicts, (Card("", self.table), 1), self.button_box(Button.Close))
        self.resize(860, min(280 + self.table.sizeHint().height(), 600))
