"""How a run misses a continuous target, and the row behind each point."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtWidgets import QCheckBox, QGridLayout

from workbench.engine.data.summaries import MOST_POINTS
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted
from workbench.engine.evaluation.residuals import (
    Points,
    drawn_entries,
    predicted_points,
    residual_points,
)
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.subgroups import subgroup_columns
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.progress import Progress
from workbench.figures.residuals import DiagonalPlot, ResidualPlot
from workbench.gui.runs.page import Analysis, EntrantPage, Page, stretch_columns
from workbench.gui.runs.rows import RowsDialog
from workbench.gui.widgets.cards import Card, TableCard, yielding
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.messages import label, tooltip
from workbench.report import document
from workbench.report.phrases import in_a_sentence
from workbench.report.views.errors import (
    coverage,
    format_of_values,
    largest_errors_table,
    points_remark,
)

_PREDICTION = "The prediction"
_PLOT_HEIGHT, _LIST_HEIGHT = 200, 190
_NO_INTERVALS = "This model has no prediction intervals here. The run's main model has them."


class _Found(NamedTuple):
    predicted: Points
    residuals: Points
    coverage: document.Table | None
    largest: document.Table


class ErrorsPage(EntrantPage[RunResult, _Found]):
    title, task = "Errors", Task.REGRESSION

    def build(self, grid: QGridLayout) -> None:
        self._plan: object = None
        self.predicted, self.residuals = yielding(DiagonalPlot()), yielding(ResidualPlot())
        for plot in (self.predicted, self.residuals):
            plot.setMinimumHeight(_PLOT_HEIGHT)
            plot.clicked.connect(self._open_rows)
        self.intervals = QCheckBox("90% intervals")
        self.intervals.setToolTip(tooltip("Draws each prediction's interval as a line."))
        self.intervals.toggled.connect(self._draw_predicted)
        self.against = NameChoice("Residuals against")
        self.against.setToolTip(
            tooltip("A slope or a bend shows something that the model has missed.")
        )
        self.against.activated.connect(self.redraw)
        left = Card("Predicted against observed", (self.predicted, 1), flat=True)
        right = Card("Residuals against", (self.residuals, 1), flat=True)
        left.header.addWidget(self.intervals)
        right.header.addWidget(self.against, 1)
        left.header.addStrut(self.against.sizeHint().height())
        self.remark = label(look="muted", wrap=True)
        self.coverage, self.largest = TableCard(whole=True), TableCard()
        self.coverage.body.addStretch(100)
        self.largest.table.setMinimumHeight(_LIST_HEIGHT)
        self.largest.table.opened.connect(self._open_line)
        self.largest.table.cellClicked.connect(
            lambda row: self._open_line(self.largest.table.key_at(row))
        )
        grid.addWidget(left, 0, 0)
        grid.addWidget(right, 0, 1)
        grid.addWidget(self.remark, 1, 0, 1, 2)
        grid.addWidget(self.largest, 2, 0)
        grid.addWidget(self.coverage, 2, 1)
        grid.setRowStretch(0, 1)
        stretch_columns(grid, 1, 1)

    def analysis(self) -> Analysis[RunResult, _Found]:
        assert self.result
        if self.result.plan is not self._plan:
            self._plan, names = self.result.plan, subgroup_columns(self.result)
            earlier = self.against.currentText()
            self.against.offer([_PREDICTION, *names], earlier if earlier in names else _PREDICTION)
        column = self.against.currentText() if self.against.currentIndex() else None
        return partial(_measure, self.entrant, column)

    def draw(self, found: _Found) -> None:
        self._found = found
        allow(self.intervals, found.coverage, _NO_INTERVALS)
        self._draw_predicted()
        self.residuals.show_points(found.residuals)
        self.largest.show_table(found.largest, "Click a line to see its row.")
        self.coverage.setVisible(bool(found.coverage))
        if found.coverage:
            self.coverage.show_table(found.coverage.only(0, 1, 2, 3))

    def _draw_predicted(self) -> None:
        assert self.result
        points = self._found.predicted
        points = points if self.intervals.isChecked() else points._replace(bounds=None)
        self.predicted.show_points(points)
        remark = "A point on the dashed line is predicted exactly. Click a point to see its row."
        if points.bounds is not None:
            remark += " An orange one lies outside its interval."
        if missing := len(points.rows) - len(self._found.residuals.rows):
            remark += f" The residuals leave out {counted(missing, 'row')} with a missing value."
        self.remark.setText(remark + points_remark(self.result, len(points.rows)))

    def _open_line(self, row: int) -> None:
        self._open_rows(np.array([row]))

    def _open_rows(self, rows: Ints) -> None:
        if self.result:
            open_rows(self, self.entrant, rows)


def open_rows(page: Page[Any, Any], model: Entrant, rows: Ints) -> None:
    """Shows these rows of the table of the test rows, with what that model predicted."""
    result = page.result
    assert result
    remark = (
        f"What {in_a_sentence(model.title)} predicted in the test, and then the table's columns."
    )
    page.work.start(
        lambda _: _tested_rows(result, model, rows),
        lambda table: RowsDialog(page, page.jobs, table, remark).open(),
        title="Finding the rows",
    )


def _measure(model: Entrant, column: str | None, result: RunResult, progress: Progress) -> _Found:
    plan = result.plan
    entries = drawn_entries(plan, model.predictions, MOST_POINTS)
    drawn = plan.problem.target, model.predictions.take(entries), plan.table_rows[entries]
    residuals = residual_points(*drawn, None if column is None else plan.source.column(column))
    progress.check()
    largest = largest_errors_table(result, model)
    return _Found(predicted_points(*drawn), residuals, coverage(result, model), largest)


def _tested_rows(result: RunResult, model: Entrant, rows: Ints) -> Table:
    """Each row once for each time that it was tested, after its number and its prediction."""
    plan, form = result.plan, format_of_values(model.predictions).replace(",", "")
    entries = np.flatnonzero(np.isin(plan.table_rows, rows))
    entries = entries[np.argsort(plan.table_rows[entries], kind="stable")]
    own, places = model.predictions.take(entries), plan.table_rows[entries]
    amounts = {"Predicted": own.predicted, "Residual": own.residuals}
    if own.bounds is not None:
        amounts |= {"Lower": own.bounds[:, 0], "Upper": own.bounds[:, 1]}
    numbers: dict[str, Any] = {"Row": places + 1.0}
    if len(plan.repeats) > 1:
        numbers["Repeat"] = (
            np.searchsorted([one.stop for one in plan.repeats], entries, "right") + 1.0
        )
    numbers["Observed"] = own.observed
    for name, values in amounts.items():
        numbers[name] = np.array([float(format(value, form)) for value in values])
    table = plan.source.take(places)
    columns = (
        *(Column(name, Kind.NUMERIC, values) for name, values in numbers.items()),
        *table.columns,
    )
    title = f"{len(rows):,} rows at this point" if rows[1:].size else f"Row {rows[0] + 1:,}"
    return replace(table, name=title, columns=columns)
