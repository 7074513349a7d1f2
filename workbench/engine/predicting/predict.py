"""Predicts a whole table, or one typed case."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.rare import rarest_class
from workbench.engine.evaluation.uncertainty import wilson
from workbench.engine.predicting.classifying import classify_new
from workbench.engine.predicting.output import output_table
from workbench.engine.predicting.schema import Schema
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.memory import Need, jobs_that_fit
from workbench.engine.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Predicted:
    table: Table
    """The input's columns, then the predicted class, then a probability for each class."""
    classes: Ints
    probabilities: Floats
    scored: Predictions | None
    """The rows whose true class is given, without training rows unless it has no others."""
    labels: tuple[str, ...]
    """The model's classes, then any others that `scored` has."""
    notes: tuple[str, ...]
    target: str
    on_training_rows: bool
    """Whether the rows that are scored are those that the model learned from."""

    @property
    def verdict(self) -> str:
        return " ".join(self.sentences)

    @property
    def sentences(self) -> tuple[str, ...]:
        text = f"Predicted {listed([self.target])} for {counted(self.table.rows, 'row')}."
        if self.scored is None:
            return (text,)
        right, rows = METRICS["accuracy"].of(self.scored), len(self.scored.classes)
        low, high = wilson(right, rows)
        counts, sentences = self.scored.confusion, [text]
        if self.on_training_rows:
            sentences.append("The model was trained on these very rows, so this is not a test.")
        sizes = np.bincount(self.scored.classes, minlength=len(counts))
        if (rare := rarest_class(self.scored.classes, self.scored.weights)) is not None:
            found = np.count_nonzero(self.scored.hits & (self.scored.classes == rare))
            label = listed([self.labels[rare]])
            sentences.append(f"It finds {found:,} of the {sizes[rare]:,} rows of class {label}.")
        guessing = counts.sum(axis=1).max() / counts.sum()
        return (
            *sentences,
            f"Of the {rows:,} whose class is given, {right:.1%} are right (95% interval "
            f"{max(low, 0):.1%} to {high:.1%}), against {guessing:.1%} for guessing the commonest.",
        )


def predict_table(
    trained: TrainedModel,
    table: Table,
    progress: Progress,
    mapping: Mapping[str, str] | None = None,
    jobs: int = 0,
) -> Predicted:
    """Predict every row. `mapping` gives the table's column for one that it names otherwise."""
    labels, columns = trained.schema.target.labels, len(trained.model.preprocessing.label_counts)
    need = Need(table.rows * (16 * columns + 20 * len(labels) + 48))
    jobs_that_fit(need, 1, f"Predicting {counted(table.rows, 'row')}", "Predict the file in parts.")
    values, truth, notes = trained.schema.encode(table, mapping or {})
    classes, shares, learned, doubts = classify_new(trained, values, progress, jobs)
    scored, weights, notes, flattered = None, table.row_weights, [*doubts, *notes], False
    if truth is not None and (known := ~truth.is_missing & (weights > 0)).any():
        if not (flattered := bool(learned[known].all())):
            known &= ~learned
        if unknown := truth.labels[len(labels) :]:
            notes.append(f"Classes that the model does not know count as wrong: {listed(unknown)}.")
        wide = np.pad(shares[known].astype(np.float32), ((0, 0), (0, len(unknown))))
        scored = Predictions(
            truth.values[known].astype(np.int64), weights[known], classes[known], wide
        )
        labels = truth.labels
    whole = output_table(trained.schema, table, mapping or {}, classes, shares)
    target = trained.schema.target.name
    return Predicted(whole, classes, shares, scored, labels, tuple(notes), target, flattered)


def typed_case(schema: Schema, cells: Mapping[str, str]) -> Table:
    """Make one row from a text for each of `schema.needed`. An empty or absent text is missing."""

    def column(name: str) -> Column:
        text = cells.get(name, "")
        return Column(name, Kind.NOMINAL, np.array([0.0 if text.strip() else np.nan]), (text,))

    return Table("The case", tuple(column(source.name) for source in schema.needed))
