import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler

from tests.samples import samples_of
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.pruning.ballot import NO_VOTE, make_ballot
from workbench.engine.pruning.margin import consulted_members, margin_helps, own_regions, vote_of
from workbench.engine.runtime.progress import Progress

# Every row's class is 0. The margins are 1, 1, 1/2, and 0 (counted as 1/4).
VOTES = np.array([[0, 1, 0, 0], [0, 1, 0, 1], [0, 1, 1, 0], [0, 1, 0, 1]], np.int16)
BALLOT = make_ballot(VOTES, np.zeros(4, int), np.ones(4), 2)


def consulted(region, threshold):
    return consulted_members(BALLOT, np.array([region]), threshold)[0].tolist()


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


def test_a_row_that_a_member_was_trained_on_counts_neither_for_it_nor_against_it():
    # The margins are 1/3 and 1/3. The first member is right on the one row that it has not seen.
    votes = np.array([[NO_VOTE, 0], [0, 1], [1, NO_VOTE], [0, 0]], np.int16)
    ballot = make_ballot(votes, np.zeros(2, int), np.ones(2), 2)
    assert consulted_members(ballot, np.array([[0, 1]]), 0.6).tolist() == [
        [True, False, False, True]
    ]


def test_a_rows_own_region_leaves_out_its_group():
    rows = samples_of([0, 1, 2, 4, 8], [0, 1, 0, 1, 0])
    assert own_regions(rows, np.arange(5), 1, Progress()).ravel().tolist() == [1, 0, 1, 2, 3]
    groups = np.array([0, 0, 0, 1, 1])
    assert own_regions(rows, groups, 1, Progress()).ravel().tolist() == [3, 3, 3, 2, 2]


@pytest.mark.parametrize("local", [True, False])
def test_mcp_is_found_to_help_only_where_members_are_local_experts(local):
    places, classes = np.arange(300), np.arange(300) % 2
    expert = places // 100 if local else np.random.default_rng(0).integers(3, size=300)
    right = (expert == np.arange(3)[:, None]) == local
    ballot = make_ballot(np.int16(np.where(right, classes, 1 - classes)), classes, np.ones(300), 2)
    regions = own_regions(samples_of(places, classes), places, 7, Progress())
    assert margin_helps(ballot, regions, places, 0.5) == local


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
