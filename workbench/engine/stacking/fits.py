"""Which fits a stacking run makes."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from workbench.engine.evaluation.folds import inner_folds
from workbench.engine.evaluation.holdout import Holdout
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.learner import Learner, stratified_sample
from workbench.engine.runtime.arrays import Ints
from workbench.engine.stacking.settings import StackSettings

TRIAL_FOLDS = 3
_SHARED_FITS = range(5, 21)  # with fewer folds the inner fits starve; with more they are too many
_INNER_FOLDS = 5

Serves = list[tuple[int, slice]]


def outer_fits(plan: Plan) -> list[Holdout]:
    """Return each split as a holdout. These are the fits that are tested."""
    return [Holdout(name, plan.problem.samples, *rows) for name, *rows in plan.splits]


def inner_fits(plan: Plan, settings: StackSettings) -> Iterator[tuple[Holdout, Serves]]:
    """Yield each inner fit, and which of its predictions serve which split."""
    samples, splits = plan.problem.samples, plan.splits

    def holdout(name: str, training: Ints, test: Ints) -> Holdout:
        if len(training) > settings.inner_rows:
            training = training[
                stratified_sample(settings.inner_rows, samples.classes[training], settings.seed)
            ]
        return Holdout(name, samples, training, test)

    if not needs_inner_fits(settings):
        return
    if plan.folds in _SHARED_FITS:
        # The fit without folds i and j predicts j for outer fold i, and i for outer fold j.
        for first in range(0, len(splits), plan.folds):
            for i, j in combinations(range(first, first + plan.folds), 2):
                test, size = np.concatenate((splits[i].test, splits[j].test)), len(splits[i].test)
                training = np.delete(np.arange(len(samples.classes)), test)
                fit = holdout(f"{splits[i].name} and {splits[j].name}", training, test)
                yield fit, [(j, slice(size)), (i, slice(size, None))]
        return
    for index, split in enumerate(splits):
        parts = inner_folds(plan.problem, split.training, _INNER_FOLDS, settings.seed)
        for part, rows in enumerate(parts):
            yield holdout(f"{split.name} part {part}", *rows), [(index, slice(None))]


def member_fit_sizes(plan: Plan, settings: StackSettings) -> list[tuple[int, int]]:
    """Estimate the training and test rows of each of a member's fits, outer ones first."""
    outer = _outer_sizes(plan)
    if not needs_inner_fits(settings):
        return outer
    if plan.folds in _SHARED_FITS:
        training, test = np.mean(outer, axis=0).astype(int).tolist()  # Groups make folds unequal.
        inner = [(training - test, 2 * test)] * (len(outer) * (plan.folds - 1) // 2)
    else:
        inner = _within(outer, _INNER_FOLDS)
    return outer + [(min(training, settings.inner_rows), test) for training, test in inner]


def meta_fit_sizes(plan: Plan, settings: StackSettings) -> list[tuple[int, int]]:
    """Estimate the training and test rows of each of a level-1 learner's fits."""
    outer = _outer_sizes(plan)
    return outer + _within(outer, TRIAL_FOLDS) * needs_trials(settings)


def _outer_sizes(plan: Plan) -> list[tuple[int, int]]:
    return [(len(split.training), len(split.test)) for split in plan.splits]


def _within(outer: list[tuple[int, int]], folds: int) -> list[tuple[int, int]]:
    return [(rows - rows // folds, rows // folds) for rows, _ in outer] * folds


def needs_inner_fits(settings: StackSettings) -> bool:
    """Whether level 1, a threshold or a calibration must learn from the training rows alone."""
    for_itself = settings.tune_threshold or settings.calibrates_alone(settings.members[0])
    return settings.protocol == "nested" and (not settings.alone or for_itself)


def needs_trials(settings: StackSettings) -> bool:
    """Whether level 1 must be cross-validated within the training rows, to make a choice."""
    return settings.protocol == "nested" and (len(settings.metas) > 1 or settings.tune_threshold)


def encoding_of(meta: Learner, settings: StackSettings) -> str:
    """Return the name of the form in which this level-1 learner gets the members' outputs."""
    return meta.encoding or settings.meta_input
