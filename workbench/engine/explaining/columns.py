"""Which columns matter to a stack, and how, measured on rows that it was not fitted on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.data.recipe.learned import SelectBest
from workbench.engine.data.size import Size, size_of
from workbench.engine.evaluation.metrics import Predictions, joined
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.native.random import derive_seed
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.model import StackModel, fit_stack
from workbench.engine.stacking.result import StackResult
from workbench.engine.storage.registry import stored

MOST_COLUMNS = 200
_MOST_SPLITS = 10
_ROWS = 1500
_SHUFFLES = 3
_CURVE_ROWS = 200
_CURVE_POINTS = 12
_MOST_WORK = 300_000_000
"""Rows predicted times inputs: about half a minute of one core for the recommended stack."""


class _Effort(NamedTuple):
    columns: int
    rows: int
    curve_rows: int


def _effort(size: Size) -> _Effort:
    """Where a prediction is costly, fewer rows are used, and then fewer columns."""
    a_row = size.inputs + size.classes**2 // 5  # a machine for each pair of classes

    def a_column(rows: int, curve_rows: int) -> int:
        predicted = _SHUFFLES * min(rows, size.rows) + _CURVE_POINTS * min(curve_rows, size.rows)
        return a_row * predicted

    share = min(_MOST_WORK / (min(size.columns, MOST_COLUMNS) * a_column(_ROWS, _CURVE_ROWS)), 1)
    rows, curve_rows = max(round(share * _ROWS), 500), max(round(share * _CURVE_ROWS), 20)
    columns = np.clip(round(_MOST_WORK / a_column(rows, curve_rows)), 20, MOST_COLUMNS)
    return _Effort(int(columns), rows, curve_rows)


@stored("column-effect")
@dataclass(frozen=True, eq=False)
class ColumnEffect:
    column: int
    """Its position in `result.plan.problem.predictors`."""
    importance: Estimate
    """How much worse the run's metric gets when the column is shuffled: the mean, and the least
    and the greatest of the shuffles."""
    grid: Floats
    """Some of the column's values: numbers across its range, or its commonest labels."""
    responses: Floats
    """(grid, classes): the mean probabilities when every row is given that value."""


def column_effects(result: StackResult, progress: Progress) -> list[ColumnEffect]:
    """Return the columns' permutation importances and response curves, most important first.

    Of a wide table, only the columns that are most informative in training are measured.
    """
    plan, samples = result.plan, result.plan.problem.samples
    random = np.random.default_rng(derive_seed(result.settings.seed, "effects"))
    effort = _effort(size_of(samples))
    models: list[StackModel] = []
    parts: list[Ints] = []
    # Leaving one out makes many tiny splits: as many as are needed for some dozens of rows.
    splits = max(min(plan.folds, _MOST_SPLITS), min(plan.folds, 60 // len(plan.splits[0].test)), 1)
    chosen = random.permutation(max(plan.folds, 1))[:splits].tolist()
    for split in chosen:
        if sum(len(part) for part in parts) < effort.rows:
            progress.report(0.3 * len(models) / splits, "Refitting the tested models")
            models.append(fit_stack(result, progress, split))
            parts.append(random.permutation(plan.splits[split].test)[: effort.rows])
    rows, ends = np.concatenate(parts), np.cumsum(list(map(len, parts)))[:-1]
    values, width = samples.values[rows], size_of(samples).inputs + samples.class_count

    def probabilities(model: StackModel, changed: Floats) -> Floats:
        progress.check()
        return in_blocks(model.probabilities, changed, width, progress)

    def predict(changed: Floats) -> Predictions:
        return joined(map(_predict, models, np.split(changed, ends), parts))

    def _predict(model: StackModel, changed: Floats, part: Ints) -> Predictions:
        shares = probabilities(model, changed)
        labels = model.decide(shares)
        return Predictions(
            samples.classes[part], samples.weights[part], labels, shares.astype("f4")
        )

    before = result.metric.of(predict(values))
    orders = [random.permutation(len(rows)) for _ in range(_SHUFFLES)]
    few = [part[: -(-effort.curve_rows // len(parts))] for part in np.split(values, ends)]

    def effect(column: int) -> ColumnEffect:
        losses = [
            result.metric.sign * (before - result.metric.of(predict(_with(values, column, cells))))
            for cells in (values[order, column] for order in orders)
        ]
        grid = _grid(samples.values[:, column], samples.label_counts[column])
        curves = [
            _response(partial(probabilities, m), f, column, grid)
            for m, f in zip(models, few, strict=True)
        ]
        importance = Estimate(float(np.mean(losses)), min(losses), max(losses))
        responses = np.average(curves, axis=0, weights=list(map(len, few)))
        return ColumnEffect(column, importance, grid, responses)

    columns, effects = list(range(values.shape[1])), []
    if len(columns) > effort.columns:
        training = samples.take(plan.splits[chosen[0]].training)
        columns = SelectBest(count=effort.columns).fit(training, progress).columns.tolist()
    with running(effect, columns, result.settings.jobs, progress) as finished:
        for _, found in finished:
            effects.append(found)
            progress.report(0.3 + 0.7 * len(effects) / len(columns), "Shuffling each column")
    return sorted(effects, key=lambda found: (-found.importance.mean, found.column))


def _with(values: Floats, column: int, cells: Floats) -> Floats:
    changed = values.copy()
    changed[:, column] = cells
    return changed


def _grid(cells: Floats, labels: int) -> Floats:
    known = cells[~np.isnan(cells)]
    if labels or len(known) == 0:
        distinct, counts = np.unique(known, return_counts=True)
        return np.sort(distinct[np.argsort(-counts, kind="stable")[:_CURVE_POINTS]])
    return np.unique(np.quantile(known, np.linspace(0.02, 0.98, _CURVE_POINTS), method="nearest"))


def _response(
    probabilities: Callable[[Floats], Floats], rows: Floats, column: int, grid: Floats
) -> Floats:
    if len(grid) == 0:
        return probabilities(rows[:1])[:0]
    shares = probabilities(_with(np.tile(rows, (len(grid), 1)), column, np.repeat(grid, len(rows))))
    return np.asarray(shares.reshape(len(grid), len(rows), -1).mean(axis=1))
