"""Columns that a model needs, and that are wholly empty in a new table.

A model may have learned that a missing value marks an unusual row, such as a patient too ill to be
examined. A column that was never measured would then make every row look like that. So the model
gets training values in their place, and its outputs are averaged over those.
"""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, listed
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.predicting.widening import widened, widened_for_gaps
from workbench.engine.runtime.arrays import Bools, Floats, Records
from workbench.engine.runtime.progress import Progress

_BY_CHANCE = 0.001


def stand_ins(trained: TrainedModel, values: Floats) -> tuple[Bools, Floats | None]:
    """Return which columns are empty, and the (draws, empty columns) that replace them, if any."""
    empty = np.isnan(values).all(axis=0) & ~np.isnan(trained.schema.ranges[0]) & (len(values) > 1)
    if training := trained.distribution:
        empty[training.needed] &= training.missing ** len(values) < _BY_CHANCE
    if not (training and empty.any()):
        return empty, None
    return empty, training.draws(empty[training.needed])


def predict_despite_empty_columns(
    trained: TrainedModel, values: Floats, progress: Progress, jobs: int
) -> tuple[Records, Floats, list[str]]:
    """As `TrainedModel.predict`, with a note that names the empty columns and what they cost."""
    empty, draws = stand_ins(trained, values)
    names = [trained.schema.predictors[place].name for place in np.flatnonzero(empty)]
    noun = "probabilities" if trained.task is Task.CLASSIFICATION else "predictions"
    if draws is None:
        notes = [_note(names, f"The {noun} may be too high or too low.")] if names else []
        predicted, outputs = trained.predict(values, progress, jobs)
        return predicted, widened_for_gaps(trained, values, outputs, progress, jobs), notes

    values, decided = values.copy(), []
    outputs, squares = np.zeros((2, len(values), len(trained.output_names)))
    for done, draw in enumerate(draws):
        progress.report(done / len(draws), "Predicting")
        values[:, empty] = draw
        own, drawn = trained.predict(values, progress.silent(), jobs)
        decided.append(own)
        # Welford's update, since a target may be far from 0 and vary little.
        change = drawn - outputs
        outputs += change / (done + 1)
        squares += change * (drawn - outputs)
    predicted, variances = trained.model.decide(outputs), squares.clip(0) / len(draws)
    if not (rule := trained.model.intervals):
        changed = np.mean([np.mean(own != predicted) for own in decided])
        cost = (
            f"{100 * np.sqrt(variances.max(axis=1).mean()):.1f} points, and about {changed:.1%} of "
            "the rows would get another class"
        )
    else:
        outputs = widened(rule, outputs, np.array(decided), predicted)
        outputs = widened_for_gaps(trained, values, outputs, progress, jobs)
        usual = trained.schema.target.amount(np.sqrt(variances[:, 0].mean()))
        cost = f"{usual}, so the intervals are wider"
    cost = (
        f"The {noun} are averaged over their values in training. With the real values, they "
        f"would typically differ by {cost}."
    )
    return predicted, outputs, [_note(names, cost)]


def _note(names: Sequence[str], cost: str) -> str:
    return (
        f"This file has no usable values in {counted(len(names), 'column')} that the model uses: "
        f"{listed(names, 8)}. {cost} A model that is trained without what is not measured would "
        "have scores that hold for this file."
    )
