"""Predicts new rows, and says what about them makes the predictions doubtful."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from workbench.engine.data.wording import counted
from workbench.engine.predicting.drift import Drift, drift, extrapolated, far_values
from workbench.engine.predicting.empty_columns import predict_despite_empty_columns
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.arrays import Bools, Floats, Records
from workbench.engine.runtime.progress import Progress


class NewCases(NamedTuple):
    predicted: Records
    outputs: Floats
    learned: Bools
    """Which rows were among the model's training rows."""
    notes: list[str]
    """The gravest first."""


def predict_new(
    trained: TrainedModel,
    values: Floats,
    below_limits: Mapping[int, Bools],
    progress: Progress,
    jobs: int = 0,
) -> NewCases:
    schema, training = trained.schema, trained.distribution
    predicted, outputs, notes = predict_despite_empty_columns(trained, values, progress, jobs)
    learned, found = np.zeros(len(values), np.bool_), Drift([], np.empty(0, np.int64))
    # What stands in for a cell such as 'trace' was never typed, so it is no sign of a mistake.
    typed = values.copy() if below_limits else values
    for place, rows in below_limits.items():
        typed[rows, place] = np.nan
    if training and len(values):
        learned, found = (
            training.repeated_rows(values),
            drift(values, schema.predictors, training, typed),
        )
    notes += found.notes
    if trained.model.intervals:
        beyond = extrapolated(typed, schema.predictors, schema.ranges)
        notes += beyond.notes
        found = found._replace(named=np.union1d(found.named, beyond.named))
    if learned.any():
        notes.append(
            f"The model was trained on {counted(int(learned.sum()), 'row')} of this file, and its "
            "predictions for such rows look better than they are for new ones."
        )
    notes += far_values(typed, schema.predictors, schema.ranges, found.named)
    return NewCases(predicted, outputs, learned, notes)
