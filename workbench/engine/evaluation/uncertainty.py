"""Intervals and tests for any score, which allow for overlapping folds and for groups.

Each block of the test is left out in turn (a jackknife). For accuracy that is the same as taking
each fold's own score, but it also works for scores that one small fold leaves undefined. The
variance is then widened for the overlap of training rows, as in Nadeau and Bengio (2003).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.engine.evaluation.metrics import Metric, Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.scores import Estimate, wilson
from workbench.engine.runtime.arrays import Bools

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Difference:
    """Positive if the first is better."""

    size: Estimate
    p_value: float

    @property
    def clear(self) -> bool:
        return self.p_value < SIGNIFICANT


def estimate(plan: Plan, metric: Metric, predictions: Predictions) -> Estimate:
    if metric.percent:
        return estimate_share(plan, metric.of, predictions, np.ones(len(plan.blocks), np.bool_))
    found = _jackknife(plan, lambda kept: metric.of(predictions.take(kept))).size
    return Estimate(found.mean, max(found.low, metric.low), min(found.high, metric.high))


def estimate_share(
    plan: Plan, share: Callable[[Predictions], float], predictions: Predictions, among: Bools
) -> Estimate:
    """Never narrower than Wilson's interval for the rows that it is a share of."""
    found = _jackknife(plan, lambda kept: share(predictions.take(kept))).size
    if math.isnan(found.mean):
        return found
    low, high = wilson(found.mean, len(np.unique(plan.rows[among])))
    return Estimate(found.mean, max(min(low, found.low), 0.0), min(max(high, found.high), 1.0))


def compare(plan: Plan, metric: Metric, first: Predictions, second: Predictions) -> Difference:
    def lead(kept: Bools) -> float:
        return metric.sign * (metric.of(first.take(kept)) - metric.of(second.take(kept)))

    return _jackknife(plan, lead)


def _jackknife(plan: Plan, statistic: Callable[[Bools], float]) -> Difference:
    from scipy.special import stdtr, stdtrit  # slow to import, and only needed at a run's end

    whole, blocks = statistic(np.ones(len(plan.blocks), np.bool_)), np.unique(plan.blocks)
    without = np.array([statistic(plan.blocks != block) for block in blocks if len(blocks) > 1])
    without = without[~np.isnan(without)]
    count = len(without)
    if count < 2 or math.isnan(whole):
        return Difference(Estimate(whole, math.nan, math.nan), math.nan)
    error = (count - 1) * without.std(ddof=1) * math.sqrt(1 / count + plan.overlap)
    margin = float(stdtrit(count - 1, 1 - SIGNIFICANT / 2) * error)
    p_value = float(2 * stdtr(count - 1, -abs(whole) / max(error, 1e-12)))
    return Difference(Estimate(whole, whole - margin, whole + margin), p_value)
