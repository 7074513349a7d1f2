"""AUC and ROC curves of a test that has several splits.

Each split has a model of its own, and the more rows of a class it tests, the fewer that model has
learned from. Ranking all splits' rows together would count this against the model. So rows are
ranked within their splits, and the splits are averaged with van Elteren's weights: the product of
the two sides' sizes, over their sum. So each row of a rare class counts about equally.
"""

from collections.abc import Callable

import numpy as np

from workbench.engine.evaluation.metrics import Predictions, class_auc, ratio
from workbench.engine.evaluation.plan import Plan
from workbench.engine.runtime.arrays import Bools, Floats

Statistic = Callable[[Bools | slice], float]
"""A score of the entries that are kept, which are whole blocks of the test."""

_LEAST_SHARE = 0.8  # of the rarer side's rows must be in splits that test both sides
_ROUNDING = 1.001


def rankings(plan: Plan, predictions: Predictions, label: int) -> list[tuple[float, Predictions]]:
    """Return the rankings, with their weights, whose mean ROC curve is that of this class.

    In each, class 0 is this class, and class 1 is all the others.
    """
    whole = _against_the_rest(predictions, label)
    weights = _split_weights(plan, whole)
    if weights is None:
        return [(1.0, bound) for bound in _bounds(plan, whole, label)]
    return [(w, whole.take(entries)) for w, entries in zip(weights, plan.entries, strict=True) if w]


def auc_of_class(plan: Plan, predictions: Predictions, label: int) -> float:
    return _class_statistic(plan, predictions, label)(slice(None))


def auc_statistic(plan: Plan, predictions: Predictions) -> Statistic:
    """Return the mean AUC of the classes of a cross-validation, for any of its blocks."""
    labels = np.unique(predictions.classes).tolist()
    by_class = [_class_statistic(plan, predictions, label) for label in labels]

    def mean(kept: Bools | slice) -> float:
        scores = np.array([statistic(kept) for statistic in by_class])
        return ratio(float(np.nansum(scores)), int(np.count_nonzero(~np.isnan(scores))))

    return mean


def _class_statistic(plan: Plan, predictions: Predictions, label: int) -> Statistic:
    whole = _against_the_rest(predictions, label)
    weights = _split_weights(plan, whole)
    if weights is None:
        bounds = _bounds(plan, whole, label)
        return lambda kept: sum(class_auc(bound.take(kept), 0) for bound in bounds) / 2
    pairs = zip(weights, plan.entries, strict=True)
    areas = np.array([w * class_auc(whole.take(entries), 0) if w else 0 for w, entries in pairs])
    firsts = [entries.start for entries in plan.entries]

    def mean(kept: Bools | slice) -> float:
        splits = kept if isinstance(kept, slice) else kept[firsts]
        return ratio(areas[splits].sum(), weights[splits].sum())

    return mean


def _against_the_rest(predictions: Predictions, label: int) -> Predictions:
    others = (predictions.classes != label).astype(np.int64)
    return Predictions(others, predictions.weights, others, predictions.probabilities[:, [label]])


def _sides(plan: Plan, whole: Predictions) -> Floats:
    """The weight of the class and of the rest in each split's test rows, as (2, splits)."""
    firsts = [entries.start for entries in plan.entries]
    return np.add.reduceat(whole.weights * (whole.classes == [[0], [1]]), firsts, axis=1)


def _split_weights(plan: Plan, whole: Predictions) -> Floats | None:
    """What each split counts for, or None if too many folds lack the class or the rest."""
    sides = _sides(plan, whole)
    mixed, rarer = sides.all(axis=0), sides[sides.sum(axis=1).argmin()]
    if not plan.folds:
        return np.asarray(mixed, np.float64)
    enough = rarer @ mixed >= _LEAST_SHARE * rarer.sum()
    return sides.prod(axis=0) / sides.sum(axis=0) if enough else None


def _bounds(plan: Plan, whole: Predictions, label: int) -> tuple[Predictions, Predictions]:
    """The worst and the best ranking of all folds' rows that their base rates leave open.

    A model may follow the base rate of its training rows wholly, partly or not at all, so undoing
    that rate could flatter it. In the mean of these two, a pair of rows is a tie if their order
    depends on how much is undone.
    """
    samples = plan.problem.samples
    total = np.bincount(samples.classes != label, samples.weights, 2)
    own, rest = np.maximum(total[:, None] - _sides(plan, whole), 1e-6)
    sizes = [len(split.test) for split in plan.splits]
    factors = np.repeat(total[0] / total[1] * rest / own, sizes)
    least, most = np.minimum(factors, 1) / _ROUNDING, np.maximum(factors, 1) * _ROUNDING
    given = whole.probabilities[:, 0].astype(np.float64)

    def scaled(of_class: Floats, of_rest: Floats) -> Predictions:
        raised = given * np.where(whole.classes == 0, of_class, of_rest)
        shares = (raised / (raised + 1 - given)).astype(np.float32)
        return Predictions(whole.classes, whole.weights, whole.predicted, shares[:, None])

    return scaled(least, most), scaled(most, least)
