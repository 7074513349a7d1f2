"""Kappa pruning: members are added by how little they agree, by Cohen's kappa."""

from functools import cached_property

import numpy as np

from workbench.engine.pruning.orderings.ordering import Ordering
from workbench.engine.runtime.arrays import Floats, Ints


class Kappa(Ordering):
    name = "kappa"
    title = "Kappa"
    citation = "Margineantu and Dietterich 1997"
    meaning = "Adds the member that agrees least with the vote, one at a time."

    def start(self) -> list[int]:
        """Return the pair of members that agrees least."""
        from workbench.engine.pruning.ballot import disagreements

        agreed = 1 - disagreements(self.ballot.votes, self.ballot.weights, self.progress)
        pairs = _kappa(agreed, self._member_shares @ self._member_shares.T)
        np.fill_diagonal(pairs, np.inf)
        return list(divmod(int(pairs.round(9).argmin()), len(pairs)))

    def costs(self, members: Ints) -> Floats:
        from workbench.engine.pruning.ballot import NO_VOTE, agreement, majority

        votes = self.ballot.votes[members]
        vote = majority(votes, self.ballot.class_count)
        vote[votes.max(axis=0) == NO_VOTE] = NO_VOTE
        agreed = agreement(self.ballot.votes, vote, self.ballot.weights)
        return _kappa(agreed, self._member_shares @ self._shares(vote))

    @cached_property
    def _member_shares(self) -> Floats:
        return np.array([self._shares(votes) for votes in self.ballot.votes])

    def _shares(self, votes: Ints) -> Floats:
        """How often each class is voted for."""
        from workbench.engine.pruning.ballot import NO_VOTE, share

        counts = np.bincount(votes - NO_VOTE, self.ballot.weights, self.ballot.class_count + 1)[1:]
        return share(counts, counts.sum())


def _kappa(agreed: Floats, by_chance: Floats) -> Floats:
    return 1 - np.divide(1 - agreed, np.maximum(1 - by_chance, 1e-12))
