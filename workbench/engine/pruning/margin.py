"""Margin criterion pruning (MCP): which members to consult on each query.

Reconstructed from the prose of Hu et al. (2019), after Guo and Boukir (2013).
"""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.pruning.ballot import NO_VOTE, Ballot, count_votes, majority, share
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress

_MOST_RELATIVES = 100


def margins(ballot: Ballot) -> Floats:
    """Return the top class's lead over the second, as a share of each row's votes. It is not 0."""
    tally = count_votes(ballot.votes, np.arange(len(ballot.votes)), ballot.class_count)
    leads = tally == (top := tally.max(axis=0))
    second = np.where(leads.sum(axis=0) > 1, top, (tally * ~leads).max(axis=0))
    return share(np.maximum(top - second, 1), np.maximum(tally.sum(axis=0), 1))


def entropy_shares(ballot: Ballot, regions: Ints) -> Floats:
    """Return the margin entropy as (queries, members), as a share of the most possible."""
    return _shares(ballot.hits, ballot.cast, -np.log(margins(ballot)), regions)


def consulted_members(ballot: Ballot, regions: Ints, threshold: float) -> Bools:
    """Return which members are above the threshold for each query, or all of them if none is."""
    return or_else(entropy_shares(ballot, regions) > threshold + 1e-12, True)


def or_else(chosen: Bools, fallback: Bools | bool) -> Bools:
    """Return `chosen`, but `fallback` for the queries for which no member is chosen."""
    return chosen | (fallback & ~chosen.any(axis=1, keepdims=True))


def vote_of(votes: Ints, consulted: Bools, class_count: int) -> Ints:
    """Return the majority class of the consulted members. `votes` is (members, queries)."""
    return majority(votes_cast(votes, consulted), class_count)


def votes_cast(votes: Ints, consulted: Bools) -> Ints:
    """Return the votes, with NO_VOTE wherever a member is not consulted."""
    return np.ascontiguousarray(np.where(consulted.T, votes, np.int16(NO_VOTE)))


def own_regions(rows: Samples, units: Ints, count: int, progress: Progress) -> Ints:
    """Return each row's nearest rows, from other units (groups, or single rows) where possible."""
    spare = min(int(np.bincount(units).max()), _MOST_RELATIVES)
    nearest, _ = nearest_rows(rows, rows.values, count + spare, progress)
    strangers_first = np.argsort(units[nearest] == units[:, None], axis=1, kind="stable")
    count = min(count, max(len(units) - 1, 1))
    return np.take_along_axis(nearest, strangers_first[:, :count], axis=1)


def margin_helps(ballot: Ballot, regions: Ints, units: Ints, threshold: float) -> bool:
    """Whether MCP corrects more validation rows than it makes wrong, by three standard errors."""
    consulted = or_else(consulted_members(ballot, regions, threshold) & ballot.cast, True)
    before = majority(ballot.votes, ballot.class_count) == ballot.classes
    after = vote_of(ballot.votes, consulted, ballot.class_count) == ballot.classes
    fair = (units[regions] != units[:, None]).all(axis=1)
    gains = np.bincount(units, fair * ballot.weights * (1.0 * after - before))
    return bool(gains.sum() > 3 * np.linalg.norm(gains))


@kernel
def _shares(hits: Bools, cast: Bools, surprises: Floats, regions: Ints) -> Floats:
    shares, greatest = np.zeros((len(regions), hits.shape[1])), np.empty(hits.shape[1])
    for query in range(len(regions)):
        _share_out(hits, cast, surprises, regions[query], shares[query], greatest)
    return shares


@inner
def _share_out(
    hits: Bools, cast: Bools, surprises: Floats, region: Ints, shares: Floats, greatest: Floats
) -> None:
    greatest[:] = 1e-300
    for row in region:
        surprise = surprises[row]
        for member in range(len(shares)):
            shares[member] += hits[row, member] * surprise
            greatest[member] += cast[row, member] * surprise
    for member in range(len(shares)):
        shares[member] /= greatest[member]
