"""One machine for each pair of classes, as both support vector learners use."""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.native.kernel import inner
from workbench.engine.runtime.arrays import Floats, Ints


def class_pairs(samples: Samples) -> tuple[Ints, Ints, Ints]:
    """Return the rows' order by class, the bounds of each class, and the (machines, 2) pairs."""
    order = np.argsort(samples.classes, kind="stable")
    bounds = np.searchsorted(samples.classes[order], np.arange(samples.class_count + 1))
    present = np.diff(bounds) > 0
    return order, bounds, np.argwhere(np.triu(present[:, None] & present, 1)).copy()


@inner
def couple(pairs: Ints, outputs: Floats, votes: Floats, shares: Floats) -> None:
    """One row's class shares, from outputs that are positive for a pair's second class.

    The shares follow Price et al. (1995), but the class with most votes always comes first.
    `shares` arrives as 1 for the classes that had training rows, and 0 for the others.
    """
    votes[:] = 0.0
    for machine in range(len(pairs)):
        first, second = pairs[machine, 0], pairs[machine, 1]
        odds = np.exp(min(max(2 * outputs[machine], -30.0), 30.0))
        shares[first] += odds
        shares[second] += 1 / odds
        votes[second if outputs[machine] > 0 else first] += 1
    winner, largest, total = 0, 0.0, 0.0
    for label in range(len(shares)):
        votes[label] += shares[label] > 0
        shares[label] = 1 / shares[label] if shares[label] else 0.0
        winner = label if votes[label] > votes[winner] else winner
    for label in range(len(shares)):
        largest = max(largest, shares[label] * (label != winner))
    shares[winner] = max(shares[winner], largest * 1.001)
    for share in shares:
        total += share
    for label in range(len(shares)):
        shares[label] /= total
