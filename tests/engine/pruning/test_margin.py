import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler

from tests.samples import samples_of
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.progress import Progress
from workbench.engine.pruning.ballot import make_ballot
from workbench.engine.pruning.margin import consulted_members, vote_of

# Every row's class is 0. The margins are 1, 1, 1/2, and 0 (counted as 1/4).
VOTES = np.array([[0, 1, 0, 0], [0, 1, 0, 1], [0, 1, 1, 0], [0, 1, 0, 1]], np.int16)
BALLOT = make_ballot(VOTES, np.zeros(4, int), np.ones(4), 2)


def consulted(region, threshold):
    return consulted_members(BALLOT, np.arange(4), np.array([region]), threshold)[0].tolist()


def test_a_safe_region_keeps_everyone():
    assert consulted([0, 1], 0.5) == [True] * 4


@pytest.mark.parametrize(
    ("threshold", "kept"), [(0, [1, 1, 1, 1]), (0.5, [1, 0, 1, 0]), (0.7, [1, 0, 0, 0])]
)
def test_an_indecision_region_keeps_those_right_on_its_close_rows(threshold, kept):
    # Of the greatest entropy, ln 2 + ln 4, the members have all, 1/3, 2/3 and 1/3.
    assert consulted([0, 2, 3], threshold) == list(map(bool, kept))


def test_a_member_wrong_on_every_disputed_row_is_dropped():
    assert consulted([0, 3], 0) == [True, False, True, False]


def test_only_the_consulted_vote_and_ties_go_to_the_first_class():
    votes = np.array([[2, 2], [2, 2], [1, 1]], np.int16)
    assert vote_of(votes, np.array([[1, 1, 1], [0, 1, 1]], bool), 3).tolist() == [2, 1]


def test_regions_are_the_nearest_rows_on_scaled_columns():
    random = np.random.default_rng(0)
    known, queries = (random.random((rows, 3)) * [1, 1000, 1e-6] for rows in (1300, 50))
    scaler = MinMaxScaler().fit(known)
    oracle = NearestNeighbors(n_neighbors=7).fit(scaler.transform(known))
    regions, _ = nearest_rows(samples_of(known, [1] * 1300), queries, 7, Progress())
    np.testing.assert_array_equal(regions, oracle.kneighbors(scaler.transform(queries))[1])


def test_labels_are_equally_far_apart_and_a_gap_is_typical():
    known = samples_of([[0, 0], [1, 10], [9, 4], [9, 6]], [0, 1, 0, 1], [10, 0])
    queries = np.array([[2, 4], [np.nan, 7]])
    assert nearest_rows(known, queries, 2, Progress())[0].tolist() == [[2, 3], [3, 2]]
