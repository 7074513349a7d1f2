"""Held-out predictions like those of a subset, on which its prediction intervals are fitted.

The subset's own will not do. It was chosen on the validation rows, so its errors there are too
small. And out of bag only a third of it can predict any one row, which makes them too large. So on
each row, each member gets a stand-in: a random member of its kind that has not seen the row.
"""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.evaluation.conformal import (
    IntervalRule,
    fit_interval_rule,
    rule_without_widths,
)
from workbench.engine.runtime.arrays import Bools, Floats, Ints

_LEAST_ROWS = 20


class StandIns:
    def __init__(self, rows: Samples, predicted: Floats, kinds: Sequence[str]) -> None:
        """`predicted` is (members, rows), with NaN where the member was trained on the row."""
        usable = np.asarray(~np.isnan(predicted).all(axis=0))
        if not usable.any():  # Every member has seen all of a tiny table. Guessing does no better.
            predicted, usable = np.full(predicted.shape, rows.mean_outputs[0]), ~usable
        self._rows, self._predicted = rows.without_values(usable), predicted.T[usable]
        self._kinds = np.array(kinds)
        self._turns = np.random.default_rng(0).random(self._predicted.shape)
        """On each row, the members stand in by rising turn."""
        self._turns[np.isnan(self._predicted)] = np.inf
        self._spares = np.take_along_axis(self._predicted, self._turns.argmin(axis=1)[:, None], 1)
        """For the rows that every member of some kind has seen."""

    def possible(self, values: Floats) -> Floats:
        """Return these predictions as any subset's rule leaves them."""
        return rule_without_widths(self._rows).possible(values)

    def rule_for(self, members: Ints) -> IntervalRule:
        """Fit the rule for the mean of these members."""
        own = np.isin(np.arange(len(self._kinds)), members)
        # Members that were picked by hand may be worse than their kind, which only they can show.
        each = max((self._casting(own, False), self._casting(own, True)), key=self._error)
        # In a small pool a kind may lack a stand-in. Its spare then hides how the kinds disagree.
        able, kinds = np.isfinite(self._turns), np.unique(self._kinds[own])
        whole = np.all([able[:, self._kinds == kind].any(axis=1) for kind in kinds], axis=0)
        rows = whole if whole.sum() >= _LEAST_ROWS else np.ones(len(whole), np.bool_)
        rule = fit_interval_rule(
            self._rows.without_values(rows), each[rows].mean(axis=1), each[rows]
        )
        return rule._replace(never_negative=rule_without_widths(self._rows).never_negative)

    def _casting(self, own: Bools, own_first: bool) -> Floats:
        """The stand-ins' predictions, as (rows, members). Where there are too few, they repeat."""
        parts = []
        for kind in np.unique(self._kinds[own]):
            alike = self._kinds == kind
            turns = self._turns[:, alike] - (own[alike] & own_first)
            able = np.isfinite(turns).sum(axis=1, keepdims=True)
            places = np.arange(own[alike].sum()) % np.maximum(able, 1)
            cast = np.take_along_axis(turns.argsort(axis=1), places, axis=1)
            found = np.take_along_axis(self._predicted[:, alike], cast, axis=1)
            parts.append(np.where(able > 0, found, self._spares))
        return np.hstack(parts)

    def _error(self, each: Floats) -> float:
        return float(np.abs(each.mean(axis=1) - self._rows.observed) @ self._rows.weights)
