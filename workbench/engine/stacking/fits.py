"""Which fits a stacking run makes."""

from collections.abc import Collection, Iterator
from itertools import combinations, permutations
from math import ceil
from typing import NamedTuple

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.folds import inner_folds
from workbench.engine.evaluation.holdout import Holdout
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.learner import Learner, stratified_sample
from workbench.engine.runtime.arrays import Ints
from workbench.engine.stacking.settings import StackSettings

TRIAL_FOLDS = 3
_SHARED_FITS = range(5, 21)  # with fewer folds the inner fits starve; with more they are too many
_INNER_FOLDS = 5
_ENOUGH, _FEW_ROWS = 0.7, 100
"""Fits on this share of the rows show level 1 how the members will do, unless the rows are few."""
_MANY_ROWS = 1000
"""From so many rows on, that holds for any table with a continuous target."""
_SPARE = 0.1  # of a fold: a few rows more are not worth a whole fold more

Serves = list[tuple[int, slice]]


class SharedFit(NamedTuple):
    folds: list[int]
    """Those that it leaves out."""
    pairs: list[tuple[int, int]]
    """The pairs of them for which no earlier fit serves."""


def outer_fits(plan: Plan) -> list[Holdout]:
    """Return each split as a holdout. These are the fits that are tested."""
    return [Holdout(name, plan.problem.samples, *rows) for name, *rows in plan.splits]


def inner_fits(plan: Plan, settings: StackSettings) -> Iterator[tuple[Holdout, Serves]]:
    """Yield each inner fit, and which of its predictions serve which split."""
    samples, splits = plan.problem.samples, plan.splits

    def holdout(name: str, training: Ints, test: Ints) -> Holdout:
        if len(training) > settings.inner_rows:
            classes = samples.without_values(training).classes
            training = training[stratified_sample(settings.inner_rows, classes, settings.seed)]
        return Holdout(name, samples, training, test)

    if not needs_inner_fits(settings):
        return
    if plan.folds in _SHARED_FITS:
        # A fit without folds i and j predicts j for outer fold i, and i for outer fold j.
        for first in range(0, len(splits), plan.folds):
            for folds, pairs in _shared_fits(plan, settings):
                left_out = [splits[first + fold] for fold in folds]
                test = np.concatenate([split.test for split in left_out])
                ends = np.cumsum([0, *(len(split.test) for split in left_out)]).tolist()
                place = {fold: slice(*ends[at : at + 2]) for at, fold in enumerate(folds)}
                training = np.delete(np.arange(len(samples.classes)), test)
                fit = holdout(" and ".join(split.name for split in left_out), training, test)
                yield fit, [(first + i, place[j]) for pair in pairs for i, j in permutations(pair)]
        return
    for index, split in enumerate(splits):
        parts = inner_folds(plan.problem, split.training, _INNER_FOLDS, settings.seed)
        for part, rows in enumerate(parts):
            yield holdout(f"{split.name} part {part}", *rows), [(index, slice(None))]


def _shared_fits(plan: Plan, settings: StackSettings) -> list[SharedFit]:
    """Leave out more than two folds at once, as long as the others hold the rows wanted."""
    rows, columns = plan.problem.samples.values.shape
    share = settings.inner_rows / rows
    if columns > rows >= _FEW_ROWS or (settings.task is Task.REGRESSION and rows >= _MANY_ROWS):
        share = min(share, _ENOUGH)
    if plan.problem.groups is not None:  # Many rows do not make up for few groups.
        share = max(share, _ENOUGH)
    return covering(plan.folds, plan.folds - max(ceil(share * plan.folds - _SPARE), 1))


def covering(count: int, size: int) -> list[SharedFit]:
    """Return few sets of two to `size` folds, so that every pair of folds lies in one of them."""
    waiting, fits = list(combinations(range(count), 2)), []

    def pairs_in(folds: Collection[int]) -> list[tuple[int, int]]:
        return [(i, j) for i, j in waiting if i in folds and j in folds]

    while waiting:
        folds = list(waiting[0])
        while len(folds) < size:
            choices = ([*folds, other] for other in range(count))
            larger = max(choices, key=lambda choice: len(pairs_in(choice)))
            if pairs_in(larger) == pairs_in(folds):
                break
            folds = larger
        fits.append(SharedFit(folds, pairs := pairs_in(folds)))
        waiting = [pair for pair in waiting if pair not in pairs]
    return fits


def member_fit_sizes(plan: Plan, settings: StackSettings) -> list[tuple[int, int]]:
    """Estimate the training and test rows of each of a member's fits, outer ones first."""
    outer = _outer_sizes(plan)
    if not needs_inner_fits(settings):
        return outer
    if plan.folds in _SHARED_FITS:
        training, test = np.mean(outer, axis=0).astype(int).tolist()  # Groups make folds unequal.
        tested = [len(folds) * test for folds, _ in _shared_fits(plan, settings)]
        inner = [(training + test - rows, rows) for rows in tested] * (len(outer) // plan.folds)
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


def level1_rows(plan: Plan, settings: StackSettings, split: int | None) -> Ints:
    """Return the rows that level 1 learns from in a split, or with None in the saved model.

    Nothing is tested on that model, so it may learn from the first split's test rows too.
    """
    _, training, test = plan.splits[split or 0]
    return (
        np.concatenate((training, test)) if split is None and settings.test != "file" else training
    )


def needs_inner_fits(settings: StackSettings) -> bool:
    """Whether level 1, a threshold, a calibration or intervals must learn from training rows."""
    for_itself = settings.needs_held_out_rows(settings.members[0])
    return settings.protocol == "nested" and (not settings.alone or for_itself)


def needs_trials(settings: StackSettings) -> bool:
    """Whether level 1 must be cross-validated in the training rows, for a choice or intervals."""
    chooses = len(settings.metas) > 1 or settings.tune_threshold
    return settings.task is Task.REGRESSION or (settings.protocol == "nested" and chooses)


def encoding_of(meta: Learner, settings: StackSettings) -> str:
    """Return the name of the form in which this level-1 learner gets the members' outputs."""
    return meta.encoding or settings.meta_input
