"""Trains each member on its own bootstrap sample, and collects the members' predictions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.task import Task
from workbench.engine.evaluation.balancing import balanced, weighed
from workbench.engine.learners.learner import Model
from workbench.engine.learners.trees.model import Trees
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.kinds import kinds_of
from workbench.engine.pruning.race import Race
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.arrays import Floats, Ints, Singles
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

MOST_SUPPORTS = 400_000_000


class Grown(NamedTuple):
    kind: str
    model: Model
    draws: Ints
    """How often its bootstrap drew each row."""


def grow_members(
    training: Samples,
    groups: Ints | None,
    settings: PruneSettings,
    seed: int,
    progress: Progress,
    wide: bool = False,
) -> Iterator[Grown]:
    """Yield the fitted members. Whole groups are drawn, so an out-of-bag row's group is out too.

    `wide` asks for the mixed pool of a wide table. For classes, its kinds get unequal shares.
    """
    kinds = kinds_of(training.with_mean_weight_one(), settings, wide, progress)
    bags = _bootstraps(training, groups, settings, seed)
    race = None
    if wide and training.task is Task.CLASSIFICATION:
        race = Race(weighed(training, settings), len(kinds), settings.pool_size)
    for number in range(settings.pool_size):
        place, draws = race.next_kind() if race else number % len(kinds), next(bags)
        kind, fit = kinds[place]
        model = fit(draws, derive_seed(seed, number))
        if race:
            race.enter(place, model, draws)
        yield Grown(kind, model, draws)
        progress.check()


def votes_of(members: Sequence[Model], values: Floats, progress: Progress) -> Ints:
    """Return each member's predicted class, as (members, rows)."""
    votes = np.empty((len(members), len(values)), np.int16)
    for line, member in zip(votes, members, strict=True):
        if isinstance(member, Trees) and len(member.roots) == 1:
            line[:] = member.votes(values)
        else:
            line[:] = member.outputs(values).argmax(axis=1)
        progress.check()
    return votes


def values_of(members: Sequence[Model], values: Floats, progress: Progress) -> Floats:
    """Return each member's prediction of a continuous target, as (members, rows)."""
    predicted = np.empty((len(members), len(values)))
    for line, member in zip(predicted, members, strict=True):
        line[:] = member.outputs(values)[:, 0]
        progress.check()
    return predicted


def supports_of(members: Sequence[Model], rows: Samples, progress: Progress) -> Singles:
    """Return each member's probabilities, as (members, rows, classes)."""
    shape = len(members), len(rows.classes), rows.class_count
    if np.prod(shape) > MOST_SUPPORTS:
        raise UserError(
            "RRC, minimum difference and META-DES need every member's probability of every class "
            "on every row, which is too much here. Leave them out, or use fewer members or rows."
        )
    supports = np.empty(shape, np.float32)
    for line, member in zip(supports, members, strict=True):
        line[:] = member.outputs(rows.values)
        progress.check()
    return supports


def _bootstraps(
    training: Samples, groups: Ints | None, settings: PruneSettings, seed: int
) -> Iterator[Ints]:
    random, rows = np.random.default_rng(seed), len(training.classes)
    units = np.arange(rows) if groups is None else np.unique(groups, return_inverse=True)[1]
    size = count = int(units.max()) + 1
    chances = None
    if settings.balance:
        factors = balanced(training).weights / training.weights
        chances = np.bincount(units, factors) / np.bincount(units)
        chances /= chances.sum()
        # Fewer draws, or a rare class would be in every bag, and never in a validation row.
        size = max(round(1 / float(chances @ chances)), count // 10)
    size = min(size, max(settings.most_rows * count // rows, 1))
    while True:
        yield np.bincount(random.choice(count, size, p=chances), minlength=count)[units]
