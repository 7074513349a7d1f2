"""Intervals and tests for any score, which allow for overlapping training rows and for groups.

Each block of the test is left out in turn (a jackknife). For accuracy that is the same as taking
each fold's own score, but it also works for scores that one small fold leaves undefined. The
variance is then widened for the overlap of training rows, as in Nadeau and Bengio (2003).

The interval of a bounded score is Wilson's, which is symmetric on the logit scale, for as many rows
as would give that variance. They are never more than the test has independent units. Any other
interval is at least as wide as random blocks of those units would make it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.metrics import METRICS, Metric, Predictions, of_numbers
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.ranking import Statistic, auc_statistic
from workbench.engine.evaluation.units import units_of_auc, units_of_mean_recall
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.storage.registry import stored

SIGNIFICANT = 0.05
_FEW_BLOCKS = 5
_Z = 1.959964
_AUC = METRICS["auc"]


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
    statistic = _statistic(plan, metric, predictions)
    if _is_mean_of_repeats(plan, metric):
        return float(_jackknife(plan.blocks, statistic, averaged=True)[0])
    return statistic(slice(None))


def estimate(plan: Plan, metric: Metric, predictions: Predictions) -> Estimate:
    """Return the score of the whole test, with its 95% interval."""

    def under(one: Plan) -> Estimate:
        blocks, own = _merged(one, predictions) if metric.of_labels else (one.blocks, predictions)
        if metric.task is Task.REGRESSION:
            blocks, own = _condensed(one, predictions)
        scores = _jackknife(blocks, _statistic(one, metric, own), _is_mean_of_repeats(one, metric))
        return _interval(one, metric, scores)

    is_loss = metric.sign < 0 or metric.is_smooth_loss
    return _widest(*map(under, _blockings(plan))) if is_loss else under(plan)


def estimate_sums(
    plan: Plan,
    cells: Ints,
    count: int,
    weights: Floats,
    statistics: Callable[[Floats], Floats | list[float]],
) -> list[Estimate]:
    """Estimate unbounded statistics of the total weight that the entries put in `count` cells."""
    found = [
        [_t_test(one, scores)[0] for scores in _of_sums(one, cells, count, weights, statistics).T]
        for one in _blockings(plan)
    ]
    return list(map(_widest, *found))


def share_in_cells(
    plan: Plan, cells: Ints, hits: Bools, weights: Floats, rows: Floats
) -> list[Estimate]:
    """Estimate the share of hits in each cell, which has so many rows. Repeats add no certainty."""

    def shares(sums: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.asarray(sums[1::2] / (sums[::2] + sums[1::2]))

    whole = _blockings(plan)[-1]
    scores = _of_sums(whole, 2 * cells + hits, 2 * len(rows), weights, shares)
    return [
        _share(_t_test(whole, own)[0], size / plan.rows_per_unit)
        for own, size in zip(scores.T, rows.tolist(), strict=True)
    ]


def estimate_share(
    plan: Plan, share: Callable[[Predictions], float], predictions: Predictions, among: Bools
) -> Estimate:
    """Estimate a share `among` only some entries, as sensitivity is among the positives."""
    blocks, own = _merged(plan, predictions)
    scores = _jackknife(blocks, lambda kept: share(own.take(kept)))
    units = np.count_nonzero(np.bincount(plan.rows[among])) / plan.rows_per_unit
    return _share(_t_test(plan, scores)[0], units)


def coverage(plan: Plan, predictions: Predictions) -> Estimate:
    """Estimate the share of the observed values that lie within their prediction intervals."""
    cells, rows = np.zeros(len(plan.rows), np.int64), np.array([len(plan.tested_rows)], np.float64)
    return share_in_cells(plan, cells, predictions.covered, predictions.weights, rows)[0]


def compare(
    plan: Plan, metric: Metric, first: Predictions, second: Predictions, *, guess: bool = False
) -> Difference:
    """Test which predictions score better, with a paired, two-sided test.

    `guess` says that the second are guesses. The blocks may agree by luck, so a lead over guesses
    must also be more than luck gives so many units.
    """
    averaged = _is_mean_of_repeats(plan, metric)
    sides = [_statistic(plan, metric, side) for side in (first, second)]
    scores = _jackknife(plan.blocks, lambda kept: [side(kept) for side in sides], averaged)
    if guess and metric.task is Task.CLASSIFICATION and plan.rows_per_unit > 1:
        # A group of one class is guessed all right or all wrong, which says nothing of the model.
        scores[:, 1] = scores[0, 1]
    lead, least_error = metric.sign * (scores[:, 0] - scores[:, 1]), 0.0
    if guess and not metric.is_smooth_loss:
        span = metric.high - metric.low
        chance = min(max((scores[0, 1] - metric.low) / span, 0), 1)
        mine, most = _scaled(_t_test(plan, scores[:, 0])[0], metric), _units(plan, metric, chance)
        # With the units of its own interval, a clear lead has an interval that lies above chance.
        variance = (
            chance * (1 - chance) / min(most, _implied(mine, _units(plan, metric, mine.mean)))
        )
        if metric is METRICS["accuracy"] and plan.rows_per_unit == 1:  # As in McNemar's test.
            variance = max(variance, _differing(first, second) / most)
        least_error = span * math.sqrt(variance)
    elif metric.of_labels and metric.sign > 0 and len(scores) <= _FEW_BLOCKS:
        # So few leads are often equal by luck, which would make the smallest one certain.
        least_error = math.sqrt(_differing(first, second) / len(plan.tested_rows))
    own, other = scores[0].tolist()
    unit = (max(own, other) or 1.0) if metric.in_units else 1.0
    return Difference((own, other), *_t_test(plan, lead, least_error, unit))


def _differing(first: Predictions, second: Predictions) -> float:
    return float(np.average(first.hits != second.hits, weights=first.weights))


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

    metric = METRICS["balanced-accuracy" if balanced else "accuracy"]
    methods = _jackknife(blocks, accuracies, _is_mean_of_repeats(plan, metric)).T
    return tuple(_interval(plan, metric, scores).complement for scores in methods)


def wilson(rate: float, rows: float) -> tuple[float, float]:
    """Return Wilson's (1927) 95% interval for a share of so many independent rows."""
    shrink = _Z**2 / rows
    margin = (shrink * rate * (1 - rate) + shrink**2 / 4) ** 0.5
    return (rate + shrink / 2 - margin) / (1 + shrink), (rate + shrink / 2 + margin) / (1 + shrink)


def _merged(plan: Plan, predictions: Predictions) -> tuple[Ints, Predictions]:
    """One entry for each block's cell of the confusion matrix, with the block of each.

    A score of the predicted classes stays the same, and takes no time on a long table.
    """
    classes = predictions.probabilities.shape[1]
    shape = int(plan.blocks.max()) + 1, classes, classes
    if math.prod(shape) > len(plan.blocks):
        return plan.blocks, predictions
    cells = np.ravel_multi_index((plan.blocks, predictions.classes, predictions.predicted), shape)
    weights = np.bincount(cells, predictions.weights).astype(np.float64)
    used = np.flatnonzero(weights)
    blocks, true, predicted = np.unravel_index(used, shape)
    unknown = np.full((len(used), classes), np.nan, np.float32)
    return blocks, Predictions(true, weights[used], predicted, unknown)


def _condensed(plan: Plan, predictions: Predictions) -> tuple[Ints, Predictions]:
    """As `_merged`, for a continuous target: four entries stand for each block.

    They have its weight, its mean absolute and squared error, and its target's mean and variance.
    """
    weights = np.bincount(plan.blocks, predictions.weights)
    used = np.flatnonzero(weights)

    def mean(values: Floats) -> Floats:
        sums = np.bincount(plan.blocks, predictions.weights * values)
        return np.asarray(sums / np.where(weights > 0, weights, 1))

    observed, errors = predictions.observed - predictions.observed[0], np.abs(predictions.residuals)
    centres, absolute, squared = mean(observed), mean(errors), mean(errors**2)
    spreads = np.sqrt(mean((observed - centres[plan.blocks]) ** 2))
    # A share of the weight has an error of this size, and the rest has none.
    size = squared / np.where(absolute > 0, absolute, 1)
    share = np.minimum(absolute / np.where(size > 0, size, 1), 1)
    values = centres[:, None] + spreads[:, None] * (1, -1, 1, -1)
    parts = weights[:, None] / 2 * np.column_stack((share, share, 1 - share, 1 - share))
    fields = values, parts, values - size[:, None] * (1, 1, 0, 0)
    return used.repeat(4), of_numbers(*(field[used].ravel() for field in fields))


def _blockings(plan: Plan) -> list[Plan]:
    """The plans to try for a score that has no Wilson's interval to keep it from being too sure.

    Stratified splits all have the same share of each class, so they hide how much that varies.
    """
    return [plan, plan.by_units] if plan.overlap else [plan]


def _widest(*found: Estimate) -> Estimate:
    lows, highs = [one.low for one in found], [one.high for one in found]
    return Estimate(found[0].mean, float(np.fmin.reduce(lows)), float(np.fmax.reduce(highs)))


def _of_sums(
    plan: Plan,
    cells: Ints,
    count: int,
    weights: Floats,
    statistics: Callable[[Floats], Floats | list[float]],
) -> Floats:
    """As `_jackknife`, but it reads the entries only twice, however many blocks there are."""
    total, entries = np.bincount(cells, weights, count), np.bincount(cells, minlength=count)
    scores = [statistics(total.astype(np.float64))]
    for block in plan.block_entries if len(plan.block_entries) > 1 else ():
        own = cells[block]
        # A cell that is left empty must be exactly so, and not a rounding error.
        emptied = np.bincount(own, minlength=count) == entries
        others = total - np.bincount(own, weights[block], count)
        scores.append(statistics(np.where(emptied, 0.0, others)))
    return np.array(scores)


def _is_mean_of_repeats(plan: Plan, metric: Metric) -> bool:
    """Whether the score is worked out in each repeat of thirds, and not from all counts together.

    Probabilities of different models should not be ranked together. An accuracy is averaged as in
    Hu et al., unless groups make the thirds unequal. A mean of RMSEs would be too low, as the few
    large errors of a skewed target fall in only some thirds.
    """
    if not plan.averaged or metric.task is Task.REGRESSION:
        return False
    return not metric.of_labels or (metric.percent and plan.problem.groups is None)


def _statistic(plan: Plan, metric: Metric, predictions: Predictions) -> Statistic:
    if metric is _AUC and plan.folds:
        return auc_statistic(plan, predictions)
    return lambda kept: metric.of(predictions.take(kept))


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


def _t_test(
    plan: Plan, scores: Floats, least_error: float = 0.0, unit: float = 1.0
) -> tuple[Estimate, float]:
    """From a jackknife's scores: the interval, and the p-value for a true value of 0.

    `unit` is the size of the scores behind a difference, which tells what is only rounding.
    """
    from scipy.special import stdtr, stdtrit  # slow to import, and only needed at a run's end

    whole, without = float(scores[0]), scores[1:][~np.isnan(scores[1:])]
    count = len(without)
    if count < 2 or math.isnan(whole):
        return Estimate(whole, math.nan, math.nan), math.nan
    error = (count - 1) * without.std(ddof=1) * math.sqrt(1 / count + plan.overlap)
    margin = float(stdtrit(count - 1, 1 - SIGNIFICANT / 2) * error)
    p_value = float(2 * stdtr(count - 1, -abs(whole) / max(error, 1e-12 * unit)))
    if least_error:  # It is known, and not estimated from the blocks, so it needs no t.
        margin = max(margin, _Z * least_error)
        p_value = max(p_value, math.erfc(abs(whole) / least_error / math.sqrt(2)))
    return Estimate(whole, whole - margin, whole + margin), p_value


def _interval(plan: Plan, metric: Metric, scores: Floats) -> Estimate:
    """From a jackknife's scores: an interval that stays within the metric's bounds."""
    found = _t_test(plan, scores)[0]
    if math.isnan(found.mean):
        return found
    if metric.is_smooth_loss:  # It is judged on the log scale.
        loss = found if metric.sign < 0 else found.complement
        factor = math.exp(min((loss.high - loss.mean) / (loss.mean or 1), 700))
        if metric.sign > 0:
            return Estimate(found.mean, 1 - loss.mean * factor, 1 - loss.mean / factor)
        return Estimate(found.mean, found.mean / factor, min(found.mean * factor, metric.high))
    scaled, span = _scaled(found, metric), metric.high - metric.low
    share = _share(scaled, _units(plan, metric, scaled.mean))
    low, high = metric.low + span * share.low, metric.low + span * share.high
    if plan.overlap and metric.sign > 0:
        # Testing a group makes its class rarer in training, which can drive a score far below
        # chance. That says nothing about new rows, so it never rules chance out.
        chance = 0.5 if metric is _AUC or metric.low < 0 else 1 / len(plan.class_sizes)
        high = max(high, metric.low + span * chance)
    return Estimate(found.mean, low, high)


def _share(found: Estimate, units: float) -> Estimate:
    """Wilson's interval for a share of so many units, or of as few as its t-interval implies."""
    if math.isnan(found.mean):
        return found
    rate = min(max(found.mean, 0.0), 1.0)
    low, high = wilson(rate, _implied(found, units))
    return Estimate(found.mean, min(max(low, 0.0), rate), max(min(high, 1.0), rate))


def _implied(share: Estimate, units: float) -> float:
    """The units that would give a share this t-interval, but no more than there are."""
    rate, margin = share.mean, share.high - share.mean
    if margin > 1e-9 and 0 < rate < 1:
        return min(units, rate * (1 - rate) * (_Z / margin) ** 2)
    return units


def _scaled(found: Estimate, metric: Metric) -> Estimate:
    """A bounded score as a share of its range."""
    return Estimate(*((end - metric.low) / (metric.high - metric.low) for end in astuple(found)))


def _units(plan: Plan, metric: Metric, score: float) -> float:
    """The most independent rows of which this score is as sure as a share would be."""
    sizes = plan.class_sizes
    if metric is _AUC:
        return units_of_auc(sizes, score) / plan.rows_per_unit
    by_class = metric in (METRICS["balanced-accuracy"], METRICS["f1"])
    return (units_of_mean_recall(sizes) if by_class else int(sizes.sum())) / plan.rows_per_unit
