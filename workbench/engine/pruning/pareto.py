"""The Pareto search over (error, size), by the loop of Qian, Yu and Zhou (2015).

The error is that of the majority vote or, given `pairs`, a squared error such as the Brier score.
For a weighted average, a member may count for more than 1, and a subset's size is then the sum of
its members' prices.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.pruning.ballot import (
    Ballot,
    add_votes,
    flip_effects,
    make_ballot,
    recount,
    vote_error,
)
from workbench.engine.pruning.front import Front, FrontPoint
from workbench.engine.pruning.smooth import NO_PAIRS
from workbench.engine.pruning.weighted import weighted_error
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress

# T² ln T for the paper's pool of 100. Smaller pools need more than that formula gives to find
# their true front, and larger ones cannot afford it.
GENERATIONS = 46_052
_ABSENT = 2**62
_REMEMBERED_PATHS = 1024
_REMEMBERED_TALLIES = 32
_SHOWN = 1500


class Draws(NamedTuple):
    """All the random numbers of one search."""

    start: Bools
    parents: Floats
    """For each generation, a number in [0, 1) that picks among the archive, by rising size."""
    flips: Ints
    """The members that generation g flips are flips[bounds[g]:bounds[g + 1]]."""
    bounds: Ints

    def starting_from(self, member: int) -> "Draws":
        """From a random half, mutation alone would seldom get down to the smallest subsets."""
        return self._replace(start=np.arange(len(self.start)) == member)


class _Archive(NamedTuple):
    """At most one subset of each size, so size is the index."""

    errors: Ints
    bars: Ints
    """The highest error that is accepted at each size."""
    subsets: Bools
    versions: Ints
    """Changes when the subset of that size does."""
    tried: Ints
    """(generations, 2): each child's size and error."""


class _Paths(NamedTuple):
    """A variable-depth search depends on its start alone, and the same starts keep coming up."""

    starts: Bools
    flips: Ints
    errors: Ints


class _Work(NamedTuple):
    pairs: Ints
    sums: Ints
    """Each member's entries of `pairs` with the subset, added up."""
    tallies: Ints
    """The vote counts of some of the archive's subsets."""
    tally_of: Ints
    """(size, version) of each of those."""
    tally: Ints
    leads: Ints
    effects: Ints
    subset: Bools
    flipped: Bools
    prices: Ints
    system: Floats
    """Room for `weighted_error`. It is empty where the members count equally."""


def draw_search(members: int, seed: int, generations: int = GENERATIONS) -> Draws:
    """Draw the initial subset, the parents and the mutations of a whole search."""
    random = np.random.default_rng(seed)
    start = random.random(members) < 0.5
    start[random.integers(members)] = True
    # Each bit flips with probability 1 / members, so the gaps between flips are geometric.
    places = np.cumsum(random.geometric(1 / members, 2 * generations)) - 1
    bounds = np.searchsorted(places, np.arange(generations + 1) * members)
    return Draws(start, random.random(generations), places % members, bounds)


def search_weighted_front(
    products: Floats, prices: Ints, draws: Draws, progress: Progress
) -> Front:
    """Return the front of the best weighted averages, given the products of the residuals."""
    no_votes = _no_votes(len(prices))
    pairs = np.rint(products * no_votes.weights.sum()).astype(np.int64)
    return search_front(no_votes, draws, progress, pairs, prices=prices)


def search_mean_front(
    pairs: Ints,
    shown: Callable[[Ints], Floats],
    draws: Draws,
    progress: Progress,
    watch: Callable[[Front, Floats], None] | None = None,
) -> Front:
    """Return the front of the plain averages. `shown` makes errors of the means of `pairs`."""
    return search_front(_no_votes(len(pairs)), draws, progress, pairs, watch, shown=shown)


def _no_votes(members: int) -> Ballot:
    return make_ballot(np.zeros((members, 1), np.int16), np.zeros(1, int), np.ones(1), 1)


def search_front(
    ballot: Ballot,
    draws: Draws,
    progress: Progress,
    pairs: Ints = NO_PAIRS,
    watch: Callable[[Front, Floats], None] | None = None,
    prices: Ints | None = None,
    shown: Callable[[Ints], Floats] | None = None,
) -> Front:
    """Return the Pareto front. `watch` gets the front so far, and some (size, error) tried.

    With `prices`, the members are weighted. Without `shown`, errors are shares of the rows' weight.
    """
    shown = shown or (lambda errors: errors / ballot.weights.sum())
    members, rows = ballot.votes.shape
    system = np.empty((0 if prices is None else members, members + 1))
    prices = np.ones(members, np.int64) if prices is None else prices
    sizes = prices.sum() + 1
    archive = _Archive(
        np.full(sizes, _ABSENT),
        np.full(sizes, _ABSENT),
        np.zeros((sizes, members), np.bool_),
        np.zeros(sizes, np.int64),
        np.zeros((len(draws.parents), 2), np.int64),
    )
    paths = _Paths(
        np.zeros((_REMEMBERED_PATHS, members), np.bool_),
        np.empty((_REMEMBERED_PATHS, members), np.int64),
        np.empty((_REMEMBERED_PATHS, members), np.int64),
    )
    work = _Work(
        pairs,
        np.empty(members, np.int64),
        np.empty((_REMEMBERED_TALLIES, ballot.class_count, rows), np.int16),
        np.zeros((_REMEMBERED_TALLIES, 2), np.int64),
        np.empty((ballot.class_count, rows), np.int16),
        np.empty((2, rows), np.int16),
        np.empty((2, members), np.int32),
        np.empty(members, np.bool_),
        np.empty(members, np.bool_),
        prices,
        system,
    )
    first, generations = 0, len(draws.parents)
    while first < generations:
        # In growing batches, since the front moves most at the start.
        end = min(first + first // 2 + 1, generations)
        _evolve(ballot, draws, archive, paths, work, first, end, progress.stop_flag)
        progress.check()
        if watch:
            size, error = archive.tried[: end : 1 + end // _SHOWN].T
            watch(_front(archive, shown), np.column_stack((size, shown(error)))[size > 0])
        first = end
    return _front(archive, shown)


def _front(archive: _Archive, shown: Callable[[Ints], Floats]) -> Front:
    errors = shown(archive.errors)
    return tuple(
        FrontPoint(tuple(np.flatnonzero(archive.subsets[size]).tolist()), float(errors[size]))
        for size in np.flatnonzero(archive.errors < _ABSENT)
    )


@kernel
def _evolve(
    ballot: Ballot,
    draws: Draws,
    archive: _Archive,
    paths: _Paths,
    work: _Work,
    first: int,
    end: int,
    stop: Bools,
) -> None:
    if first == 0:
        _begin(ballot, draws.start, archive, work)
    for generation in range(first, end):
        if not is_set(stop):
            _generation(ballot, draws, archive, paths, work, generation, stop)


@inner
def _begin(ballot: Ballot, start: Bools, archive: _Archive, work: _Work) -> None:
    recount(ballot, start, work.tally)
    size = 0
    for member in range(len(start)):
        size += start[member] * work.prices[member]
    if len(work.pairs):
        _offer(archive, start, size, _brier(work, start, size))
    else:
        _offer(archive, start, size, vote_error(ballot, work.tally, work.leads))


@inner
def _generation(
    ballot: Ballot,
    draws: Draws,
    archive: _Archive,
    paths: _Paths,
    work: _Work,
    generation: int,
    stop: Bools,
) -> None:
    size = parent = _pick(archive.errors, draws.parents[generation])
    subset, error = work.subset, archive.errors[parent]
    _copy(archive.subsets[parent], subset)
    flips = draws.flips[draws.bounds[generation] : draws.bounds[generation + 1]]
    if len(flips) and len(work.pairs):
        for member in flips:
            size += _flip(subset, member) * work.prices[member]
        error = _brier(work, subset, size)
    elif len(flips):
        slot = parent % _REMEMBERED_TALLIES
        tally, tally_of = work.tallies[slot], work.tally_of[slot]
        if tally_of[0] != parent or tally_of[1] != archive.versions[parent]:
            recount(ballot, subset, tally)
            tally_of[0], tally_of[1] = parent, archive.versions[parent]
        for member in flips:
            size += _flip(subset, member)
            add_votes(tally, ballot.votes[member], 1 if subset[member] else -1)
        error = vote_error(ballot, tally, work.leads)
        for member in flips:
            add_votes(tally, ballot.votes[member], -1 if subset[member] else 1)
    archive.tried[generation, 0], archive.tried[generation, 1] = size, error
    if size == 0 or not _offer(archive, subset, size, error):
        return
    if len(work.system):  # No member harms a weighted average, so a walk would only add them all.
        return

    slot = _slot(subset)
    if _copy(subset, paths.starts[slot]):
        if len(work.pairs):
            _walk_smoothly(work, size, paths.flips[slot], paths.errors[slot])
        else:
            _walk(ballot, work, size, paths.flips[slot], paths.errors[slot], stop)
        _copy(paths.starts[slot], subset)
    for step in range(0 if is_set(stop) else len(subset)):
        size += _flip(subset, paths.flips[slot, step])
        if size:
            _offer(archive, subset, size, paths.errors[slot, step])


@inner
def _walk(ballot: Ballot, work: _Work, size: int, flips: Ints, errors: Ints, stop: Bools) -> None:
    """From `work.subset`, flip every member once, each time the one that leaves the least error."""
    subset, added, removed = work.subset, work.effects[0], work.effects[1]
    work.flipped[:] = False
    recount(ballot, subset, work.tally)
    vote_error(ballot, work.tally, work.leads)
    for step in range(len(subset)):
        if is_set(stop):
            return
        flip_effects(ballot, work.tally, work.leads[0], added, removed)
        best, least = 0, _ABSENT + 1
        for member in range(len(subset)):
            effect = int(removed[member] if subset[member] else added[member])
            if subset[member] and size == 1:  # the empty subset is the last resort
                effect = _ABSENT
            if effect < least and not work.flipped[member]:
                best, least = member, effect
        sign = _flip(subset, best)
        size += sign
        work.flipped[best] = True
        add_votes(work.tally, ballot.votes[best], sign)
        flips[step], errors[step] = best, vote_error(ballot, work.tally, work.leads)


@inner
def _walk_smoothly(work: _Work, size: int, flips: Ints, errors: Ints) -> None:
    """As `_walk`, for a squared error."""
    pairs, sums, subset = work.pairs, work.sums, work.subset
    work.flipped[:] = False
    total = _sum_pairs(work, subset)
    for step in range(len(subset)):
        best, least, change = 0, np.inf, 0
        grown, shrunk = 1 / (size + 1) ** 2, 1 / max(size - 1, 1) ** 2
        for member in range(len(subset)):
            if not work.flipped[member]:
                effect = pairs[member, member] + (-2 if subset[member] else 2) * sums[member]
                error = (total + effect) * (shrunk if subset[member] else grown)
                if subset[member] and size == 1:
                    error = float(_ABSENT)
                if error < least:
                    best, least, change = member, error, effect
        sign = _flip(subset, best)
        size, total = size + sign, total + change
        work.flipped[best] = True
        for member in range(len(subset)):
            sums[member] += sign * pairs[best, member]
        flips[step], errors[step] = best, total // max(size, 1) ** 2


@inner
def _brier(work: _Work, subset: Bools, size: int) -> int:
    if len(work.system):
        return weighted_error(work.pairs, subset, work.system, work.sums)
    return _sum_pairs(work, subset) // max(size, 1) ** 2


@inner
def _sum_pairs(work: _Work, subset: Bools) -> int:
    """The total over the subset's pairs. Sets `work.sums`."""
    pairs, sums = work.pairs, work.sums
    sums[:] = total = 0
    for member in range(len(subset)):
        for other in range(len(subset) if subset[member] else 0):
            sums[other] += pairs[member, other]
    for member in range(len(subset)):
        total += sums[member] * subset[member]
    return total


@inner
def _offer(archive: _Archive, subset: Bools, size: int, error: int) -> bool:
    """Refuse a dominated subset; otherwise it replaces all that it is at least as good as."""
    errors, bars = archive.errors, archive.bars
    if error > bars[size]:
        return False
    if error < errors[size]:
        for larger in range(size + 1, len(errors)):
            errors[larger] = _ABSENT if errors[larger] >= error else errors[larger]
            bars[larger] = min(bars[larger], error - 1)
    errors[size] = bars[size] = error
    archive.versions[size] += _copy(subset, archive.subsets[size])
    return True


@inner
def _pick(errors: Ints, chance: float) -> int:
    count = 0
    for size in range(len(errors)):
        count += errors[size] < _ABSENT
    skip, size = int(chance * count), 0
    while errors[size] == _ABSENT or skip:
        skip -= errors[size] < _ABSENT
        size += 1
    return size


@inner
def _flip(subset: Bools, member: int) -> int:
    subset[member] = not subset[member]
    return 1 if subset[member] else -1


@inner
def _copy(source: Bools, target: Bools) -> bool:
    """Return whether that changed anything."""
    changed = False
    for member in range(len(source)):
        changed |= target[member] != source[member]
        target[member] = source[member]
    return changed


@inner
def _slot(subset: Bools) -> int:
    mixed = 0
    for member in range(len(subset)):
        mixed += subset[member] * ((member + 1) ** 3 * 2654435761 >> 7)
    return mixed % _REMEMBERED_PATHS
