"""A pruned ensemble as a model of its own."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Preprocessing, Samples
from workbench.engine.learners.learner import Model
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.pruning.ballot import Ballot, count_votes
from workbench.engine.pruning.margin import consulted_members, votes_cast
from workbench.engine.pruning.pool import votes_of
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.progress import Progress


class MarginRows(NamedTuple):
    """What MCP needs. These are rows of the user's table."""

    judges: Samples
    ballot: Ballot
    neighbours: int
    threshold: float


@dataclass(frozen=True, eq=False)
class PrunedModel:
    preprocessing: Preprocessing
    class_count: int
    members: tuple[Model, ...]
    margin: MarginRows | None

    def probabilities(self, values: Floats) -> Floats:
        """Each class's share of the votes."""
        values, progress = self.preprocessing.of(values), Progress()
        votes = votes_of(self.members, values, progress)
        if self.margin:
            judges, ballot, neighbours, threshold = self.margin
            regions, _ = nearest_rows(judges, values, neighbours, progress)
            votes = votes_cast(votes, consulted_members(ballot, regions, threshold))
        tally = count_votes(votes, np.arange(len(votes)), self.class_count)
        return np.ascontiguousarray((tally / tally.sum(axis=0)).T)
