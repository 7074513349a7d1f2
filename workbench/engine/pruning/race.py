"""Shares a pool out among kinds of member, by how well each kind does out of bag."""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.learner import Model
from workbench.engine.runtime.arrays import Ints

_IN_TURN = 0.4
_VOTERS = 20


class Race:
    """The kinds take turns at first. Each later member is of the kind that leads at the time."""

    def __init__(self, training: Samples, kinds: int, members: int) -> None:
        self._training, self._in_turn = training, _IN_TURN * members
        self._grown = np.zeros(kinds, np.int64)
        self._tallies = np.zeros((kinds, len(training.classes), training.class_count))
        self._scores = np.full(kinds, -np.inf)
        self._units = np.arange(len(training.classes))
        if training.groups is not None:
            self._units = np.unique(training.groups, return_inverse=True)[1]

    def next_kind(self) -> int:
        """Of equals, it is the one with the fewest members."""
        scores = self._scores if self._grown.sum() >= self._in_turn else self._grown
        return int(np.lexsort((self._grown, scores))[0])

    def enter(self, kind: int, member: Model, draws: Ints) -> None:
        """Count a member's votes on the rows of which it has seen no relative."""
        unseen = np.flatnonzero(np.bincount(self._units, draws)[self._units] == 0)
        votes = member.outputs(self._training.values).argmax(axis=1)
        self._tallies[kind, unseen, votes[unseen]] += 1
        self._grown[kind] += 1
        self._scores[kind] = self._brier_score(kind)

    def _brier_score(self, kind: int) -> float:
        """That of a pruned model of this kind alone, as `smooth.py` defines it.

        It does not depend on how many members the kind has so far. With too few to tell, it leads.
        """
        tally, weights = self._tallies[kind], self._training.weights
        voters, right = tally.sum(axis=1), tally[np.arange(len(tally)), self._training.classes]
        couples = weights @ (voters * (voters - 1))
        if not couples:
            return -np.inf
        disagreement = 1 - weights @ (tally * (tally - 1)).sum(axis=1) / couples
        error = 1 - weights @ right / (weights @ voters)
        return float(error - disagreement / 2 * (1 - 1 / _VOTERS))
