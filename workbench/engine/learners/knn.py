"""k nearest neighbours."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_TYPICAL, Account
from workbench.engine.learners.learner import Learner, at_most
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need
from workbench.engine.storage.registry import stored


@stored("neighbours")
class KnnModel(NamedTuple):
    known: Samples
    neighbours: int
    by_distance: bool

    @property
    def holds_rows(self) -> bool:
        return True

    def outputs(self, values: Floats) -> Floats:
        rows, squares = nearest_rows(self.known, values, self.neighbours, Progress())
        weights = self.known.weights[rows]
        if self.by_distance:
            weights /= np.sqrt(squares) + 1e-6
        if self.known.targets is not None:
            return np.average(self.known.targets[rows], 1, weights, keepdims=True)
        votes = np.zeros((len(values), self.known.class_count))
        np.add.at(votes, (np.arange(len(values))[:, None], self.known.classes[rows]), weights)
        votes /= votes.sum(axis=1, keepdims=True)
        return votes

    def check_model(self, labels: Ints, classes: int) -> None:
        need(np.array_equal(self.known.label_counts, labels) and self.known.output_count == classes)
        need(self.neighbours > 0 and len(self.known.classes) > 0)


@dataclass(frozen=True)
class Knn(Learner):
    name = "knn"
    title = "Nearest neighbours"
    short_title = "kNN"
    summary = "Predicts by a vote of the k training rows that are nearest to the new one."
    noun = "k-nearest neighbours"
    citation = "Cover and Hart 1967"
    growth = 1.8

    neighbours: int = parameter(
        7, "Neighbours", "The number of rows that vote (k).", low=1, high=500, search=(1, 64)
    )
    by_distance: bool = parameter(
        True, "Weight by distance", "Each vote counts one over its distance."
    )
    most_rows: int = parameter(
        50_000, "Maximum rows", "A longer table is sampled down to this size.", low=10, high=10**7
    )

    @property
    def account(self) -> Account:
        votes = "votes weighted by inverse distance" if self.by_distance else "equal votes"
        distance = (
            "distances were Euclidean, on numbers scaled by their range, and a differing label "
            "counted as 1"
        )
        return Account(f"with k = {self.neighbours} and {votes}", distance, AS_TYPICAL)

    def memory(self, size: Size) -> float:
        return 40.0 * size.cells  # predicting scales a copy of the rows

    def fit(self, samples: Samples, seed: int, progress: Progress) -> KnnModel:
        progress.check()
        known = replace(at_most(self.most_rows, samples, seed), groups=None, memo=None)
        return KnnModel(known, self.neighbours, self.by_distance)
