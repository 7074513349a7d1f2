"""Which classes a run finds, which it mixes up, and the rows behind each count."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.figures.confusion import MOST_CELLS, ConfusionMatrix, classes_met
from workbench.gui.runs.page import EntrantPage, stretch_columns
from workbench.gui.runs.rows import RowsDialog
from workbench.gui.widgets.cards import Card, TableCard, yielding
from workbench.gui.widgets.layouts import fill
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report import document
from workbench.report.views.classes import classes, mistakes_table, repeats_sentence

_REMARK = "The probability is that of the predicted class."


class _Found(NamedTuple):
    met: Ints
    """The classes that have a row and a column in `counts`."""
    counts: Floats
    scores: document.Table
    mistakes: document.Table


class ClassesPage(EntrantPage[RunResult, _Found]):
    title, task = "Classes", Task.CLASSIFICATION

    def build(self, grid: QGridLayout) -> None:
        self.matrix, self._how = yielding(ConfusionMatrix()), label(look="muted", wrap=True)
        self.matrix.clicked.connect(lambda *cell: self._open_rows(self._met[[*cell]].tolist()))
        confusion = Card("Confusion matrix", flat=True)
        confusion.header.addWidget(label("True class down, predicted class across", "muted"))
        fill(confusion.body, (self.matrix, 100), self._how, None)
        self.scores, self.mistakes = TableCard(), ResultTable()
        for table in (self.scores.table, self.mistakes):
            table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.mistakes.setMinimumHeight(130)
        self.mistakes.opened.connect(self._open_rows)
        self.mistakes.cellClicked.connect(lambda row: self._open_rows(self.mistakes.key_at(row)))
        grid.addWidget(confusion, 0, 0, 2, 1)
        grid.addWidget(self.scores, 0, 1)
        grid.addWidget(self.mistakes, 1, 1)
        grid.setRowStretch(1, 1)
        stretch_columns(grid, 5, 4)

    def analyse_entrant(self, result: RunResult, entrant: Entrant, progress: Progress) -> _Found:
        met, counts = classes_met(entrant.predictions.confusion)
        return _Found(met, counts, classes(result, entrant), mistakes_table(result, entrant))

    def draw(self, found: _Found) -> None:
        assert self.result
        self._met, labels = found.met, self.result.plan.problem.target.labels
        self.matrix.setMaximumHeight(30 + 110 * len(found.met))
        self.matrix.show_counts([labels[place] for place in found.met], found.counts)
        how = "Click a cell to see its rows."
        if np.count_nonzero(found.counts) > MOST_CELLS:
            how += f" The {MOST_CELLS:,} strongest are drawn."
        self._how.setText(how + repeats_sentence(self.result))
        self.scores.show_table(found.scores)
        self.mistakes.show_table(found.mistakes)

    def _open_rows(self, cell: Sequence[int]) -> None:
        """Opens the rows of a true class that were predicted as another."""
        if result := self.result:
            entrant = self.entrant
            self.work.start(
                lambda _: _rows_of_cell(result, entrant, *cell),
                lambda rows: RowsDialog(self, self.jobs, rows, _REMARK).open(),
                title="Finding the rows",
            )


def _rows_of_cell(result: RunResult, entrant: Entrant, true: int, called: int) -> Table:
    """Each row once, after its number and the mean probability of the class that it was given."""
    own = entrant.predictions
    entries = (own.classes == true) & (own.predicted == called)
    rows, places, times = np.unique(result.plan.table_rows[entries], False, True, True)
    sure = np.bincount(places, own.probabilities[entries, called]) / times
    table, labels = result.plan.source.take(rows), result.plan.problem.target.labels
    columns = (
        Column("Row", Kind.NUMERIC, rows + 1.0),
        Column("Probability", Kind.NUMERIC, sure.round(3)),
        *table.columns,
    )
    has, given = listed([labels[true]]), listed([labels[called]])
    name = f"{counted(len(rows), 'row')} of {has}, predicted as {given}"
    return replace(table, name=name, columns=columns)
