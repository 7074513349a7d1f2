"""Early stopping: the number of rounds after which held-out rows are predicted best."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.boosted.gradients import for_each_class
from workbench.engine.learners.boosted.growth import Booster
from workbench.engine.learners.linear import softmax
from workbench.engine.learners.tuning import Fold, brier_score, tested_rows

BY_STOPPING = (
    "each fit chose its number of trees by early stopping, on the Brier score in folds of its own "
    "training rows with any groups kept whole, and was then repeated on all its training rows"
)

_RATIO = 1.25
_PATIENCE = 2
_LEAST_SHARE, _LEAST_FALL = 0.002, 5e-5


def best_rounds(
    boosters: Sequence[Booster], folds: Sequence[Fold], samples: Samples, least: int, most: int
) -> int:
    """Grow each fold's booster in step, until the loss on their held-out rows stops falling."""
    tested = tested_rows(samples, folds)
    best, lowest, grown, rounds, misses = least, np.inf, 0, least, 0
    while misses < _PATIENCE and grown < most:
        parts = []
        for booster, fold in zip(boosters, folds, strict=True):
            booster.grow(rounds - grown)
            parts.append(booster.gradients.scores[:, fold.test].T)
        scores = for_each_class(np.concatenate(parts, dtype=np.float64), samples.class_count)
        loss = brier_score(softmax(scores), tested)
        misses = 0 if loss < lowest * (1 - _LEAST_SHARE) - _LEAST_FALL else misses + 1
        if loss < lowest:
            best, lowest = rounds, loss
        grown, rounds = rounds, min(max(round(rounds * _RATIO), rounds + least), most)
    return best
