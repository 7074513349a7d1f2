"""Intervals and tests for any score, which allow for overlapping training rows and for groups.

Each block of the test is left out in turn (a jackknife). For accuracy that is the same as taking
each fold's own score, but it also works for scores that one small fold leaves undefined. The
variance is then widened for the overlap of training rows, as in Nadeau and Bengio (2003).
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.engine.evaluation.metrics import METRICS, Metric, Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.storage.registry import stored

SIGNIFICANT = 0.05


@stored("estimate")
@dataclass(frozen=True)
class Estimate:
    """A score with its 95% interval."""

    mean: float
    low: float
    high: float

    @property
    def complement(self) -> "Estimate":
        """One minus this share, such as the error for an accuracy."""
        return Estimate(1 - self.mean, 1 - self.high, 1 - self.low)


@stored("difference")
@dataclass(frozen=True)
class Difference:
    """Two methods, compared on the same test rows."""

    scores: tuple[float, float]
    size: Estimate
    """Positive if the first method is the better one."""
    p_value: float

    @property
    def clear(self) -> bool:
        """Whether the difference is statistically significant."""
        return self.p_value < SIGNIFICANT

    @property
    def won(self) -> bool:
        """Whether the first method is significantly better."""
        return self.clear and self.size.mean > 0


def score_of_test(plan: Plan, metric: Metric, predictions: Predictions) -> float:
    """Return the score of the whole test, without the work of finding its interval."""
    if _is_mean_of_repeats(plan, metric):
        return estimate(plan, metric, predictions).mean
    return metric.of(predictions)


def estimate(plan: Plan, metric: Metric, predictions: Predictions) -> Estimate:
    """Return the score of the whole test, with its 95% interval."""
    averaged = _is_mean_of_repeats(plan, metric)
    scores = _jackknife(plan.blocks, lambda kept: metric.of(predictions.take(kept)), averaged)
    if metric.percent:
        return _share(plan, scores, _distinct_rows(plan))
    found = _t_test(plan, scores)[0]
    return Estimate(found.mean, max(found.low, metric.low), min(found.high, metric.high))


def estimate_share(
    plan: Plan, share: Callable[[Predictions], float], predictions: Predictions, among: Bools
) -> Estimate:
    """Estimate a share `among` only some entries, as sensitivity is among the positives."""
    scores = _jackknife(plan.blocks, lambda kept: share(predictions.take(kept)))
    return _share(plan, scores, len(np.unique(plan.rows[among])))


def compare(plan: Plan, metric: Metric, first: Predictions, second: Predictions) -> Difference:
    """Test which predictions score better, with a paired, two-sided test."""
    scores = _jackknife(
        plan.blocks,
        lambda kept: [metric.of(side.take(kept)) for side in (first, second)],
        _is_mean_of_repeats(plan, metric),
    )
    lead = metric.sign * (scores[:, 0] - scores[:, 1])
    return Difference((float(scores[0, 0]), float(scores[0, 1])), *_t_test(plan, lead))


def count_hits(plan: Plan, split: int, predicted: Sequence[Ints]) -> Floats:
    """Return the weight of the test rows that each method gets right in one split.

    The shape is (the split's blocks, methods, classes). That is all that `estimate_errors` needs,
    and it is far smaller than the predictions.
    """
    test = plan.problem.samples.without_values(plan.splits[split].test)
    blocks, places = np.unique(plan.blocks[plan.entries[split]], return_inverse=True)
    cells, shape = places * test.class_count + test.classes, (len(blocks), test.class_count)
    hits = np.empty((shape[0], len(predicted), shape[1]))
    for method, classes in enumerate(predicted):
        weights = test.weights * (classes == test.classes)
        hits[:, method] = np.bincount(cells, weights, math.prod(shape)).reshape(shape)
    return hits


def estimate_errors(plan: Plan, hits: Sequence[Floats], balanced: bool) -> tuple[Estimate, ...]:
    """Estimate each method's error, from every split's `count_hits`.

    It is the complement of what `estimate` gives for the accuracy, or the balanced accuracy.
    """
    classes, right = plan.problem.samples.classes, np.concatenate(hits)
    if not right.size:
        return ()
    tests = enumerate(plan.splits)
    tested = np.concatenate([count_hits(plan, n, [classes[split.test]]) for n, split in tests])
    blocks = np.concatenate([np.unique(plan.blocks[entries]) for entries in plan.entries])

    def accuracies(kept: Bools | slice) -> Floats:
        found, sizes = right[kept].sum(axis=0), tested[kept].sum(axis=(0, 1))
        if balanced:
            return np.asarray((found[:, sizes > 0] / sizes[sizes > 0]).mean(axis=1))
        return np.asarray(found.sum(axis=1) / sizes.sum())

    methods = _jackknife(blocks, accuracies, _is_mean_of_repeats(plan, METRICS["accuracy"])).T
    return tuple(_share(plan, scores, _distinct_rows(plan)).complement for scores in methods)


def wilson(rate: float, rows: float) -> tuple[float, float]:
    """Return Wilson's (1927) 95% interval for a share of so many independent rows."""
    shrink = 1.959964**2 / rows
    margin = (shrink * rate * (1 - rate) + shrink**2 / 4) ** 0.5
    return (rate + shrink / 2 - margin) / (1 + shrink), (rate + shrink / 2 + margin) / (1 + shrink)


def _is_mean_of_repeats(plan: Plan, metric: Metric) -> bool:
    """Whether the score is worked out in each repeat of thirds, and not from all counts together.

    Probabilities of different models should not be ranked together. An accuracy is averaged as in
    Hu et al., unless groups make the thirds unequal.
    """
    return plan.averaged and (
        not metric.of_labels or (metric.percent and plan.problem.groups is None)
    )


def _jackknife(
    blocks: Ints,
    statistic: Callable[[Bools | slice], float | list[float] | Floats],
    averaged: bool = False,
) -> Floats:
    """The statistic of the whole test, followed by its value without each block in turn."""
    if averaged:
        bounds = np.flatnonzero(np.diff(blocks, prepend=-1, append=-1))
        own = np.array([statistic(slice(*ends)) for ends in pairwise(bounds)])
        defined = own[~np.isnan(own).reshape(len(own), -1).any(axis=1)]
        if len(defined) < 2:
            return defined if len(defined) else own[:1]
        others = (defined.sum(axis=0) - defined) / (len(defined) - 1)
        return np.concatenate(([defined.mean(axis=0)], others))
    numbers = np.unique(blocks)
    without = [statistic(blocks != block) for block in numbers if len(numbers) > 1]
    return np.array([statistic(slice(None)), *without])


def _t_test(plan: Plan, scores: Floats) -> tuple[Estimate, float]:
    """From a jackknife's scores: the interval, and the p-value for a true value of 0."""
    from scipy.special import stdtr, stdtrit  # slow to import, and only needed at a run's end

    whole, without = float(scores[0]), scores[1:][~np.isnan(scores[1:])]
    count = len(without)
    if count < 2 or math.isnan(whole):
        return Estimate(whole, math.nan, math.nan), math.nan
    error = (count - 1) * without.std(ddof=1) * math.sqrt(1 / count + plan.overlap)
    margin = float(stdtrit(count - 1, 1 - SIGNIFICANT / 2) * error)
    p_value = float(2 * stdtr(count - 1, -abs(whole) / max(error, 1e-12)))
    return Estimate(whole, whole - margin, whole + margin), p_value


def _share(plan: Plan, scores: Floats, rows: int) -> Estimate:
    """An interval that is never narrower than Wilson's for the rows that it is a share of."""
    found = _t_test(plan, scores)[0]
    if math.isnan(found.mean):
        return found
    low, high = wilson(found.mean, rows)
    return Estimate(found.mean, max(min(low, found.low), 0.0), min(max(high, found.high), 1.0))


def _distinct_rows(plan: Plan) -> int:
    """At most so many different rows were tested."""
    return min(len(plan.blocks), len(plan.problem.table_rows))
