from functools import cache
from itertools import combinations

import numpy as np
import pytest

from workbench.engine.pruning.ballot import NO_VOTE, make_ballot
from workbench.engine.pruning.front import FrontPoint, best_of_at_most, knee, smallest_within
from workbench.engine.pruning.pareto import draw_search, search_front
from workbench.engine.pruning.smooth import pair_errors
from workbench.engine.runtime.progress import Progress


def random_ballot(members, rows, class_count, seed):
    random = np.random.default_rng(seed)
    classes = random.integers(class_count, size=rows)
    guesses = random.integers(class_count, size=(members, rows))
    votes = np.where(random.random((members, rows)) < 0.35, classes, guesses).astype(np.int16)
    return make_ballot(votes, classes, random.integers(1, 3, rows) * 1.0, class_count)


def plain_error(ballot, subset):
    tally = (ballot.votes[list(subset), :, None] == np.arange(ballot.class_count)).sum(axis=0)
    return ballot.weights[tally.argmax(axis=1) != ballot.classes].sum() / ballot.weights.sum()


def plain_search(ballot, draws, error_of=plain_error):
    """The loop as it is published, on sets."""
    error, archive = cache(lambda subset: error_of(ballot, subset) if subset else np.inf), []

    def as_good(a, b):
        return error(a) <= error(b) and len(a) <= len(b)

    def offer(subset):
        if not subset or any(as_good(old, subset) and not as_good(subset, old) for old in archive):
            return False
        archive[:] = sorted(
            [subset, *(old for old in archive if not as_good(subset, old))], key=len
        )
        return True

    offer(frozenset(np.flatnonzero(draws.start).tolist()))
    for generation, chance in enumerate(draws.parents):
        flips = draws.flips[draws.bounds[generation] : draws.bounds[generation + 1]]
        subset = archive[int(chance * len(archive))] ^ set(flips.tolist())
        unflipped = list(range(len(ballot.votes))) if offer(subset) else []
        while unflipped:
            _, best = min((error(subset ^ {member}), member) for member in unflipped)
            unflipped.remove(best)
            subset ^= {best}
            offer(subset)
    return [(tuple(sorted(subset)), error(subset)) for subset in archive]


@pytest.mark.parametrize("seed", range(8))
def test_finds_the_true_front_of_a_small_pool(seed):
    ballot, true_front = random_ballot(9, 60, 2 + seed % 3, seed), []
    for size in range(1, 10):
        least = min(plain_error(ballot, subset) for subset in combinations(range(9), size))
        if not true_front or least < true_front[-1][1]:
            true_front.append((size, least))
    front = search_front(ballot, draw_search(9, seed), Progress())
    assert [(point.size, point.error) for point in front] == true_front


@pytest.mark.parametrize(("members", "class_count"), [(2, 2), (7, 2), (16, 3), (22, 5)])
def test_equals_the_plain_search_on_the_same_seed(members, class_count):
    ballot, draws = random_ballot(members, 70, class_count, members), draw_search(members, 3, 1500)
    front = search_front(ballot, draws, Progress())
    assert [(point.members, point.error) for point in front] == plain_search(ballot, draws)


def smooth_error(pairs):
    return lambda ballot, subset: (
        pairs[np.ix_(list(subset), list(subset))].sum() // len(subset) ** 2 / ballot.weights.sum()
    )


@pytest.mark.parametrize("members", [2, 9, 20])
def test_the_smooth_search_equals_the_plain_one_too(members):
    ballot, draws = random_ballot(members, 70, 3, members), draw_search(members, 3, 1000)
    noise = np.random.default_rng(members).integers(2**28, size=(members, members))
    pairs = noise + noise.T + 2**29 * np.eye(members, dtype=int)
    front = search_front(ballot, draws, Progress(), pairs)
    plain = plain_search(ballot, draws, smooth_error(pairs))
    assert [(point.members, point.error) for point in front] == plain


def test_the_smooth_search_finds_the_true_front_of_a_small_pool():
    ballot = random_ballot(10, 200, 3, 0)
    pairs = pair_errors(ballot, ballot.votes, Progress())
    front = search_front(ballot, draw_search(10, 0), Progress(), pairs)
    for size in range(1, 11):
        subsets = (s for n in range(size) for s in combinations(range(10), n + 1))
        least = min(smooth_error(pairs)(ballot, subset) for subset in subsets)
        assert best_of_at_most(front, size).error == least


def test_the_smooth_error_is_the_distance_from_the_vote_shares_to_the_truth():
    random, classes = np.random.default_rng(0), np.arange(20_000) % 3
    skills = np.linspace(0.2, 0.8, 6)[:, None]
    votes = np.where(random.random((6, 20_000)) < skills, classes, random.integers(3, size=20_000))
    hidden = np.where(random.random(votes.shape) < 0.3, NO_VOTE, votes).astype(np.int16)
    ballot = make_ballot(hidden, classes, np.ones(20_000), 3)
    error = smooth_error(pair_errors(ballot, votes.astype(np.int16), Progress()))
    for subset in ([0], [5], [1, 4], [0, 2, 3, 5]):
        gaps = np.eye(3)[votes[subset]].mean(axis=0) - np.eye(3)[classes]
        assert error(ballot, subset) == pytest.approx((gaps**2).sum(axis=1).mean() / 2, abs=0.04)


def test_the_ways_to_choose_a_point():
    errors = {1: 0.30, 3: 0.12, 5: 0.11, 9: 0.10}
    front = tuple(FrontPoint(tuple(range(size)), error) for size, error in errors.items())
    assert knee(front).size == 3
    assert [best_of_at_most(front, most).size for most in (1, 4, 5, 99)] == [1, 3, 5, 9]
    assert [smallest_within(front, gap).size for gap in (0, 0.01, 0.05, 1)] == [9, 5, 3, 1]


def test_each_bit_flips_once_in_a_pools_size():
    draws = draw_search(100, 0)
    flips = np.diff(draws.bounds)
    assert (flips.mean(), (flips == 0).mean()) == pytest.approx((1, 0.99**100), abs=0.02)
