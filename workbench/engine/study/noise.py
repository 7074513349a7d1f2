"""The noise experiment of Hu et al. (2019): train on disturbed rows, and test on clean ones."""

from dataclasses import replace

import numpy as np

from workbench.engine.data.problem import Problem
from workbench.engine.data.table import Table
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.errors import errors_of_sums, sum_errors
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.trial import Trial, rows_and_seed
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress
from workbench.engine.study.result import NoiseFigures


def takes_noise(problem: Problem) -> bool:
    """Whether the table has a predictor that noise can be added to."""
    return bool((problem.samples.label_counts == 0).any())


def with_noise(problem: Problem, training: Ints, variance: float, seed: int) -> Problem:
    """Add Gaussian noise to the training rows' numbers, as if each column ran from 0 to 1.

    The columns keep their units, so no other row changes. One seed gives every variance the same
    draws, which keeps luck out of the differences between levels.
    """
    values, random = problem.samples.values.copy(), np.random.default_rng(seed)
    for column in np.flatnonzero(problem.samples.label_counts == 0):
        cells = values[training, column]
        span = np.fmax.reduce(cells) - np.fmin.reduce(cells)
        values[training, column] = cells + variance**0.5 * span * random.normal(size=len(cells))
    return replace(problem, samples=replace(problem.samples, values=values))


def run_noise(
    table: Table, settings: PruneSettings, variance: float, progress: Progress
) -> NoiseFigures:
    """Test one noise level, on the same splits and with the same seeds as a pruning run."""
    names, plan = settings.tested_methods, make_plan(table, settings)

    def work(split: int) -> tuple[Floats, list[int]]:
        rows, seed = rows_and_seed(plan, settings, split)
        noisy = with_noise(plan.problem, rows.training, variance, derive_seed(seed, "noise"))
        quiet = progress.silent(), lambda: None
        outcomes = list(
            map(Trial(replace(plan, problem=noisy), settings, split, *quiet).test, names)
        )
        sums = sum_errors(plan, split, [outcome.predictions.predicted for outcome in outcomes])
        return sums, [outcome.size for outcome in outcomes]

    splits, trials = range(len(plan.splits)), {}
    with running(work, splits, settings.jobs, progress) as finished:
        for split, found in finished:
            trials[split] = found
            progress.report(len(trials) / len(splits), "Testing with noise")
    sums, sizes = zip(*(trials[split] for split in splits), strict=True)
    errors = [error.mean for error in errors_of_sums(plan, sums, settings)]
    means = errors, np.mean(sizes, axis=0).tolist()
    return NoiseFigures(variance, *(dict(zip(names, mean, strict=True)) for mean in means))
