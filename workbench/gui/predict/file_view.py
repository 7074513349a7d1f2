"""Predicts a file, again whenever the model, the file or the matching of columns changes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QStackedWidget,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from workbench.engine.data.matching import MissingColumns
from workbench.engine.data.reading import FILE_FILTER
from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted, listed, shortened
from workbench.engine.data.writing import write_table
from workbench.engine.predicting.predict import Predicted
from workbench.engine.predicting.trained import TrainedModel
from workbench.figures.style import ACCENT, on_screen
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.importing.importer import Importer
from workbench.gui.predict.matching import MatchDialog
from workbench.gui.predict.output import Output, output_of
from workbench.gui.predict.scores import ScoresCard
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.file_dialogs import TABLE_FORMATS, ask_where_to_save, ask_which_to_open
from workbench.gui.widgets.grid import Grid
from workbench.gui.widgets.items import Index
from workbench.gui.widgets.messages import Notice, label, tooltip
from workbench.gui.widgets.theme import GAP, MARGIN, styled

_MOST_NOTES = 4
_NOTHING = "Nothing is predicted yet."
CENTRE = Qt.AlignmentFlag.AlignCenter


class _Highlighter(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.model().headerData(index.column(), Qt.Orientation.Horizontal) == "predicted":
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
        self.importer = Importer(jobs, self)
        self.importer.opened.connect(self._take_table)

        self.choose_button = styled(QPushButton("Choose a file…"), "primary")
        self.other_button = styled(QPushButton("Another file…"), "link")
        self.options_button = styled(QPushButton("Import options…"), "link")
        self.match_button = styled(QPushButton("Match columns…"), "link")
        self.fix_button, self.retry_button = QPushButton("Match columns…"), QPushButton("Try again")
        self.save_button = styled(QPushButton("Save predictions…"), "primary")
        for button, act in (
            (self.choose_button, self.choose_file),
            (self.other_button, self.choose_file),
            (self.options_button, self.importer.reopen_with_options),
            (self.match_button, self._match),
            (self.fix_button, self._match),
            (self.retry_button, self._predict),
            (self.save_button, self._save),
        ):
            button.clicked.connect(act)
        self.headline, self.details = label(look="lead", wrap=True), label(look="muted", wrap=True)
        self.problem, self.notes, self.saved = Notice(), Notice(), Notice()
        self.problem.row.addWidget(self.fix_button)
        self.grid, self.scores, self._rows = Grid(jobs), ScoresCard(), Card("Rows")
        self.grid.view.setItemDelegate(_Highlighter(self))
        self.addWidget(self._drop_zone())
        self.addWidget(self._results_page())

    def choose_file(self) -> None:
        ask_which_to_open(self, "Choose a file to predict", FILE_FILTER, self.importer.open_file)

    def set_model(self, model: TrainedModel | None) -> None:
        if model is not self._model:
            self._model = model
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
        self.output = None
        self.headline.setText(headline)
        allow(self.save_button, False, _NOTHING)
        for notice in (self.problem, self.notes, self.saved):
            notice.clear()
        for part in (self.details, self.fix_button, self.retry_button, self.match_button):
            part.hide()
        self.scores.hide()
        self.grid.show_table(self._table)

    def _show(self, output: Output) -> None:
        self.output, outcome = output, output.outcome
        self.grid.show_table(output.shown)
        notes, more = output.notes[:_MOST_NOTES], len(output.notes) - _MOST_NOTES
        rest = [f"Point here for {counted(more, 'more note')}."] if more > 0 else []
        self.notes.say("\n".join([*notes, *rest]), "warning" if _warns(output) else "info")
        self.notes.setToolTip(tooltip("\n".join(output.notes)))
        if not isinstance(outcome, Predicted):
            self.headline.setText(_NOTHING)
            self.problem.say(_problem_text(output), "error")
            self.fix_button.setVisible(output.unmatched)
            return
        headline, _, details = outcome.verdict.partition(". ")
        self.headline.setText(f"{headline.removesuffix('.')}.")
        self.details.setText(details or "No true classes are given, so nothing is scored.")
        self.details.show()
        self.match_button.setVisible(output.unmatched)
        allow(self.save_button, True, _NOTHING)
        if output.scores:
            self.scores.show_scores(output.scores)
            self.scores.show()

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
            self._jobs.start(
                partial(write_table, table, path),
                title=f"Saving {path.name}",
                on_result=lambda lost: self.saved.say(" ".join([f"Saved as {path.name}.", *lost])),
            )

        stem = f"{table.name} (predicted)"
        ask_where_to_save(self, "Save the predictions", stem, TABLE_FORMATS, save)

    def _drop_zone(self) -> QFrame:
        column = QVBoxLayout(zone := styled(QFrame(), "drop"))
        column.addStretch(2)
        column.addWidget(label("Drop a file of new cases here", "lead"), alignment=CENTRE)
        for words in (
            "CSV, Excel or ARFF, with the model's columns in any order. Others are carried along.",
            "If the true class is there too, the predictions are scored.",
        ):
            column.addWidget(label(words, "muted"), alignment=CENTRE)
        column.addSpacing(14)
        column.addWidget(self.choose_button, alignment=CENTRE)
        column.addStretch(3)
        return zone

    def _results_page(self) -> QWidget:
        words = QVBoxLayout()
        words.addStretch()
        words.addWidget(self.headline)
        words.addWidget(self.details)
        words.addStretch()
        top = QHBoxLayout(verdict := styled(QFrame(), "card"))
        verdict.setMinimumHeight(78)
        top.setContentsMargins(16, 4, 16, 4)
        top.addLayout(words, 1)
        top.addWidget(self.retry_button)
        top.addWidget(self.save_button)
        self._rows.header.setSpacing(MARGIN + 4)
        for link in (self.match_button, self.options_button, self.other_button):
            self._rows.header.addWidget(link)
        self._rows.body.addWidget(self.grid.view)
        views = QHBoxLayout()
        views.addWidget(self._rows, 2)
        views.addWidget(self.scores, 1)
        column = QVBoxLayout(page := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(GAP)
        for part in (verdict, self.saved, self.problem, self.notes):
            part.setMinimumWidth(1)  # or a long name would widen the window
            column.addWidget(part)
        column.addLayout(views, 1)
        return page


def _warns(output: Output) -> bool:
    """The reader's own notes are only for information."""
    return len(output.notes) > len(output.read.notes)


def _problem_text(output: Output) -> str:
    if not isinstance(output.outcome, MissingColumns):
        return str(output.outcome)
    names = output.outcome.names
    way_on = (
        "If it uses other names, match them."
        if output.unmatched
        else "Add them to the file. A column that was not measured may be empty."
    )
    return f"The model needs {listed(names, 8)}, which this file lacks. {way_on}"
