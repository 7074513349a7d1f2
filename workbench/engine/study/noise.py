"""The noise experiment of Hu et al. (2019): train on disturbed rows, and test on clean ones."""

from dataclasses import replace

import numpy as np

from workbench.engine.data.problem import Problem
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.judging import training_rows
from workbench.engine.pruning.methods import methods_to_test
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.trial import Trial, split_repeat
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress
from workbench.engine.study.result import NoiseFigures


def takes_noise(problem: Problem) -> bool:
    return bool((problem.samples.label_counts == 0).any())


def with_noise(problem: Problem, training: Ints, variance: float, seed: int) -> Problem:
    """Gaussian noise on the training rows' numbers, as if those ran from 0 to 1 in each column.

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
    problem: Problem, settings: PruneSettings, variance: float, progress: Progress
) -> NoiseFigures:
    """On the same splits and with the same seeds as a pruning run."""
    names = methods_to_test(settings.methods)

    def work(repeat: int) -> list[tuple[float, int]]:
        seed, thirds = split_repeat(problem, settings, repeat)
        training = training_rows(thirds[:2], settings)
        noisy = with_noise(problem, training, variance, derive_seed(seed, "noise"))
        trial = Trial(noisy, settings, repeat, progress.silent(), lambda: None)
        return [(outcome.error, outcome.size) for outcome in map(trial.score, names)]

    scores = np.empty((2, len(names), settings.repeats))
    with running(work, range(settings.repeats), settings.jobs, progress) as finished:
        for done, (repeat, outcomes) in enumerate(finished, 1):
            scores[:, :, repeat] = np.transpose(outcomes)
            progress.report(done / settings.repeats, "Testing with noise")
    errors, sizes = (dict(zip(names, means, strict=True)) for means in scores.mean(axis=2).tolist())
    return NoiseFigures(variance, errors, sizes)
