"""Predicts a whole table, or one typed case."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.predicting.case_rows import case_rows, only_rows
from workbench.engine.predicting.new_cases import predict_new
from workbench.engine.predicting.output import output_table
from workbench.engine.predicting.schema import Schema
from workbench.engine.predicting.scoring import score
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Records
from workbench.engine.runtime.memory import Need, jobs_that_fit
from workbench.engine.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Predicted:
    table: Table
    """The input's columns, then `predicted`, then the probabilities or `lower` and `upper`."""
    predicted: Records
    """Each row's class or value. For a row that is no case, such as a total, it is -1 or NaN."""
    outputs: Floats
    """As the model's `output_names` say. They and the values are NaN for a row that is no case."""
    is_case: Bools
    scored: Predictions | None
    """The rows that were scored against their own class or value."""
    scored_rows: Ints
    """Where those stand in `table`."""
    labels: tuple[str, ...]
    """The model's classes, then any others that `scored` has."""
    notes: tuple[str, ...]
    sentences: tuple[str, ...]
    scores: dict[str, float]
    """Of `scored`, by the metrics' keys."""
    values: Floats
    """The rows as the model takes them."""
    found: dict[str, Column | None]
    """The table's column for each one of the training file."""

    @property
    def classes(self) -> Ints:
        assert self.labels
        return self.predicted

    @property
    def probabilities(self) -> Floats:
        assert self.labels
        return self.outputs

    @property
    def verdict(self) -> str:
        return " ".join(self.sentences)


def predict_table(
    trained: TrainedModel,
    table: Table,
    progress: Progress,
    mapping: Mapping[str, str] | None = None,
    jobs: int = 0,
    *,
    every_row: bool = False,
) -> Predicted:
    """Predict every case. `mapping` gives the table's column for one that it names otherwise.

    With `every_row`, an empty row is a case of which nothing is known.
    """
    schema, columns = trained.schema, len(trained.model.preprocessing.label_counts)
    whole = schema.shaped(table)
    cases = case_rows(whole) | every_row
    table = only_rows(whole, cases)
    need = Need(table.rows * (16 * columns + 20 * len(trained.output_names) + 48))
    jobs_that_fit(need, 1, f"Predicting {counted(table.rows, 'row')}", "Predict the file in parts.")
    values, truth, notes = schema.encode(table, mapping or {})
    limited = schema.below_limits(table, mapping or {})
    new = predict_new(trained, values, limited, progress, jobs)
    scored, labels, notes = None, schema.target.labels, [*new.notes, *notes]
    chosen: Bools = np.zeros(table.rows, np.bool_)
    sentences = [f"Predicted {listed([schema.target.name])} for {counted(table.rows, 'row')}."]
    if truth is not None and (~truth.is_missing & (table.row_weights > 0)).any():
        if unknown := truth.labels[len(labels) :]:
            notes.append(f"Classes that the model does not know count as wrong: {listed(unknown)}.")
        scored, chosen, about_scores = score(trained, table, mapping or {}, values, truth, new)
        labels, sentences = truth.labels, [*sentences, *about_scores]
    predicted = _in_place(new.predicted, cases, -1 if labels else np.nan)
    outputs = _in_place(new.outputs, cases, np.nan)
    scores = trained.scores_of(scored, labels) if scored else {}
    found = schema.match(whole, mapping or {})
    return Predicted(
        output_table(trained, whole, mapping or {}, predicted, outputs),
        predicted,
        outputs,
        cases,
        scored,
        np.flatnonzero(cases)[chosen],
        labels,
        tuple(notes),
        tuple(sentences),
        scores,
        _in_place(values, cases, np.nan),
        found,
    )


def _in_place(of_cases: NDArray[Any], cases: Bools, otherwise: float) -> NDArray[Any]:
    if cases.all():
        return of_cases
    of_rows = np.full((len(cases), *of_cases.shape[1:]), otherwise, of_cases.dtype)
    of_rows[cases] = of_cases
    return of_rows


def typed_case(schema: Schema, cells: Mapping[str, str]) -> Table:
    """Make one row from a text for each of `schema.needed`. An empty or absent text is missing."""

    def column(name: str) -> Column:
        text = cells.get(name, "")
        return Column(name, Kind.NOMINAL, np.array([0.0 if text.strip() else np.nan]), (text,))

    return Table("The case", tuple(column(source.name) for source in schema.needed))
