"""Margin criterion pruning (MCP): which members to consult on each query.

Reconstructed from the prose of Hu et al. (2019), after Guo and Boukir (2013).
"""

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.native.kernel import kernel
from workbench.engine.pruning.ballot import Ballot, count_votes


def consulted_members(ballot: Ballot, members: Ints, regions: Ints, threshold: float) -> Bools:
    """(queries, members): those whose margin entropy is above `threshold` of the greatest possible.

    Where none is, as in a safe region, all are consulted.
    """
    tally = np.sort(count_votes(ballot.votes, members, ballot.class_count), axis=0)
    margins = np.maximum(tally[-1] - tally[-2], 1) / len(members)
    hits = np.ascontiguousarray((ballot.votes[members] == ballot.classes).T)
    return _consult(hits, -np.log(margins), regions, float(threshold))


@kernel
def _consult(hits: Bools, surprises: Floats, regions: Ints, threshold: float) -> Bools:
    consulted = np.empty((len(regions), hits.shape[1]), np.bool_)
    entropies = np.empty(hits.shape[1])
    for query in range(len(regions)):
        entropies[:] = greatest = 0.0
        for row in regions[query]:
            greatest += surprises[row]
            for member in range(len(entropies)):
                entropies[member] += hits[row, member] * surprises[row]
        anyone = False
        for member in range(len(entropies)):
            consulted[query, member] = entropies[member] > (threshold + 1e-12) * greatest
            anyone |= consulted[query, member]
        if not anyone:
            consulted[query] = True
    return consulted


def vote_of(votes: Ints, consulted: Bools, class_count: int) -> Ints:
    """The majority of the consulted members. `votes` is (members, queries)."""
    cast = np.where(consulted.T, votes, np.int16(-1)).copy()
    winners: Ints = count_votes(cast, np.arange(len(cast)), class_count).argmax(axis=0)
    return winners
