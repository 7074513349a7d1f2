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

    def bounds(self, predicted: Floats, members: Floats) -> Floats:
        """Return (rows, 2), from the predictions and those of the members, as (rows, members)."""
        centres = self.scaled(predicted)
        widths = self.signs(predicted, members) @ self.weights
        bounds = np.column_stack((centres - widths, centres + widths))
        if self.log_scale:
            bounds = np.exp(np.minimum(bounds, 700))
        elif self.never_negative:
            bounds = np.maximum(bounds, 0)
        return np.column_stack((np.fmin(bounds[:, 0], predicted), np.fmax(bounds[:, 1], predicted)))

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


def fit_interval_rule(rows: Samples, predicted: Floats, members: Floats) -> IntervalRule:
    """Fit the rule on predictions for these rows, by models that saw neither them nor their groups.

    Each group has one vote, shared among its rows, since a new case is from a new group.
    """
    observed, log_scale = rows.observed, rows.log_scale
    ends = np.array([predicted.min(), predicted.max()])
    if log_scale:
        ends = np.log(np.clip(ends, observed.min(), None))
    rule = IntervalRule(
        np.zeros(4), float(ends[0]), float(ends[1]), log_scale, bool(observed.min() >= 0)
    )
    errors = np.abs(rule.scaled(observed) - rule.scaled(predicted))
    units = np.arange(len(errors)) if rows.groups is None else rows.groups
    _, units, sizes = np.unique(units, return_inverse=True, return_counts=True)
    votes = rows.weights / sizes[units]
    if not errors.any():
        return rule
    signs = rule.signs(predicted, members)
    weights = _expected_error(signs, errors, votes, len(sizes))
    ratios = errors / (signs @ weights)
    ratio = _conformal_quantile(ratios, votes, _independent_units(ratios, units, sizes))
    return rule._replace(weights=ratio * weights)


def _independent_units(ratios: Floats, groups: Ints, sizes: Ints) -> float:
    """A group of replicates is worth one row, and a site whose rows err apart is worth them all."""
    pairs, centred = float(sizes @ (sizes - 1)), ratios - ratios.mean()
    if not pairs or not centred.any():
        return len(sizes)
    products = np.square(np.bincount(groups, centred)).sum() - centred @ centred
    correlation = np.clip(products / pairs / centred.var(), 0, 1)
    return float(len(sizes) ** 2 / (correlation + (1 - correlation) / sizes).sum())


def _expected_error(signs: Floats, errors: Floats, votes: Floats, units: int) -> Floats:
    """Least squares, shrunk towards an error that is half constant and half disagreement."""
    from scipy.optimize import nnls

    means, usual = np.average(signs, axis=0, weights=votes), np.average(errors, weights=votes)
    means[means <= 1e-9 * usual] = np.inf  # A sign that never shows gets no weight.
    means[0] = 1
    roots = np.sqrt(votes / votes.sum())
    fitted = nnls(signs / means * roots[:, None], errors / usual * roots)[0]
    prior = np.array([0.5, 0.5, 0, 0] if np.isfinite(means[1]) else [1.0, 0, 0, 0])
    share = max(_PRIOR_ROWS / (_PRIOR_ROWS + units), _LEAST_PRIOR)
    return np.asarray((share * prior + (1 - share) * fitted) * usual / means)


def _conformal_quantile(ratios: Floats, votes: Floats, units: float) -> float:
    """The new case counts as one more unit. With under nine, the largest ratio must do."""
    order = np.argsort(ratios)
    shares = np.cumsum(votes[order]) / votes.sum()
    place = int(np.searchsorted(shares, COVERAGE * (units + 1) / units - 1e-12))
    return float(ratios[order[min(place, len(order) - 1)]])
