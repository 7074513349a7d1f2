from functools import cache
from itertools import combinations

import numpy as np
import pytest

from workbench.engine.progress import Progress
from workbench.engine.pruning.ballot import make_ballot
from workbench.engine.pruning.pareto import draw_search, search_front


def random_ballot(members, rows, class_count, seed):
    random = np.random.default_rng(seed)
    classes = random.integers(class_count, size=rows)
    guesses = random.integers(class_count, size=(members, rows))
    votes = np.where(random.random((members, rows)) < 0.35, classes, guesses).astype(np.int16)
    return make_ballot(votes, classes, random.integers(1, 3, rows) * 1.0, class_count)


def plain_error(ballot, subset):
    tally = (ballot.votes[list(subset), :, None] == np.arange(ballot.class_count)).sum(axis=0)
    return ballot.weights[tally.argmax(axis=1) != ballot.classes].sum() / ballot.weights.sum()


def plain_search(ballot, draws):
    """The loop as it is published, on sets."""
    error, archive = cache(lambda subset: plain_error(ballot, subset) if subset else np.inf), []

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


def test_each_bit_flips_once_in_a_pools_size():
    draws = draw_search(100, 0)
    flips = np.diff(draws.bounds)
    assert (flips.mean(), (flips == 0).mean()) == pytest.approx((1, 0.99**100), abs=0.02)
