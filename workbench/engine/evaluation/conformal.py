"""Prediction intervals for a continuous target, from residuals on held-out rows.

It is the normalised conformal method (Papadopoulos et al. 2008). Each residual is divided by the
error to expect of its row, and a quantile of those ratios then scales every new row's interval.
"""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

COVERAGE = 0.9
_PRIOR_ROWS = 50
"""With so many rows, the fitted error and the prior one count alike."""
_LEAST_PRIOR = 0.1
_TINY = 1e-300


@stored("interval-rule")
class IntervalRule(NamedTuple):
    """An interval's half width is a sum of the `_signs` of doubt, with weights never negative."""

    weights: Floats
    lowest: float
    highest: float
    """The ends of the held-out predictions, on the scale that is modelled."""
    log_scale: bool
    never_negative: bool

    def outputs(self, predicted: Floats, members: Floats) -> Floats:
        """Return each prediction with the ends of its interval. `members` is (rows, members)."""
        predicted = self.possible(predicted)
        centres = self.scaled(predicted)
        widths = self.signs(predicted, members) @ self.weights
        lower, upper = self.unscaled(centres - widths), self.unscaled(centres + widths)
        return np.column_stack((predicted, np.fmin(lower, predicted), np.fmax(upper, predicted)))

    def possible(self, values: Floats) -> Floats:
        """A formula can fall below 0, which an amount cannot."""
        return np.maximum(values, 0) if self.never_negative else values

    def unscaled(self, values: Floats) -> Floats:
        return np.exp(np.minimum(values, 700)) if self.log_scale else self.possible(values)

    def scaled(self, values: Floats) -> Floats:
        if not self.log_scale:
            return values
        # A linear level 1 can predict 0 or less, which has no logarithm.
        floor = max(np.exp(2 * self.lowest - self.highest - 1), _TINY)
        return np.asarray(np.log(np.maximum(values, floor)))

    def signs(self, predicted: Floats, members: Floats) -> Floats:
        """A constant, how far the members disagree, and how high and how low the prediction is."""
        centres = self.scaled(predicted)
        return np.column_stack(
            (
                np.ones(len(centres)),
                self.scaled(members).std(axis=1),
                np.maximum(centres - self.lowest, 0),
                np.maximum(self.highest - centres, 0),
            )
        )

    def check(self) -> None:
        shaped(self.weights, "f8", 4)
        need(self.weights >= 0)
        need(np.isfinite([*self.weights, self.lowest, self.highest]))


def rule_without_widths(rows: Samples) -> IntervalRule:
    """Return a rule that knows only the target's scale, and whether it can be negative."""
    return IntervalRule(np.zeros(4), 0.0, 0.0, rows.log_scale, bool(rows.observed.min() >= 0))


def fit_interval_rule(rows: Samples, predicted: Floats, members: Floats) -> IntervalRule:
    """Fit the rule on predictions for these rows, by models that saw neither them nor their groups.

    Every row counts, as in the scores. Groups only lower the number of independent ones.
    """
    rule, observed, row_weights = rule_without_widths(rows), rows.observed, rows.weights
    predicted = rule.possible(predicted)
    ends = np.array([predicted.min(), predicted.max()])
    if rule.log_scale:
        ends = np.log(np.clip(ends, observed.min(), None))
    rule = rule._replace(lowest=float(ends[0]), highest=float(ends[1]))
    errors = np.abs(rule.scaled(observed) - rule.scaled(predicted))
    units = np.arange(len(errors)) if rows.groups is None else rows.groups
    _, units, sizes = np.unique(units, return_inverse=True, return_counts=True)
    if not errors.any():
        return rule
    signs = rule.signs(predicted, members)
    weights = _expected_error(signs, errors, row_weights, len(sizes))
    ratios = errors / (signs @ weights)
    ratio = _conformal_quantile(ratios, row_weights, _independent_units(ratios, units, sizes))
    return rule._replace(weights=ratio * weights)


def _independent_units(ratios: Floats, groups: Ints, sizes: Ints) -> float:
    """A group of replicates is worth one row, and a site whose rows err apart is worth them all."""
    pairs, centred = float(sizes @ (sizes - 1)), ratios - ratios.mean()
    if not pairs or not centred.any():
        return len(sizes)
    products = np.square(np.bincount(groups, centred)).sum() - centred @ centred
    correlation = np.clip(products / pairs / centred.var(), 0, 1)
    return float(len(ratios) / (1 + correlation * pairs / len(ratios)))  # by Kish's design effect


def _expected_error(signs: Floats, errors: Floats, row_weights: Floats, units: int) -> Floats:
    """Least squares, shrunk towards an error that is half constant and half disagreement."""
    from scipy.optimize import nnls

    means, usual = (
        np.average(signs, axis=0, weights=row_weights),
        np.average(errors, weights=row_weights),
    )
    means[means <= 1e-9 * usual] = np.inf  # A sign that never shows gets no weight.
    means[0] = 1
    roots = np.sqrt(row_weights / row_weights.sum())
    fitted = nnls(signs / means * roots[:, None], errors / usual * roots)[0]
    prior = np.array([0.5, 0.5, 0, 0] if np.isfinite(means[1]) else [1.0, 0, 0, 0])
    share = max(_PRIOR_ROWS / (_PRIOR_ROWS + units), _LEAST_PRIOR)
    return np.asarray((share * prior + (1 - share) * fitted) * usual / means)


def _conformal_quantile(ratios: Floats, row_weights: Floats, units: float) -> float:
    """The new case counts as one more unit. With under nine, the largest ratio must do."""
    order = np.argsort(ratios)
    shares = np.cumsum(row_weights[order]) / row_weights.sum()
    place = int(np.searchsorted(shares, COVERAGE * (units + 1) / units - 1e-12))
    return float(ratios[order[min(place, len(order) - 1)]])
