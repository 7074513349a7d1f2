"""Columns that a model needs, and that are wholly empty in a new table.

A model may have learned that a missing value marks an unusual row, such as a patient too ill to be
examined. A column that was never measured would then make every row look like that. So the model
gets training values in their place, and its probabilities are averaged over those.
"""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.wording import counted, listed
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress

_BY_CHANCE = 0.001


def stand_ins(trained: TrainedModel, values: Floats) -> tuple[Bools, Floats | None]:
    """Return which columns are empty, and the (draws, empty columns) that replace them, if any."""
    empty = np.isnan(values).all(axis=0) & ~np.isnan(trained.schema.ranges[0]) & (len(values) > 1)
    if training := trained.distribution:
        empty[training.needed] &= training.missing ** len(values) < _BY_CHANCE
    if not (training and empty.any()):
        return empty, None
    # Every row gets the same draws, so that its prediction does not depend on the other rows.
    quantiles = training.quantiles[:, empty[training.needed]]
    return empty, np.random.default_rng(0).permuted(quantiles, axis=0)


def classify_despite_empty_columns(
    trained: TrainedModel, values: Floats, progress: Progress, jobs: int
) -> tuple[Ints, Floats, list[str]]:
    """As `TrainedModel.classify`, with a note that names the empty columns and what they cost."""
    empty, draws = stand_ins(trained, values)
    names = [trained.schema.predictors[place].name for place in np.flatnonzero(empty)]
    if draws is None:
        return *trained.classify(values, progress, jobs), [_note(names)] if names else []

    values, rows = values.copy(), np.arange(len(values))
    shares, squares, votes = np.zeros((3, len(values), len(trained.schema.target.labels)))
    for done, draw in enumerate(draws):
        progress.report(done / len(draws), "Predicting")
        values[:, empty] = draw
        classes, drawn = trained.classify(values, progress.silent(), jobs)
        shares += drawn / len(draws)
        squares += drawn**2 / len(draws)
        votes[rows, classes] += 1 / len(draws)
    classes = trained.model.decide(shares)
    changed = 1 - votes[rows, classes].mean()
    spread = np.sqrt((squares - shares**2).max(axis=1).clip(0).mean())
    cost = (
        "The probabilities are averaged over their values in training. With the real values, they "
        f"would typically differ by {100 * spread:.1f} points, and about {max(changed, 0):.1%} of "
        "the rows would get another class."
    )
    return classes, shares, [_note(names, cost)]


def _note(names: Sequence[str], cost: str = "The probabilities may be too high or too low.") -> str:
    return (
        f"This file has no usable values in {counted(len(names), 'column')} that the model uses: "
        f"{listed(names, 8)}. {cost} A model that is trained without what is not measured would "
        "have scores that hold for this file."
    )
