"""Which members a pruned stack keeps. Each split chooses from its training rows' predictions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.calibration import fit_calibration
from workbench.engine.learners.learner import stratified_sample
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.front import Front, FrontPoint, smallest_within
from workbench.engine.pruning.pareto import GENERATIONS, draw_search, search_weighted_front
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.blend import soften
from workbench.engine.stacking.fits import level1_rows
from workbench.engine.stacking.level0 import seen_by_level_1
from workbench.engine.stacking.limit import TOLERANCE, Limit
from workbench.engine.stacking.result import MemberRun
from workbench.engine.stacking.settings import StackSettings

_LEAST_GAIN = 1e-4
_MOST_ROWS, _MOST_CELLS = 100_000, 1_000_000
"""Of one member's predictions. More hardly change which members suit each other."""
_DRAWS_A_SUBSET = 50


class Fronts(NamedTuple):
    """The subsets that the search found, by rising price. Members are positions among the runs."""

    prices: list[int]
    splits: list[Front]
    final: Front
    """From all the rows that the saved model's level 1 learns from."""

    def price_of(self, point: FrontPoint) -> int:
        return sum(self.prices[member] for member in point.members)

    def chosen(self, front: Front, limit: Limit) -> FrontPoint:
        """Return the best point within the limit, or the cheapest if there is none."""
        if limit.most is None:
            return smallest_within(front, TOLERANCE * front[-1].error)
        return next((p for p in reversed(front) if self.price_of(p) <= limit.most), front[0])

    def kept(self, runs: Sequence[MemberRun], limit: Limit) -> list[list[MemberRun]]:
        """Return the members that each split keeps, and last those of the saved model."""
        points = [self.chosen(front, limit) for front in (*self.splits, self.final)]
        return [[runs[member] for member in point.members] for point in points]


def search_fronts(
    plan: Plan,
    runs: Sequence[MemberRun],
    prices: list[int],
    settings: StackSettings,
    progress: Progress,
) -> Fronts:
    generations = min(_DRAWS_A_SUBSET * 2 ** len(runs), GENERATIONS)
    draws = draw_search(len(runs), derive_seed(settings.seed, "subsets"), generations)

    def search(split: int | None) -> Front:
        products = residual_products(plan, runs, split, settings, progress)
        front = search_weighted_front(products, np.array(prices, np.int64), draws, progress)
        worthwhile = [front[0]]
        for point in front:
            if point.error < (1 - _LEAST_GAIN) * worthwhile[-1].error:
                worthwhile.append(point)
        return tuple(worthwhile)

    splits = range(len(plan.splits))
    with running(search, [*splits, None], settings.jobs, progress) as finished:
        found = dict(finished)
    return Fronts(prices, [found[split] for split in splits], found[None])


def residual_products(
    plan: Plan,
    runs: Sequence[MemberRun],
    split: int | None,
    settings: StackSettings,
    progress: Progress,
) -> Floats:
    """Return the table G for which w'Gw is the squared error of the average by weights w.

    It is of the rows that level 1 learns from in that split, or with None in the saved model. For
    classes it is the Brier score, of members that are calibrated as the blend does it. For a
    continuous target it is a share of the best member's, so that its units do not matter.
    """
    samples = plan.problem.samples.without_values(level1_rows(plan, settings, split))
    places: Ints = np.arange(len(samples.classes))
    if len(places) > (most := min(_MOST_ROWS, _MOST_CELLS // samples.output_count)):
        places = stratified_sample(most, samples.classes, settings.seed)
    samples = samples.without_values(places)
    classes, weights = samples.classes, samples.weights
    residuals = np.empty((len(runs), len(places), samples.output_count))
    for run, own in zip(runs, residuals, strict=True):
        progress.check()
        outputs = seen_by_level_1(plan, run, split or 0)[places]
        if samples.task is Task.CLASSIFICATION:
            shares = soften(run.calibrations[split or 0].of(outputs))
            outputs = fit_calibration(shares, classes, weights, False, progress).of(shares)
        own[:] = samples.residuals(outputs) * np.sqrt(weights / weights.sum() / 2)[:, None]
    flat = residuals.reshape(len(runs), -1)
    if samples.task is Task.REGRESSION:
        flat /= np.linalg.norm(flat, axis=1).min() or 1
    return flat @ flat.T
