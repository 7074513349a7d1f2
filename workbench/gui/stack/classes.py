"""Which classes the stack finds, which it mixes up, and the rows behind each count."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.metrics import METRICS, by_class
from workbench.engine.runtime.arrays import Ints
from workbench.engine.stacking.result import StackResult
from workbench.figures.confusion import MOST_CELLS, ConfusionMatrix, classes_met, count_text
from workbench.figures.style import MUTED
from workbench.gui.background.jobs import JobRunner
from workbench.gui.stack.page import Page, named
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import Cell, ResultTable

_MOST_MISTAKES = 50
_SCORES = {
    "Class": "",
    "Precision": "Of the rows given this class, the share that have it.",
    "Recall": "Of the rows that have this class, the share found.",
    "F1": "Precision and recall in one: high only if both are.",
    "Rows": "",
}


class ClassesPage(Page):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Finding the rows")
        self._jobs = jobs
        self._shown: Ints = np.empty(0, np.int64)
        self._mistakes: list[tuple[int, int]] = []
        self.matrix = ConfusionMatrix()
        self.matrix.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.matrix.clicked.connect(self._open_rows)
        self._how = label(look="muted", wrap=True)
        confusion = Card("Confusion matrix", flat=True)
        confusion.header.addWidget(label("True class down, predicted class across", "muted"))
        confusion.body.addWidget(self.matrix, 100)
        confusion.body.addWidget(self._how)
        confusion.body.addStretch(1)
        self.scores = ResultTable(tuple(_SCORES))
        self.scores.set_headers(tuple(_SCORES), tuple(_SCORES.values()))
        self.mistakes = ResultTable(("Commonest mistakes", "Rows"))
        for table in (self.scores, self.mistakes):
            table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.mistakes.setMinimumHeight(150)
        for opening in (self.mistakes.clicked, self.mistakes.activated):
            opening.connect(lambda index: self._open_rows(*self._mistakes[index.row()]))
        self.grid.addWidget(confusion, 0, 0)
        tables = QVBoxLayout()
        tables.setSpacing(16)
        tables.addWidget(self.scores)
        tables.addWidget(self.mistakes, 1)
        self.grid.addLayout(tables, 0, 1)
        self.grid.setColumnStretch(0, 4)
        self.grid.setColumnStretch(1, 3)

    def draw(self, result: StackResult) -> None:
        self._shown, counts = classes_met(result.stack.confusion)
        names = [result.plan.problem.target.labels[place] for place in self._shown]
        self.matrix.setMaximumHeight(30 + 110 * len(names))
        self.matrix.show_counts(names, counts)
        repeats = len(result.plan.splits) // result.plan.folds if result.plan.folds else 1
        summed = f" Counts add up all {repeats} repeats." if repeats > 1 else ""
        cut = f" The {MOST_CELLS:,} strongest are drawn." * bool(
            np.count_nonzero(counts) > MOST_CELLS
        )
        self._how.setText(f"Click a cell to see its rows.{cut}{summed}")
        share = METRICS["accuracy"].text
        self.scores.show_rows(
            [
                [named(name), *(Cell(share(s)) for s in shares), Cell(count_text(n), colour=MUTED)]
                for name, *shares, n in zip(names, *by_class(counts), strict=True)
            ]
        )
        np.fill_diagonal(counts, 0)
        cells = np.flatnonzero(counts)
        commonest = cells[np.argsort(-counts.flat[cells], kind="stable")[:_MOST_MISTAKES]]
        self._mistakes = [divmod(cell, len(names)) for cell in commonest.tolist()]
        self.mistakes.show_rows(
            [
                [named(f"{names[a]} taken for {names[b]}"), Cell(count_text(counts[a, b]))]
                for a, b in self._mistakes
            ]
        )

    def _open_rows(self, row: int, column: int) -> None:
        result, (true, called) = self.result, self._shown[[row, column]].tolist()
        if result:
            self.work.start(
                lambda _: _rows_of_cell(result, true, called),
                lambda rows: RowsDialog(self, self._jobs, rows).open(),
            )


def _rows_of_cell(result: StackResult, true: int, called: int) -> Table:
    """Each row once, after its number and the stack's mean probability of the class it gave."""
    entries = (result.stack.classes == true) & (result.stack.predicted == called)
    rows, places, times = np.unique(result.plan.table_rows[entries], False, True, True)
    sure = np.bincount(places, result.stack.probabilities[entries, called]) / times
    table, labels = result.plan.source.take(rows), result.plan.problem.target.labels
    columns = (
        Column("Row", Kind.NUMERIC, rows + 1.0),
        Column("Probability", Kind.NUMERIC, sure.round(3)),
        *table.columns,
    )
    has, given = listed([labels[true]]), listed([labels[called]])
    name = f"{counted(len(rows), 'row')} of {has}, predicted as {given}"
    return replace(table, name=name, columns=columns)


class RowsDialog(Dialog):
    def __init__(self, parent: QWidget, jobs: JobRunner, rows: Table) -> None:
        super().__init__(parent, "Rows")
        self.title = label(rows.name, "lead", wrap=True)
        self.rows = Grid(jobs)
        self.rows.show_table(rows)
        self.rows.view.verticalHeader().hide()
        self.finished.connect(lambda: self.rows.show_table(None))  # Ends a sort that is under way.
        buttons = self.button_box(Button.Close)
        column = QVBoxLayout(self)
        column.addWidget(self.title)
        column.addWidget(label("Probability is the stack's, for the predicted class.", "muted"))
        column.addWidget(self.rows.view)
        column.addWidget(buttons)
        self.resize(900, 520)
