"""The evolutionary rival (EA): the Pareto search's mutation and budget, aiming at error alone."""

import numpy as np

from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.pruning.ballot import Ballot, add_votes, recount, vote_error
from workbench.engine.pruning.pareto import Draws, draw_search
from workbench.engine.runtime.arrays import Bools, Ints
from workbench.engine.runtime.progress import Progress

_LARGEST_POPULATION = 100


def evolve_subset(ballot: Ballot, seed: int, progress: Progress) -> Ints:
    """Return the subset with the lowest error that the evolutionary search finds."""
    members, rows = ballot.votes.shape
    size = min(members, _LARGEST_POPULATION)
    subsets = np.random.default_rng([seed, 1]).random((size, members)) < 0.5
    subsets[:, :size] |= np.eye(size, dtype=np.bool_)  # none is empty
    tallies, errors = np.empty((size, ballot.class_count, rows), np.int16), np.zeros(size, np.int64)
    leads = np.empty((2, rows), np.int16)
    _evolve(ballot, draw_search(members, seed), subsets, tallies, errors, leads, progress.stop_flag)
    progress.check()
    return np.flatnonzero(subsets[errors.argmin()])


@kernel
def _evolve(
    ballot: Ballot,
    draws: Draws,
    subsets: Bools,
    tallies: Ints,
    errors: Ints,
    leads: Ints,
    stop: Bools,
) -> None:
    """A child takes the place of the worst subset, unless it is worse still."""
    for place in range(len(subsets)):
        if not is_set(stop):
            recount(ballot, subsets[place], tallies[place])
            errors[place] = vote_error(ballot, tallies[place], leads)
    for generation in range(len(draws.parents)):
        flips = draws.flips[draws.bounds[generation] : draws.bounds[generation + 1]]
        if is_set(stop) or len(flips) == 0:
            continue
        parent, worst = int(draws.parents[generation] * len(subsets)), errors.argmax()
        subset, tally = subsets[parent], tallies[parent]
        _mutate(ballot, subset, tally, flips)
        error = vote_error(ballot, tally, leads)
        if error <= errors[worst] and subset.any():
            errors[worst] = error
            _overwrite(subsets[worst], subset)
            for label in range(len(tally)):
                _overwrite(tallies[worst, label], tally[label])
            if worst == parent:
                continue
        _mutate(ballot, subset, tally, flips)


@inner
def _mutate(ballot: Ballot, subset: Bools, tally: Ints, flips: Ints) -> None:
    for member in flips:
        subset[member] = not subset[member]
        add_votes(tally, ballot.votes[member], 1 if subset[member] else -1)


@inner
def _overwrite(target: Ints | Bools, source: Ints | Bools) -> None:
    for place in range(len(source)):
        target[place] = source[place]
