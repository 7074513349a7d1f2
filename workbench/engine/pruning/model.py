"""A pruned ensemble as a model of its own."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Preprocessing, Samples
from workbench.engine.evaluation.conformal import IntervalRule
from workbench.engine.learners.knn import KnnModel
from workbench.engine.learners.learner import Model, check_models, columns_used, holds_rows
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.pruning.ballot import Ballot, count_votes
from workbench.engine.pruning.margin import consulted_members, votes_cast
from workbench.engine.pruning.pool import values_of, votes_of
from workbench.engine.runtime.arrays import Floats, Ints, Records
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored


@stored("margin-rows", renamed={"judges": "validation_rows"})
class MarginRows(NamedTuple):
    """What MCP needs. These are rows of the user's table."""

    validation_rows: Samples
    ballot: Ballot
    neighbours: int
    threshold: float


def mean_with_bounds(each: Floats, intervals: IntervalRule) -> Floats:
    """From (members, rows) of values, return each row's mean and the ends of its interval."""
    return intervals.outputs(each.mean(axis=0), each.T)


@stored("pruned", former={"intervals": None})
@dataclass(frozen=True, eq=False)
class PrunedModel:
    preprocessing: Preprocessing
    class_count: int
    """1 for a continuous target."""
    members: tuple[Model, ...]
    margin: MarginRows | None
    intervals: IntervalRule | None = None
    """For a continuous target."""

    def outputs(self, values: Floats) -> Floats:
        """Return each class's share of the votes, or the mean and the ends of its interval."""
        values, progress = self.preprocessing.of(values), Progress()
        if self.intervals:
            return mean_with_bounds(values_of(self.members, values, progress), self.intervals)
        votes = votes_of(self.members, values, progress)
        if self.margin:
            validation_rows, ballot, neighbours, threshold = self.margin
            regions, _ = nearest_rows(validation_rows, values, neighbours, progress)
            votes = votes_cast(votes, consulted_members(ballot, regions, threshold))
        tally = count_votes(votes, np.arange(len(votes)), self.class_count)
        return np.ascontiguousarray((tally / tally.sum(axis=0)).T)

    def decide(self, outputs: Floats) -> Records:
        """Return the class or the value that it predicts for each row of its outputs."""
        return outputs[:, 0] if self.intervals else np.asarray(outputs.argmax(axis=1))

    @property
    def holds_rows(self) -> bool:
        return bool(self.margin) or any(map(holds_rows, self.members))

    @property
    def columns_used(self) -> Ints | None:
        # MCP finds a row's neighbours by every column.
        return self.preprocessing.columns_behind(
            None if self.margin else columns_used(self.members)
        )

    def check_model(self, labels: Ints, classes: int) -> None:
        labels = self.preprocessing.check_step(labels, classes)
        need(type(self.class_count) is int and self.class_count == classes)
        need([(self.intervals is None) == (classes > 1), not (self.intervals and self.margin)])
        check_models(self.members, labels, classes)
        if self.margin:
            validation_rows, ballot, neighbours, _ = self.margin
            KnnModel(validation_rows, neighbours, False).check_model(labels, classes)
            shaped(ballot.votes, "i2", len(self.members), len(validation_rows.classes))
            need(ballot.class_count == classes)
