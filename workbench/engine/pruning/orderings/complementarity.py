"""Complementarity: members are added for the rows that the vote still gets wrong."""

from functools import cached_property

import numpy as np

from workbench.engine.pruning.orderings.ordering import Ordering
from workbench.engine.runtime.arrays import Floats, Ints


class Complementarity(Ordering):
    name = "complementarity"
    title = "Complementarity"
    citation = "Martínez-Muñoz et al. 2009"
    meaning = "Adds the member most often right where the vote is wrong, one at a time."

    def costs(self, members: Ints) -> Floats:
        from workbench.engine.pruning.ballot import majority

        ballot = self.ballot
        wrong = majority(ballot.votes[members], ballot.class_count) != ballot.classes
        return -np.asarray(ballot.weights[wrong] @ self._hits[wrong])

    @cached_property
    def _hits(self) -> Floats:
        return self.ballot.hits.astype(np.float64)
