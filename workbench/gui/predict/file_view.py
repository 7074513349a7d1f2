"""Predicts a file, again whenever the model, the file or the matching of columns changes."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QStackedWidget, QStyledItemDelegate, QStyleOptionViewItem

from workbench.engine.data.matching import MissingColumns
from workbench.engine.data.reading import FILE_FILTER, ReadError
from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted, listed, shortened
from workbench.engine.data.writing import write_table
from workbench.engine.predicting.predict import Predicted
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.arrays import Ints
from workbench.figures.style import ACCENT, on_screen
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.importing.importer import Importer
from workbench.gui.predict.matching import MatchDialog
from workbench.gui.predict.output import Output, output_of
from workbench.gui.predict.scores import ScoresCard
from workbench.gui.predict.why import WhyView
from workbench.gui.runs.page import stretch_columns
from workbench.gui.runs.verdict import VerdictPage
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.cards import Card, drop_zone
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.file_dialogs import TABLE_FORMATS, ask_where_to_save, ask_which_to_open
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.items import Index
from workbench.gui.widgets.layouts import fill, side_by_side, stacked
from workbench.gui.widgets.messages import Notice, label, tooltip
from workbench.gui.widgets.reflow import Reflow
from workbench.gui.widgets.theme import GAP, MARGIN

_MOST_NOTES = 4
_WHY_WIDTH = 420
_NOTHING = "Nothing is predicted yet."
_KINDS = "CSV, Excel or ARFF, with the model's columns in any order. Others are carried along."
_SCORED = "If the column to predict is there too, the predictions are scored."
_UNSCORED = "No true {} are given, so nothing is scored."
_INTERVALS = "Each row's 90% prediction interval runs from 'lower' to 'upper'."


class _Highlighter(QStyledItemDelegate):
    column: int | None = None

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column() == self.column:
            option.font.setWeight(QFont.Weight.DemiBold)
            option.palette.setColor(QPalette.ColorRole.Text, on_screen(ACCENT))


class FileView(QStackedWidget):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.output: Output | None = None
        self._jobs, self._predicting = jobs, Latest(jobs, "Predicting")
        self._model: TrainedModel | None = None
        self._table: Table | None = None
        self._mapping: dict[str, str] = {}
        self.importer = Importer(jobs, self, new_rows=True)
        self.importer.opened.connect(self._take_table)

        self.choose_button = push_button("Choose a file…", self.choose_file, "primary")
        self.other_button = push_button("Another file…", self.choose_file, "link")
        self.options_button = push_button(
            "Import options…", self.importer.reopen_with_options, "link"
        )
        self.match_button = push_button("Match columns…", self._match, "link")
        self.fix_button = push_button("Match columns…", self._match)
        self.retry_button = push_button("Try again", self._predict)
        self.save_button = push_button("Save predictions…", self._save, "primary")
        self.problem, self.notes, self.reading, self.saved = (Notice() for _ in range(4))
        self.problem.row.addWidget(self.fix_button)
        self.grid, self.scores, self._rows = Grid(jobs), ScoresCard(), Card("Rows")
        self._highlighter = _Highlighter(self)
        self.grid.view.setItemDelegate(self._highlighter)
        self._rows.header.setSpacing(MARGIN + 4)
        fill(self._rows.header, self.match_button, self.options_button, self.other_button)
        self._why_hint = label("Click a row to see why it got its prediction.", "muted", wrap=True)
        fill(self._rows.body, self.reading, self.grid.view, self._why_hint)
        self.why = WhyView(jobs)
        self._why_card = Card("Why", self.why)
        self._why_card.setMinimumWidth(_WHY_WIDTH)
        self._why_card.hide()
        self.close_button = push_button("Close", self.grid.view.clearSelection, "link")
        self._why_card.header.addWidget(self.close_button)
        self.grid.view.selectionModel().selectionChanged.connect(self._explain_row)
        self.scores.plot.clicked.connect(self._select_row)
        self.why.explained.connect(lambda: QTimer.singleShot(0, self, self._reveal_why))
        notices = self.saved, self.problem, self.notes
        for notice in (*notices, self.reading):
            notice.setMinimumWidth(1)  # or a long name would widen the window
        self._views = Reflow()
        grid = self._views.grid
        grid.setSpacing(GAP)
        grid.addLayout(stacked(*notices), 0, 0, 1, 2)
        grid.addWidget(self._rows, 1, 0)
        grid.addLayout(side_by_side(self.scores, self._why_card), 1, 1)
        grid.setRowStretch(1, 1)
        stretch_columns(grid, 2, 1)
        self.verdict = VerdictPage(self._views, self.retry_button, self.save_button)
        self.headline, self.details = self.verdict.headline, self.verdict.details
        self.addWidget(
            drop_zone("Drop a file of new cases here", _KINDS, [self.choose_button], _SCORED)
        )
        self.addWidget(self.verdict)

    def choose_file(self) -> None:
        ask_which_to_open(self, "Choose a file to predict", FILE_FILTER, self.importer.open_file)

    def set_model(self, model: TrainedModel | None) -> None:
        if model is not self._model:
            self._model = model
            self.importer.training = model.schema.sources if model else ()
            self._predict()

    def _take_table(self, table: Table, path: Path | None) -> None:
        self._table = table
        self._rows.title.setText(shortened(path.name if path else table.name, 36))
        self.setCurrentIndex(1)
        self._predict()

    def _fitting_mapping(self, model: TrainedModel, table: Table) -> dict[str, str]:
        """Matches made by hand carry over to other files and models, where they are needed."""
        found = model.schema.match(table, {}) if self._mapping else {}
        spare = {column.name for column in set(table.columns) - set(found.values())}
        pairs = self._mapping.items()
        return {own: other for own, other in pairs if not found.get(own, True) and other in spare}

    def _predict(self) -> None:
        model, table, origin = self._model, self._table, self.importer.last
        self._predicting.stop()
        self._blank("Predicting…" if model else "Waiting for a model.")
        if model and table and origin:
            job = self._predicting.start(
                partial(output_of, model, table, origin, self._fitting_mapping(model, table)),
                self._show,
                lambda error: self.problem.say(str(error), "error"),
            )
            job.ended.connect(self._end)

    def _end(self) -> None:
        if not self.output:
            self.headline.setText(_NOTHING)
            self.retry_button.show()

    def _blank(self, headline: str) -> None:
        self.output = self._highlighter.column = None
        self.verdict.say(headline)
        allow(self.save_button, False, _NOTHING)
        for notice in (self.problem, self.notes, self.reading, self.saved):
            notice.clear()
        for part in (self.fix_button, self.retry_button, self.match_button):
            part.hide()
        self.grid.show_table(self._table)
        self._explain_row()

    def _show(self, output: Output) -> None:
        self.output, outcome = output, output.outcome
        self.grid.show_table(output.shown)
        if isinstance(outcome, Predicted):
            predicted = outcome.table.columns[len(output.read.columns)].name
            self._highlighter.column = [one.name for one in output.shown.columns].index(predicted)
        self.notes.say("\n".join(_first_of(output.notes)), "warning")
        self.notes.setToolTip(tooltip("\n".join(output.notes)))
        self.reading.say(" ".join(_first_of(output.read.notes)))
        self.reading.setToolTip(tooltip("\n".join(output.read.notes)))
        if not isinstance(outcome, Predicted):
            self.headline.setText(_NOTHING)
            self.problem.say(_problem_text(output), "error")
            self.fix_button.setVisible(output.unmatched)
            return
        headline, *details = outcome.sentences
        if not details:
            details = [_UNSCORED.format("classes" if outcome.labels else "values")]
            details += [] if outcome.labels else [_INTERVALS]
        self.verdict.say(headline, *details)
        self.match_button.setVisible(output.unmatched)
        allow(self.save_button, True, _NOTHING)
        if output.scores:
            self.scores.show_scores(output.scores)
        self._explain_row()

    def _select_row(self, rows: Ints) -> None:
        place = int(np.argmax(self.grid.model.table_rows() == rows[0]))
        self.grid.view.setCurrentIndex(self.grid.model.index(place, 0))

    def _explain_row(self) -> None:
        """The explanation of the selected row takes the place of the scores."""
        output, selected = self.output, self.grid.view.selectionModel().selectedIndexes()
        predicted = output.outcome if output and isinstance(output.outcome, Predicted) else None
        explaining = bool(predicted and selected)
        self.scores.setVisible(bool(output and output.scores) and not explaining)
        self._why_card.setVisible(explaining)
        self._why_hint.setVisible(bool(predicted) and not explaining)
        if not (output and predicted and selected and self._model):
            self.why.clear()
            return
        row = int(self.grid.model.table_rows()[selected[0].row()])
        self._why_card.title.setText(f"Why row {row + 1:,}")
        if not predicted.is_case[row]:
            self.why.clear("An empty row, a total or a comment has no prediction.")
        else:
            self.why.explain(self._model, predicted, row, f"row {row + 1:,} of {output.read.name}")

    def _reveal_why(self) -> None:
        """In a narrow window it lies below the rows. The last of those stay in view."""
        if self._views.grid.folded:
            self._views.verticalScrollBar().setValue(self._why_card.y() - self._views.height() // 4)

    def _match(self) -> None:
        def take(mapping: dict[str, str]) -> None:
            self._mapping = mapping
            self._predict()

        if self._model and self.output:
            mapping = self._fitting_mapping(self._model, self.output.read)
            dialog = MatchDialog(self, self._model.schema, self.output.read, mapping)
            dialog.chosen.connect(take)
            dialog.open()

    def _save(self) -> None:
        assert self.output and isinstance(self.output.outcome, Predicted)
        table = self.output.outcome.table

        def save(path: Path) -> None:
            def say(lost: list[str]) -> None:
                self.saved.say(" ".join([f"Saved as {path.name}.", *lost]))

            self._jobs.save(path, partial(write_table, table, path), say)

        stem = f"{table.name} (predicted)"
        ask_where_to_save(self, "Save the predictions", stem, TABLE_FORMATS, save)


def _first_of(notes: tuple[str, ...]) -> list[str]:
    more = len(notes) - _MOST_NOTES
    rest = [f"Point here for {counted(more, 'more note')}."] if more > 0 else []
    return [*notes[:_MOST_NOTES], *rest]


def _problem_text(output: Output) -> str:
    if isinstance(output.outcome, ReadError):
        return f"{output.outcome.cause} Choose one in the import options."
    if not isinstance(output.outcome, MissingColumns):
        return str(output.outcome)
    names = output.outcome.names
    way_on = (
        "If it uses other names, match them."
        if output.unmatched
        else "Add them to the file. A column that was not measured may be empty."
    )
    lack = f"The model needs {listed(names, 8)}, which this file lacks."
    return f"{lack} {way_on} {output.outcome.advice}".strip()
