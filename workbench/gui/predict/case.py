"""One case, typed into a form, and predicted as it is typed."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.engine.data.reading import ReadError
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import RenameColumn
from workbench.engine.data.recipe.new_columns import TakePart
from workbench.engine.data.table import Column, Kind, finite_number
from workbench.engine.data.wording import counted, shortened
from workbench.engine.predicting.amounts import interval_format
from workbench.engine.predicting.predict import Predicted, predict_table, typed_case
from workbench.engine.predicting.schema import Schema
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.predicting.value_scores import coverage_text
from workbench.engine.runtime.errors import UserError
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.predict.why import WhyView
from workbench.gui.widgets.cards import Card, scrolling
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import Notice, label, tooltip
from workbench.gui.widgets.tables import ResultTable
from workbench.gui.widgets.theme import GAP
from workbench.report.document import Name, Table, number

MOST_FIELDS = 100
_MOST_CLASSES = 20
_NO_MODEL = "Waiting for a model, which is chosen on the left."
_UNKNOWN = "(not known)"


class CaseView(QWidget):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.editors: dict[str, QLineEdit | NameChoice] = {}
        self._model: TrainedModel | None = None
        self._predicting = Latest(jobs)
        self._form = scrolling(QWidget())
        self.headline, self.details = label(look="lead", wrap=True), label(look="muted", wrap=True)
        self.notice = Notice()
        self.shares, self.why = ResultTable(whole=True), WhyView(jobs)
        answer = stacked(on=(content := QWidget()), spacing=6, margins=(0, 0, 6, 0))
        for part in (self.headline, self.details, self.notice, self.shares):
            part.setMinimumWidth(1)  # or a long name would widen the window
            answer.addWidget(part)
        answer.addWidget(self.why, 1)
        cards = (Card("The case", self._form), 4), (Card("", scrolling(content)), 5)
        side_by_side(*cards, on=self, spacing=GAP)
        self._predict()

    def set_model(self, model: TrainedModel | None) -> None:
        """What was typed stays, so that models can be compared on one case."""
        if model is self._model:
            return
        self._model = model
        self.why.clear()
        if model:
            self._build(model.schema, self._cells())
        self._predict()

    def _build(self, schema: Schema, typed: dict[str, str]) -> None:
        self.editors = {}
        rows = QFormLayout(fields := QWidget())
        rows.setContentsMargins(0, 0, 6, 0)
        if len(needed := schema.needed) <= MOST_FIELDS:
            for source in needed:
                learned = _as_learned(schema, source)
                editor = self._editor(source, learned, typed.get(source.name, ""))
                self.editors[source.name] = editor
                title = label(shortened(source.name, 32))
                title.setToolTip(tooltip(source.name))
                rows.addRow(title, editor)
        else:
            words = f"This model needs {len(needed):,} columns, too many to type. Use a file."
            rows.addRow(label(words, "muted", wrap=True))
        self._form.setWidget(fields)

    def _editor(self, source: Column, learned: Column, typed: str) -> QLineEdit | NameChoice:
        coded = not any(math.isnan(finite_number(text)) for text in learned.labels)
        if learned.labels and (source.labels or coded):
            labels = source.labels or learned.labels
            choice = NameChoice(source.name)
            choice.offer([_UNKNOWN, *labels], typed if typed in labels else _UNKNOWN)
            choice.currentIndexChanged.connect(self._predict)
            return choice
        line = named(QLineEdit(typed), source.name)
        line.setPlaceholderText(_hint(source, learned))
        line.setToolTip(tooltip(line.placeholderText()))
        line.textChanged.connect(self._predict)
        return line

    def _cells(self) -> dict[str, str]:
        cells = {}
        for name, editor in self.editors.items():
            if isinstance(editor, NameChoice):
                cells[name] = editor.currentText() if editor.currentIndex() else ""
            else:
                cells[name] = editor.text().strip()
        return cells

    def _predict(self) -> None:
        model, cells = self._model, self._cells()
        self._predicting.stop()
        if model and any(cells.values()):
            self._predicting.start(
                lambda progress: predict_table(model, typed_case(model.schema, cells), progress),
                self._show,
                self._refuse,
            )
        elif model and self.editors:
            self._blank("Fill in what you know of the case. The prediction follows as you type.")
        else:
            self._blank("" if model else _NO_MODEL)

    def _blank(self, words: str) -> None:
        self.headline.setText("No prediction yet")
        self.details.setText(words)
        self.notice.clear()
        self.shares.hide()
        self.why.clear()

    def _refuse(self, error: UserError) -> None:
        self._blank("Write numbers as 1234.5, and dates as 2024-03-31.")
        self.notice.say(error.cause if isinstance(error, ReadError) else str(error), "warning")

    def _show(self, predicted: Predicted) -> None:
        assert self._model
        show = self._show_class if predicted.labels else self._show_value
        answer, details = show(predicted)
        if missing := list(self._cells().values()).count(""):
            details += f" It is less certain with {counted(missing, 'missing value')}."
        self.headline.setText(f"Predicted: {answer}")
        self.details.setText(details)
        self.notice.say("\n".join(predicted.notes), "warning")
        self.why.explain(self._model, predicted, 0, "one that was typed in")

    def _show_value(self, predicted: Predicted) -> tuple[str, str]:
        assert self._model
        form, unit = interval_format(predicted.outputs), self._model.schema.target.notation.unit
        value, low, high = (format(figure, form) for figure in predicted.outputs[0])
        self.shares.hide()
        details = f"Its 90% prediction interval is {low} to {high}. {coverage_text(self._model)}"
        return f"{value} {unit}".strip(), details

    def _show_class(self, predicted: Predicted) -> tuple[str, str]:
        shares, chosen, labels = predicted.probabilities[0], predicted.classes[0], predicted.labels
        details = f"Its probability is {shares[chosen]:.1%}."
        if shares[chosen] < shares.max():
            details += " A likelier class lost to it because of the threshold, costs or balancing."
        likeliest = np.argsort(-shares, kind="stable")[:_MOST_CLASSES].tolist()
        rows = [
            (Name(labels[at], at, bar=float(shares[at])), number(shares[at], ".1%"))
            for at in likeliest
        ]
        strong = likeliest.index(chosen) if chosen in likeliest else None
        self.shares.show_table(
            Table("Probabilities", ("Class", "Probability"), rows, strong=strong)
        )
        self.shares.show()
        return shortened(labels[chosen], 80), details


def _as_learned(schema: Schema, source: Column) -> Column:
    """The source after the recipe, with its least and greatest training value."""
    steps = schema.recipe.steps
    renames = Recipe(tuple(step for step in steps if isinstance(step, RenameColumn)))
    for predictor, ends in zip(schema.predictors, schema.ranges.T, strict=True):
        if not math.isnan(ends[0]) and renames.source_names([predictor.name]) == {source.name}:
            return replace(predictor, values=ends)
    # Only columns that were made from it are used. A name that is cut into parts may be a new one.
    cut = schema.recipe.source_names(step.column for step in steps if isinstance(step, TakePart))
    return replace(source, labels=()) if source.name in cut else source


def _hint(source: Column, ends: Column) -> str:
    """`ends` holds the least and greatest training value, after the recipe."""
    if source.kind is Kind.TEXT and not source.labels:
        return "any text"
    if source.kind in (Kind.NOMINAL, Kind.TEXT) and ends.kind is source.kind:
        return "a name"
    if ends.kind is not source.kind or not len(ends.values) or ends.is_missing.any():
        return "a date, as 2024-03-31" if source.kind is Kind.DATE else "a number"
    low, high = (
        ends.text(end) if ends.kind is Kind.DATE else f"{ends.values[end]:.7g}" for end in (0, 1)
    )
    return f"{low} to {high} {source.notation.unit}".strip() + " in training"
