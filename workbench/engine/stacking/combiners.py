"""The votes: level-1 learners that give every member the same weight."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import shaped
from workbench.engine.storage.registry import stored


@stored("mixture")
class Mixture(NamedTuple):
    weights: Floats
    """For each member. With the weight behind `rest` they sum to one."""
    rest: Floats
    """(outputs,): the part that no member supplies."""

    def outputs(self, values: Floats) -> Floats:
        by_member = values.reshape(len(values), len(self.weights), -1)
        return np.asarray(np.einsum("rmc,m->rc", by_member, self.weights) + self.rest)

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.weights, "f8", len(labels) // classes)
        shaped(self.rest, "f8", classes)


def equal_mixture(samples: Samples) -> Mixture:
    members = samples.values.shape[1] // samples.output_count
    return Mixture(np.full(members, 1 / members), np.zeros(samples.output_count))


@stored("learner/vote")
@dataclass(frozen=True)
class MajorityVote(Learner):
    name = "vote"
    title = "Majority vote"
    short_title = "Vote"
    summary = "Each member has one vote. A tie goes to the first class."
    noun = "majority vote"
    encoding = "votes"

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Mixture:
        return equal_mixture(samples)


@stored("learner/mean")
@dataclass(frozen=True)
class MeanVote(Learner):
    name = "mean"
    title = "Mean vote"
    short_title = "Mean"
    summary = "Averages the members' probabilities."
    noun = "mean vote"
    encoding = "probabilities"

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Mixture:
        return equal_mixture(samples)
