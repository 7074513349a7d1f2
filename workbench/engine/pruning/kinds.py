"""The kinds of member in each pool, for either task."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.engine.data.recipe.fitted import Selection
from workbench.engine.data.samples import Samples
from workbench.engine.data.size import size_of
from workbench.engine.data.task import Task
from workbench.engine.learners.learner import Learner, Model
from workbench.engine.learners.ranks import Ranked, rank_columns
from workbench.engine.learners.regression.regressor import as_modelled, in_own_units
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_trees
from workbench.engine.learners.trees.splitting import CART, EXTRA, RANDOM, Rules
from workbench.engine.pruning.oblique import ObliqueKind, grow_oblique
from workbench.engine.pruning.ridge_tree import (
    OnColumns,
    RidgeTree,
    best_columns,
    grow_ridge_tree,
    quick_ridge,
)
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.wide import WIDE_KINDS, WideKind, grow_wide, standard_inputs
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

_OBLIQUE_KINDS = (
    ObliqueKind("Oblique (random)", 24, 3, False, 0),
    ObliqueKind("Oblique (4 columns)", 12, 4, True, 0.4),
    ObliqueKind("Oblique (16 columns)", 8, 16, True, 0),
)
_BEST_COLUMNS = 8
ON_BEST = f"Ridge + tree (best {_BEST_COLUMNS})"
_CORRECTED_ROWS = 3
"""The least in a leaf of the tree that corrects a ridge regression."""

_Fit = Callable[[Ints, int], Model]
"""From how often each row was drawn, and a seed."""
Kind = tuple[str, _Fit]


def kinds_of(
    training: Samples, settings: PruneSettings, wide: bool, progress: Progress
) -> list[Kind]:
    """Return the title of each kind of member in the pool, and how to fit one."""
    if settings.pool == "learners":
        if not settings.learners:
            raise UserError("The pool has no learners. Choose at least one, or a pool of trees.")
        fits = _Fits(training, progress)
        return [(learner.short_title, fits.bagged(learner)) for learner in settings.learners]
    if training.task is Task.CLASSIFICATION:
        return _for_classes(_Fits(training, progress), settings.pool, wide)

    def unlogged(fit: _Fit) -> _Fit:
        return lambda draws, seed: in_own_units(fit(draws, seed), training)

    kinds = _for_numbers(_Fits(as_modelled(training), progress), settings.pool, wide)
    return [(title, unlogged(fit)) for title, fit in kinds]


class _Fits:
    """Ways to fit a member on a bootstrap of these rows."""

    def __init__(self, training: Samples, progress: Progress) -> None:
        self.training, self.progress = training, progress
        self.columns = len(training.label_counts)

    def weighted(self, draws: Ints) -> Samples:
        return replace(self.training, weights=self.training.weights * draws)

    def bag(self, draws: Ints) -> Samples:
        return self.weighted(draws).take(draws > 0)

    def bagged(self, learner: Learner) -> _Fit:
        return lambda draws, seed: learner.fit_tuned(self.bag(draws), seed, self.progress).model

    def tree(self, rules: Rules) -> _Fit:
        ranked, progress = self._ranked, self.progress
        return lambda draws, seed: grow_trees(
            self.weighted(draws), rules, seed, progress, 1, ranked
        )

    @cached_property
    def _ranked(self) -> Ranked:
        return rank_columns(self.training, self.progress)


def _rules(method: int, candidates: float, least_leaf: float = 1.0) -> Rules:
    return Rules(method, int(np.ceil(candidates)), least_leaf, NO_DEPTH_LIMIT)


def _for_classes(fits: _Fits, pool: str, wide: bool) -> list[Kind]:
    training, columns, progress = fits.training, fits.columns, fits.progress

    def oblique(kind: ObliqueKind) -> _Fit:
        return lambda draws, seed: grow_oblique(fits.bag(draws), kind, seed, progress)

    def discriminant(kind: WideKind) -> _Fit:
        return lambda draws, seed: grow_wide(training, inputs, draws, kind, seed, progress)

    if pool == "rf":
        return [("Forest tree", fits.tree(_rules(RANDOM, columns.bit_length(), 0.0)))]
    if pool == "extra-trees":
        return [("Extra tree", fits.tree(_rules(EXTRA, columns**0.5)))]
    # Where one or two columns decide, only the trees that try every column do well.
    cart = "CART", fits.tree(_rules(CART, columns))
    if pool == "cart":
        return [cart]
    if not wide:
        return [cart, *((kind.title, oblique(kind)) for kind in _OBLIQUE_KINDS)]
    inputs = standard_inputs(training)
    return [cart, *((kind.title, discriminant(kind)) for kind in WIDE_KINDS)]


def _for_numbers(fits: _Fits, pool: str, wide: bool) -> list[Kind]:
    training, columns, progress = fits.training, fits.columns, fits.progress
    cart = "CART", fits.tree(_rules(CART, columns))
    extra = "Extra tree", fits.tree(_rules(EXTRA, columns))
    if pool != "mixed":
        forest = "Forest tree", fits.tree(_rules(CART, columns / 3))
        return [{"cart": cart, "rf": forest, "extra-trees": extra}[pool]]

    def ridge_tree(bag: Samples, seed: int) -> RidgeTree:
        rules = _rules(EXTRA, len(bag.label_counts), _CORRECTED_ROWS)
        return grow_ridge_tree(bag, rules, seed, progress)

    def on_best(draws: Ints, seed: int) -> OnColumns:
        best = best_columns(training, inputs, np.flatnonzero(draws), _BEST_COLUMNS)
        narrow = Selection(best).apply(fits.weighted(draws))
        return OnColumns(best, ridge_tree(narrow.take(draws > 0), seed))

    linear: list[Kind] = [
        ("Ridge", fits.bagged(quick_ridge(size_of(training)))),
        ("Ridge + tree", lambda draws, seed: ridge_tree(fits.bag(draws), seed)),
    ]
    if not wide:
        return [cart, extra, *linear]
    # A few telling columns are drowned in a formula of thousands.
    inputs = standard_inputs(training)
    return [cart, (ON_BEST, on_best), *linear]
