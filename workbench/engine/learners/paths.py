"""Tuning for linear learners that give a whole path of models for about the cost of one."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples, class_shares
from workbench.engine.learners.calibration import calibrate_logs
from workbench.engine.learners.linear import IMPOSSIBLE, softmax
from workbench.engine.learners.tuning import Fold, brier_score, tested_rows, tuning_folds
from workbench.engine.runtime.arrays import Floats, Ints, Singles
from workbench.engine.runtime.progress import Progress

_USUAL_LEAD = 2.0
"""Scores are first scaled so that a row's best class leads the next by this much, on average."""
_LOWEST_SCORE = -60.0
_CLEAR_SIGNAL = 0.8
"""A model has found something if its loss is below this share of that of guessing."""


class Step(NamedTuple):
    """One model. Its scores are `design @ slopes + offsets`, without the classes' priors."""

    design: Floats | Singles
    """Of all rows, not only those that it learned from."""
    slopes: Floats
    offsets: Floats
    places: Ints | None = None
    """Where the columns of `design` stand among all inputs, if it has only some."""


Path = Callable[[Ints], Iterator[Step]]
"""From the training rows' positions to their models, the simplest first."""


class Best(NamedTuple):
    place: int
    step: Step


def best_on_path(
    path: Path, samples: Samples, seed: int, progress: Progress, patience: int | None = None
) -> Best:
    """Choose a step by folds, and return it as fitted on all rows.

    Its scores are calibrated on those folds: with few rows, a model separates the rows that it
    learned from far better than new ones. The path ends after `patience` steps with no gain,
    but not before it has found something: in spectra, only late steps cancel the background.
    """
    priors = np.log(class_shares(samples).clip(1e-300))
    place, factor, shifts = 0, 1.0, priors
    if folds := _with_known_classes(tuning_folds(samples, seed), samples):
        tested, least = tested_rows(samples, folds).with_mean_weight_one(), np.inf
        guessing = brier_score(np.tile(np.exp(priors), (len(tested.classes), 1)), tested)
        calibrate = partial(
            calibrate_logs,
            classes=tested.classes,
            weights=tested.weights,
            log_factors=priors,
            progress=progress,
        )
        for at, scores in enumerate(_held_out_scores(path, samples, folds)):
            logs, scale = _on_one_scale(scores)
            power = calibrate(logs, by_class=False).power
            if (loss := brier_score(softmax(power * logs + priors), tested)) < least:
                least, place, best_logs, factor = loss, at, logs, scale
            elif patience and at - place >= patience and least < _CLEAR_SIGNAL * guessing:
                break
        power, shifts = calibrate(best_logs, by_class=True)
        factor *= power
    rows = np.arange(len(samples.classes))
    step = next(islice(path(rows), place, None))
    offsets = factor * step.offsets + shifts + _unseen(samples, rows)
    return Best(place, step._replace(slopes=factor * step.slopes, offsets=offsets))


def _held_out_scores(path: Path, samples: Samples, folds: list[Fold]) -> Iterator[Floats]:
    """For each step, the scores of all folds' test rows."""

    def of_fold(fold: Fold) -> Iterator[Floats]:
        unseen, design = _unseen(samples, fold.training), None
        for step in path(fold.training):
            if step.design is not design:
                design, tested = step.design, step.design[fold.test]
            yield tested @ step.slopes + (step.offsets + unseen)

    return map(np.concatenate, zip(*map(of_fold, folds), strict=True))


def _unseen(samples: Samples, rows: Ints) -> Floats:
    """The offsets that rule out the classes which these rows lack."""
    sizes = np.bincount(samples.classes[rows], minlength=samples.class_count)
    return np.where(sizes > 0, 0, IMPOSSIBLE)


def _with_known_classes(folds: list[Fold], samples: Samples) -> list[Fold]:
    """No setting can find a class that the fold's training rows lack, so such rows tell nothing."""
    classes = samples.classes
    known = (Fold(rows, test[_unseen(samples, rows)[classes[test]] == 0]) for rows, test in folds)
    return [fold for fold in known if len(fold.test)]


def _on_one_scale(scores: Floats) -> tuple[Floats, float]:
    """The scores in the range that a calibration expects, and the factor that puts them there."""
    ordered = np.sort(scores, axis=1)
    leads = np.diff(ordered[:, -2:]).ravel()
    lead = leads[leads < -IMPOSSIBLE / 2].sum() / len(scores)
    scale = _USUAL_LEAD / lead if lead > 1e-12 else 0.0
    logs = np.where(scores > IMPOSSIBLE / 2, (scores - ordered[:, -1:]) * scale, -np.inf)
    return logs.clip(_LOWEST_SCORE), scale
