"""A method's test error: the share of rows that it gets wrong, or its RMSE."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.metrics import METRICS, Predictions, of_numbers
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.uncertainty import Estimate, count_hits, estimate, estimate_errors
from workbench.engine.runtime.arrays import Floats, Ints, Records


def error_of(settings: EvaluationSettings, predictions: Predictions) -> float:
    metric = settings.plain_metric
    return metric.of(predictions) if metric.sign < 0 else 1 - metric.of(predictions)


def as_error(settings: EvaluationSettings, score: Estimate) -> Estimate:
    """Turn a score by the `plain_metric` into an error, or an error back into that score."""
    return score if settings.plain_metric.sign < 0 else score.complement


def sum_errors(plan: Plan, split: int, predicted: Sequence[Records]) -> Floats:
    """Reduce several methods' predictions in one split to what `errors_of_sums` needs."""
    samples = plan.problem.samples
    if samples.task is Task.CLASSIFICATION:
        return count_hits(plan, split, predicted)
    test, cells = plan.splits[split].test, _cells(plan, split)[1]
    observed, weights = samples.observed[test], samples.weights[test]
    squares = [np.bincount(cells, weights * (one - observed) ** 2) for one in predicted]
    return np.column_stack([np.bincount(cells, weights), *squares])


def errors_of_sums(
    plan: Plan, sums: Sequence[Floats], settings: EvaluationSettings
) -> tuple[Estimate, ...]:
    """Estimate each method's error, from every split's `sum_errors`."""
    if plan.problem.samples.task is Task.CLASSIFICATION:
        return estimate_errors(plan, sums, settings.balance)
    (weights, *squares), coarse = np.concatenate(sums).T, _of_cells(plan)
    nothing = np.zeros(len(weights))
    residuals = (of_numbers(np.sqrt(one / weights), weights, nothing) for one in squares)
    return tuple(estimate(coarse, METRICS["rmse"], one) for one in residuals)


def _cells(plan: Plan, split: int) -> tuple[Ints, Ints]:
    """A cell is the entries that an interval always leaves out together.

    Return the first of each cell among the split's entries, and the cell of each of those.
    """
    entries = plan.entries[split]
    blocks, units = plan.blocks[entries], plan.by_units.blocks[entries]
    return np.unique(blocks * (units.max() + 1) + units, return_index=True, return_inverse=True)[1:]


def _of_cells(plan: Plan) -> Plan:
    """The plan with one entry for each cell, in which one row stands for each block of units."""
    units = plan.by_units.blocks
    stands_for = np.zeros(units.max() + 1, np.int64)
    stands_for[units] = plan.rows
    firsts = [entries.start + _cells(plan, n)[0] for n, entries in enumerate(plan.entries)]
    splits = (
        split._replace(test=stands_for[units[first]])
        for split, first in zip(plan.splits, firsts, strict=True)
    )
    return replace(plan, splits=tuple(splits), blocks=plan.blocks[np.concatenate(firsts)])
