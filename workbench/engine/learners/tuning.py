"""How the training rows choose among a learner's settings: by folds within them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from workbench.engine.data.folds import assign_folds
from workbench.engine.data.samples import Samples
from workbench.engine.data.task import Task
from workbench.engine.learners.calibration import fit_calibration
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

FOLDS = 5
ENOUGH_TESTED = 1000
"""No more folds are tested once they have had this many rows."""


class Fold(NamedTuple):
    training: Ints
    test: Ints


def tuning_folds(samples: Samples, seed: int) -> list[Fold]:
    """Stratified folds that keep groups whole. A single row or group gives none."""
    folds = assign_folds(samples.classes, samples.groups, FOLDS, seed % 2**31)
    found: list[Fold] = []
    for fold in np.unique(folds) if folds.min() < folds.max() else ():
        if sum(len(one.test) for one in found) < ENOUGH_TESTED:
            found.append(Fold(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)))
    return found


def tested_rows(samples: Samples, folds: Iterable[Fold]) -> Samples:
    """The folds' test rows in turn, without their values."""
    return samples.without_values(np.concatenate([fold.test for fold in folds]))


def brier_score(probabilities: Floats, tested: Samples) -> float:
    """Unlike log loss it is bounded, so that one odd row cannot make the choice."""
    own = probabilities[np.arange(len(probabilities)), tested.classes]
    errors = np.einsum("rc,rc->r", probabilities, probabilities) - 2 * own + 1
    return float(errors @ tested.weights / tested.weights.sum())


def held_out_loss(
    predict: Callable[[Samples, Floats], Floats],
    samples: Samples,
    folds: list[Fold],
    calibrate: bool,
    progress: Progress,
) -> float:
    """The Brier score, or the squared error, of `predict(training, test values)` over the folds."""
    parts = [predict(samples.take(training), samples.values[test]) for training, test in folds]
    probabilities, tested = np.concatenate(parts), tested_rows(samples, folds)
    if tested.task is Task.REGRESSION:
        return float(np.average(tested.residuals(probabilities)[:, 0] ** 2, weights=tested.weights))
    if calibrate:
        raw = probabilities.astype(np.float32)
        calibration = fit_calibration(raw, tested.classes, tested.weights, False, progress)
        probabilities = calibration.of(raw).astype(np.float64)
    return brier_score(probabilities, tested)
