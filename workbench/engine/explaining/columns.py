"""Which columns matter to a model, measured on rows that it was not fitted on.

Giving a test row the values of another one raises its loss. Shapley values share that rise
among the columns (Casalicchio et al. 2019). Replacing one column at a time would find nothing where
many columns tell the same, because the others make up for it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.engine.data.clusters import Cluster, column_clusters, spectrum_places
from workbench.engine.data.problem import Problem
from workbench.engine.data.size import size_of
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.result import Entrant
from workbench.engine.evaluation.uncertainty import SIGNIFICANT, Estimate
from workbench.engine.explaining import responses
from workbench.engine.explaining.losses import LOSSES
from workbench.engine.explaining.shapley import (
    cost_of_row,
    opposite_orders,
    players_of,
    walk_blocks,
    walked,
)
from workbench.engine.explaining.tested import Tested, refit, tested_splits, units_of
from workbench.engine.native.random import derive_seed
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.storage.bounds import shaped
from workbench.engine.storage.registry import stored

LEAST_SHARE = 0.01
"""Of the whole rise. With many rows, an effect of no account can be significant."""
_ROWS = (200, 2000)
_CURVE_ROWS = (10, 200)
_MOST_PAIRS = 4000
_MOST_DONORS = 20
_MOST_WORK = 80_000_000


@stored("column-effect")
@dataclass(frozen=True, eq=False)
class ColumnEffect:
    cluster: Cluster
    """Of `result.plan.problem.predictors`."""
    importance: Estimate
    """Its part of the rise in loss."""
    stands_out: bool
    grid: Floats
    """Values of its first column: numbers across the range, or the commonest labels."""
    responses: Floats
    """(grid, outputs): the mean prediction when every row is given that value."""


@stored("importance")
@dataclass(frozen=True, eq=False)
class Importance:
    effects: tuple[ColumnEffect, ...]
    """The most important first."""
    whole: Estimate
    """The rise in loss when all columns are replaced. The effects sum to it."""
    rows: int
    wavelengths: Floats
    """For each predictor; NaN if it is no part of a spectrum."""

    @property
    def standing_out(self) -> list[ColumnEffect]:
        return [effect for effect in self.effects if effect.stands_out]

    @property
    def columns_standing_out(self) -> int:
        return sum(len(effect.cluster.columns) for effect in self.standing_out)

    def check_problem(self, problem: Problem) -> None:
        shaped(self.wavelengths, "f8", len(problem.predictors))
        for effect in self.effects:
            effect.cluster.check_columns(len(problem.predictors))
            shaped(effect.responses, "f8", len(effect.grid), problem.target.output_count)


def measure_importance(result: StackResult, entrant: Entrant, progress: Progress) -> Importance:
    """Measure any entrant but the baseline. Where predictions are costly, fewer rows are used."""
    from scipy.stats import false_discovery_control

    plan, problem, samples = result.plan, result.plan.problem, result.plan.problem.samples
    random = np.random.default_rng(derive_seed(result.settings.seed, "effects"))
    progress.report(0, "Finding the columns that go together")
    clusters = column_clusters(samples.values, problem.predictors, samples.classes, progress)
    affordable = _MOST_WORK // (cost_of_row(size_of(samples)) * (len(clusters) + 1))
    most_rows = int(np.clip(affordable // 2, *_ROWS))
    splits, tested = tested_splits(plan, most_rows, random), list[Tested]()
    for split in splits:
        progress.report(0.3 * len(tested) / len(splits), "Refitting the tested models")
        one = refit(result, entrant, split, random, progress.silent())
        tested.append(one._replace(rows=random.permutation(one.rows)[:most_rows]))
    behind = (one.model.preprocessing.columns_behind(None) for one in tested)
    if selected := [columns for columns in behind if columns is not None]:
        clusters = _clusters_among(np.unique(np.concatenate(selected)), problem, progress)
    rows = np.concatenate([one.rows for one in tested])
    donors = int(np.clip(min(affordable // 2, _MOST_PAIRS) // len(rows), 1, _MOST_DONORS))
    rises = _rises(result, tested, clusters, donors, random, progress)
    [whole], _ = _estimates(plan, rows, rises.sum(axis=1, keepdims=True))
    estimates, p_values = _estimates(plan, rows, rises)
    discoveries = false_discovery_control(p_values) < SIGNIFICANT
    curve_rows = int(np.clip(affordable // (4 * responses.POINTS), *_CURVE_ROWS))

    def effect(at: int) -> ColumnEffect:
        clear = whole.low > 0 and discoveries[at]
        stands_out = bool(clear and estimates[at].mean >= LEAST_SHARE * whole.mean)
        curve = responses.response(clusters[at], tested, samples, curve_rows, progress)
        return ColumnEffect(clusters[at], estimates[at], stands_out, *curve)

    effects: list[ColumnEffect] = []
    with running(effect, range(len(clusters)), result.settings.jobs, progress) as finished:
        for _, found in finished:
            effects.append(found)
            progress.report(0.85 + 0.15 * len(effects) / len(clusters), "Finding the responses")
    effects.sort(key=lambda found: (-found.importance.mean, found.cluster.columns[0]))
    wavelengths = np.full(len(problem.predictors), np.nan)
    banded, numbers = spectrum_places(samples.values, problem.predictors)
    wavelengths[banded] = numbers
    return Importance(tuple(effects), whole, len(rows), wavelengths)


def _clusters_among(columns: Ints, problem: Problem, progress: Progress) -> tuple[Cluster, ...]:
    """A column that no fold selected must not share the credit of those that go with it."""
    values, named = problem.samples.values[:, columns], [problem.predictors[at] for at in columns]
    found = column_clusters(values, named, problem.samples.classes, progress)
    return tuple(cluster._replace(columns=columns[cluster.columns]) for cluster in found)


def _rises(
    result: StackResult,
    tested: Sequence[Tested],
    clusters: Sequence[Cluster],
    donors: int,
    random: np.random.Generator,
    progress: Progress,
) -> Floats:
    """(rows, clusters): each one's part of a row's rise in loss, over so many donors."""
    samples, units, count = result.plan.problem.samples, units_of(result.plan), len(clusters)
    columns, width = samples.values.shape[1], size_of(samples).inputs + samples.output_count
    players = players_of([cluster.columns for cluster in clusters], columns)
    walks = []
    for one in tested:
        given = np.concatenate(
            [_donors(row, one.donors, units, donors, random) for row in one.rows]
        )
        turns = opposite_orders(len(given), count, random)
        own, given = np.repeat(one.rows, 2 * donors), np.repeat(given, 2)
        blocks = walk_blocks(len(own), count + 1, width)
        walks += [(one.model, own[block], given[block], turns[block]) for block in blocks]

    def work(at: int) -> Floats:
        model, own, given, turns = walks[at]

        def loss(rows: Floats) -> Floats:
            progress.check()
            outputs = model.outputs(rows.reshape(-1, columns)).reshape(*rows.shape[:2], -1)
            return LOSSES[result.task].of(outputs, samples.observed[own])

        return walked(loss, samples.values[own], samples.values[given], players, turns)

    parts: dict[int, Floats] = {}
    with running(work, range(len(walks)), result.settings.jobs, progress) as finished:
        for at, found in finished:
            parts[at] = found
            progress.report(0.3 + 0.55 * len(parts) / len(walks), "Replacing the columns")
    changes = np.concatenate([parts[at] for at in range(len(walks))])
    return np.asarray(changes.reshape(-1, 2 * donors, count).mean(axis=1))


def _donors(row: int, offered: Ints, units: Ints, count: int, random: np.random.Generator) -> Ints:
    """They are of other groups if there are any: a replicate's values would change nothing."""
    few = offered if len(offered) <= 500 else random.choice(offered, 500, replace=False)
    others = few[units[few] != units[row]]
    return np.resize(random.permutation(others if len(others) else few[few != row]), count)


def _estimates(plan: Plan, rows: Ints, rises: Floats) -> tuple[list[Estimate], Floats]:
    """Each column's mean over the rows, and the two-sided p-value for a true mean of 0.

    A group counts once. In cross-validation two rows each help to predict the other, which about
    doubles the variance, as the correction of Nadeau and Bengio (2003) has it.
    """
    from scipy.special import stdtr, stdtrit

    weights = plan.problem.samples.weights[rows] / plan.problem.samples.weights[rows].sum()
    means, units = weights @ rises, np.unique(units_of(plan)[rows], return_inverse=True)[1]
    if (count := int(units.max()) + 1) < 2:
        return [Estimate(mean, math.nan, math.nan) for mean in means.tolist()], np.ones(len(means))
    totals = np.zeros((count, len(means)))
    np.add.at(totals, units, weights[:, None] * (rises - means))
    widening = (1 + plan.folds * plan.overlap) * count / (count - 1)
    errors = np.sqrt(widening * np.square(totals).sum(axis=0))
    margins = stdtrit(count - 1, 1 - SIGNIFICANT / 2) * errors
    ends = np.column_stack((means, means - margins, means + margins)).tolist()
    rounding = 1e-9 * (1.0 if (targets := plan.problem.samples.targets) is None else targets.std())
    p_values = 2 * stdtr(count - 1, -np.abs(means) / np.maximum(errors, rounding))
    return [Estimate(*one) for one in ends], p_values
