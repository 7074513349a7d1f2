"""Margin distance minimisation: members are added to bring every margin near a small target."""

from functools import cached_property

import numpy as np

from workbench.engine.pruning.orderings.ordering import Ordering
from workbench.engine.runtime.arrays import Floats, Ints

_AIM = 0.075


class MarginDistance(Ordering):
    name = "margin-distance"
    title = "Margin distance"
    citation = "Martínez-Muñoz et al. 2009"
    meaning = "Adds the member that brings the margins nearest a small target, one at a time."

    def start(self) -> list[int]:
        return []

    def costs(self, members: Ints) -> Floats:
        """Return the squared distance from the target, less a part that is the same for all."""
        steps, weights, squares = self._terms
        return np.asarray(squares - 2 * steps @ (weights * (_AIM - steps[members].sum(axis=0))))

    @cached_property
    def _terms(self) -> tuple[Floats, Floats, Floats]:
        """What each member adds to each row's margin; the rows' weights; each member's squares."""
        steps = (2.0 * self.ballot.hits - self.ballot.cast).T / len(self.ballot.votes)
        weights = self.ballot.weights / self.ballot.weights.mean()
        return steps, weights, steps**2 @ weights
