"""Early stopping: the number of rounds after which held-out rows are predicted best."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.boosted.gradients import for_each_class
from workbench.engine.learners.boosted.growth import Booster
from workbench.engine.learners.linear import softmax
from workbench.engine.learners.tuning import Fold, brier_score, tested_rows
from workbench.engine.runtime.arrays import Floats

_RATIO = 1.25
_PATIENCE = 2
_LEAST_SHARE, _LEAST_FALL = 0.002, 5e-5


def by_stopping(loss: str) -> str:
    """A clause for the methods of a report."""
    return (
        f"each fit chose its number of trees by early stopping, on {loss} in folds of its own "
        "training rows with any groups kept whole, and was then repeated on all its training rows"
    )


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
        loss = _loss(np.concatenate(parts, dtype=np.float64), tested)
        misses = 0 if loss < lowest * (1 - _LEAST_SHARE) - _LEAST_FALL else misses + 1
        if loss < lowest:
            best, lowest = rounds, loss
        grown, rounds = rounds, min(max(round(rounds * _RATIO), rounds + least), most)
    return best


def _loss(scores: Floats, tested: Samples) -> float:
    if tested.targets is None:
        return brier_score(softmax(for_each_class(scores, tested.class_count)), tested)
    return float(np.average(tested.residuals(scores)[:, 0] ** 2, weights=tested.weights))
