"""Early stopping: the number of rounds after which held-out rows are predicted best."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.boosted.gradients import summed_loss
from workbench.engine.learners.boosted.growth import Booster
from workbench.engine.runtime.arrays import Ints

BY_STOPPING = (
    "each fit chose its number of trees by early stopping, on the log loss in folds of its own "
    "training rows with any groups kept whole, and was then repeated on all its training rows"
)

_RATIO = 1.2
_PATIENCE = 2
_LEAST_FALL = 0.002


def best_rounds(
    folds: Sequence[tuple[Booster, Ints]], samples: Samples, least: int, most: int
) -> int:
    """Grow each fold's booster in step, until the loss on their held-out rows stops falling."""
    best, lowest, grown, rounds, misses = least, np.inf, 0, least, 0
    while misses < _PATIENCE and grown < most:
        loss = 0.0
        for booster, held_out in folds:
            booster.grow(rounds - grown)
            loss += summed_loss(booster.gradients, samples, held_out)
        misses = 0 if loss < lowest * (1 - _LEAST_FALL) else misses + 1
        if loss < lowest:
            best, lowest = rounds, loss
        grown, rounds = rounds, min(max(round(rounds * _RATIO), rounds + least), most)
    return best
