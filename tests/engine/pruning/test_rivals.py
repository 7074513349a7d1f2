"""Cases worked by hand. Ties in a vote go to class 0, and ties between members to the first."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from workbench.engine.pruning.ballot import errors_nearby, majority, make_ballot
from workbench.engine.pruning.evolution import evolve_subset
from workbench.engine.pruning.methods import ORDERINGS
from workbench.engine.runtime.progress import Progress


def ballot_of(classes, *votes):
    digits = np.array([list(map(int, line)) for line in (classes, *votes)], np.int16)
    return make_ballot(digits[1:], digits[0], np.ones(len(classes)), int(digits.max()) + 1)


def order(name, ballot):
    return ORDERINGS[name](ballot, Progress()).order().tolist()


def cut(name, ballot, members):
    return ORDERINGS[name](ballot, Progress()).cut(np.array(members)).tolist()


# The members are wrong on rows {0, 1}, {3}, {3, 4} and {2, 5}.
FOUR = ballot_of("000111", "110111", "000011", "000001", "001110")


def test_reduced_error():
    # 1 is the best. With 0, only row 3 is wrong, as against two rows with 2 or 3. Then 3 mends it.
    assert order("reduced-error", FOUR) == [1, 0, 3, 2]
    assert cut("reduced-error", FOUR, [1, 0, 3, 2]) == [1, 0, 3]


def test_the_cut_is_the_shortest_of_the_best():
    assert cut("kappa", FOUR, [1, 0]) == [1]


def test_backfitting_swaps_only_what_strictly_helps():
    # 1, 2 and 3 are wrong on row 3. Swapping 1 for 0 leaves no row wrong.
    backfit = ORDERINGS["reduced-error"](FOUR, Progress()).backfit
    assert backfit(np.array([1, 2, 3])).tolist() == [0, 2, 3]
    assert backfit(np.array([1, 0, 3])).tolist() == [1, 0, 3]


def test_kappa():
    # 0 and 3 agree on 2 rows of 6, and by chance on 3: a kappa of -1/3. 2 and 3 do likewise, but
    # come later. The vote is then 000110, with which 1 has a kappa of 1/4, and 2 of -2/7.
    assert order("kappa", FOUR) == [0, 3, 2, 1]


def test_complementarity():
    # 1 is wrong on row 3 alone, where 0 is the first to be right. The two tie there, so still
    # vote wrong, and 3 is right on it.
    assert order("complementarity", FOUR) == [1, 0, 3, 2]
    # The second best repeats the best one's mistake, so the worst comes before it.
    assert order("complementarity", ballot_of("1111", "0111", "0011", "1000")) == [0, 2, 1]


def test_margin_distance():
    # Margins move in quarters, and the aim is 0.075. After 1 they are (1, 1, 1, -1, 1, 1)/4. Adding
    # 0 or 3 gives three of 1/2 and three of 0 (0.559), and 2 costs 1.059.
    # From (0, 0, 2, 0, 2, 2)/4, adding 3 costs 0.609, and adding 2 costs 1.109.
    assert order("margin-distance", FOUR) == [1, 0, 3, 2]


def random_ballot(members, seed):
    random = np.random.default_rng(seed)
    classes, guesses = random.integers(3, size=90), random.integers(3, size=(members, 90))
    votes = np.where(random.random(guesses.shape) < 0.3, classes, guesses).astype(np.int16)
    return make_ballot(votes, classes, np.ones(90), 3)


def plain_cost(name, ballot, members, added):
    votes, classes = ballot.votes, ballot.classes
    if name == "margin-distance":
        margins = (2 * (votes[[*members, added]] == classes) - 1).sum(axis=0)
        return ((0.075 - margins / len(votes)) ** 2).sum()
    vote = majority(votes[members], 3)
    return {
        "reduced-error": (majority(votes[[*members, added]], 3) != classes).sum(),
        "kappa": cohen_kappa_score(vote, votes[added]) if name == "kappa" else 0,
        "complementarity": -((votes[added] == classes) & (vote != classes)).sum(),
    }[name]


@pytest.mark.parametrize("name", ["reduced-error", "kappa", "complementarity", "margin-distance"])
def test_each_step_is_the_cheapest_by_the_plain_formula(name):
    ballot = random_ballot(9, 1)
    members = order(name, ballot)
    for step in range(2, 9):
        costs = [plain_cost(name, ballot, members[:step], added) for added in members[step:]]
        assert costs[0] == pytest.approx(min(costs))


def test_ea_finds_the_only_faultless_subset():
    # Each is wrong on a row of its own, and the last on all, so a tie or a lone vote fails.
    ballot = ballot_of("111", "011", "101", "110", "000")
    assert evolve_subset(ballot, 1, Progress()).tolist() == [0, 1, 2]


def test_ea_comes_near_the_least_error_of_all_subsets():
    ballot = random_ballot(10, 2)
    subsets = (np.array(s) for size in range(1, 11) for s in combinations(range(10), size))
    least = min(errors_nearby(ballot, subset)[0] for subset in subsets)
    found = errors_nearby(ballot, evolve_subset(ballot, 1, Progress()))[0]
    assert found <= least + ballot.weights[0]
