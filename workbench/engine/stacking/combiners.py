"""Level-1 learners that weigh whole members, whatever the chosen encoding."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.data.samples import Samples
from workbench.engine.evaluation.balancing import class_shares
from workbench.engine.learners.learner import Learner
from workbench.engine.parameters import parameter
from workbench.engine.progress import Progress


class Mixture(NamedTuple):
    weights: Floats
    """For each member. With `rest` they sum to one."""
    rest: Floats
    """(classes,): the part that no member supplies."""

    def probabilities(self, values: Floats) -> Floats:
        by_member = values.reshape(len(values), len(self.weights), -1)
        return np.asarray(np.einsum("rmc,m->rc", by_member, self.weights) + self.rest)


def _equal_mixture(samples: Samples) -> Mixture:
    members = samples.values.shape[1] // samples.class_count
    return Mixture(np.full(members, 1 / members), np.zeros(samples.class_count))


@dataclass(frozen=True)
class MajorityVote(Learner):
    name = "vote"
    title = "Majority vote"
    short_title = "Vote"
    summary = "Each member has one vote. A tie goes to the first class."
    encoding = "votes"

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Mixture:
        return _equal_mixture(samples)


@dataclass(frozen=True)
class MeanVote(Learner):
    name = "mean"
    title = "Mean vote"
    short_title = "Mean"
    summary = "Averages the members' probabilities."
    encoding = "probabilities"

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Mixture:
        return _equal_mixture(samples)


@dataclass(frozen=True)
class Blend(Learner):
    """Breiman's (1996) stacked regression, with one weight a member for all classes."""

    name = "blend"
    title = "Weighted blend"
    short_title = "Blend"
    summary = "Averages the members' probabilities, with more weight for those that help."
    encoding = "probabilities"

    evenness: float = parameter(
        1.5,
        "Pull towards equal weights",
        "Keeps the weights steady on small tables.",
        low=0.001,
        high=1000,
    )

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Mixture:
        from scipy.optimize import nnls

        rows, weights = len(samples.classes), samples.with_mean_weight_one().weights
        shares = class_shares(samples)
        members = samples.values.reshape(rows, -1, len(shares)).transpose(1, 0, 2)
        # The classes' shares are one more member, which takes over where the others know nothing.
        parts = np.concatenate((members, np.broadcast_to(shares, (1, rows, len(shares)))))
        right = parts[:, np.arange(rows), samples.classes] @ weights
        right[:-1] += self.evenness / len(members)
        scaled = (parts * np.sqrt(weights)[:, None]).reshape(len(parts), -1)
        root = np.linalg.cholesky(scaled @ scaled.T + self.evenness * np.eye(len(parts)))
        found = nnls(root.T, np.linalg.solve(root, right))[0]
        found /= found.sum()
        return Mixture(found[:-1], found[-1] * shares)
