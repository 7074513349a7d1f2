"""Trains each member on its own bootstrap sample, and collects the members' predictions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.evaluation.balancing import balanced, weighed
from workbench.engine.learners.learner import Learner, Model
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_trees
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import CART, EXTRA, RANDOM, Rules
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.oblique import ObliqueKind, grow_oblique
from workbench.engine.pruning.race import Race
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.wide import WIDE_KINDS, WideKind, grow_wide, standard_inputs
from workbench.engine.runtime.arrays import Floats, Ints, Singles
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

MOST_SUPPORTS = 400_000_000
_OBLIQUE_KINDS = (
    ObliqueKind("Oblique (random)", 24, 3, False, 0),
    ObliqueKind("Oblique (4 columns)", 12, 4, True, 0.4),
    ObliqueKind("Oblique (16 columns)", 8, 16, True, 0),
)

_Fit = Callable[[Ints, int], Model]
"""From how often each row was drawn, and a seed."""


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

    `wide` asks for the mixed pool of a wide table. Its kinds differ too much for equal shares.
    """
    kinds = _kinds(training.with_mean_weight_one(), settings, wide, progress)
    bags = _bootstraps(training, groups, settings, seed)
    race = Race(weighed(training, settings), len(kinds), settings.pool_size) if wide else None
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


def _kinds(
    training: Samples, settings: PruneSettings, wide: bool, progress: Progress
) -> list[tuple[str, _Fit]]:
    columns = len(training.label_counts)

    def weighted(draws: Ints) -> Samples:
        return replace(training, weights=training.weights * draws)

    def tree(method: int, candidates: float, least_leaf: float = 1.0) -> _Fit:
        rules = Rules(method, int(np.ceil(candidates)), least_leaf, NO_DEPTH_LIMIT)
        ranked = rank_columns(training, progress)
        return lambda draws, seed: grow_trees(weighted(draws), rules, seed, progress, 1, ranked)

    def oblique(kind: ObliqueKind) -> _Fit:
        return lambda draws, seed: grow_oblique(
            weighted(draws).take(draws > 0), kind, seed, progress
        )

    def bagged(learner: Learner) -> _Fit:
        return lambda draws, seed: (
            learner.fit_tuned(weighted(draws).take(draws > 0), seed, progress).model
        )

    match settings.pool:
        case "cart":
            return [("CART", tree(CART, columns))]
        case "rf":
            return [("Forest tree", tree(RANDOM, columns.bit_length(), 0.0))]
        case "extra-trees":
            return [("Extra tree", tree(EXTRA, columns**0.5))]
        case "mixed" if wide:
            inputs = standard_inputs(training)

            def discriminant(kind: WideKind) -> _Fit:
                return lambda draws, seed: grow_wide(training, inputs, draws, kind, seed, progress)

            discriminants = [(kind.title, discriminant(kind)) for kind in WIDE_KINDS]
            return [("CART", tree(CART, columns)), *discriminants]
        case "mixed":
            # Where one or two columns decide, only the trees that try every column do well.
            obliques = [(kind.title, oblique(kind)) for kind in _OBLIQUE_KINDS]
            return [("CART", tree(CART, columns)), *obliques]
    if not settings.learners:
        raise UserError("The pool has no learners. Choose at least one, or a pool of trees.")
    return [(learner.short_title, bagged(learner)) for learner in settings.learners]
