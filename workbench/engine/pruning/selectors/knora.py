"""KNORA-Eliminate (Ko, Sabourin and Britto 2008)."""

import numpy as np

from workbench.engine.pruning.selectors.evidence import Evidence
from workbench.engine.runtime.arrays import Bools


def knora_eliminate(evidence: Evidence, allowed: Bools) -> Bools:
    """Select the members that are right for longest, from the nearest neighbour outwards."""
    hits = evidence.ballot.hits
    no_miss = hits | ~evidence.ballot.cast
    unbroken, runs = allowed.copy(), np.zeros(allowed.shape, np.int8)
    for rows in evidence.regions.T:
        unbroken &= no_miss[rows]
        runs += unbroken & hits[rows]
    longest: Bools = runs == runs.max(axis=1, keepdims=True)
    return allowed & longest
