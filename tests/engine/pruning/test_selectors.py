import numpy as np
import pytest
from scipy import integrate, stats
from sklearn.naive_bayes import MultinomialNB

from workbench.engine.pruning.ballot import NO_VOTE, make_ballot
from workbench.engine.pruning.selectors import SELECT
from workbench.engine.pruning.selectors.evidence import Evidence
from workbench.engine.pruning.selectors.potential import winning_chances
from workbench.engine.runtime.progress import Progress


def evidence_of(supports, classes, regions, distances=None, queries=None, own=None, seen=False):
    supports, regions = np.float32(supports), np.array(regions)
    votes = np.int16(np.where(seen, NO_VOTE, supports.argmax(axis=2)))
    ballot = make_ballot(votes, np.array(classes), np.ones(len(classes)), supports.shape[2])
    distances = np.float32(np.zeros(regions.shape) if distances is None else distances)
    return Evidence(
        ballot, regions, distances, lambda: supports, lambda: queries, lambda: own, Progress()
    )


def chosen(name, rights, distances=None, allowed=True, seen=False):
    """`rights` is each member's support for the true class on each neighbour, nearest first."""
    rights = np.array(rights, float)
    rows = rights.shape[1]
    supports = np.stack([rights, 1 - rights], axis=2)
    evidence = evidence_of(supports, [0] * rows, [range(rows)], distances, seen=seen)
    return np.flatnonzero(SELECT[name](evidence, np.full((1, len(rights)), allowed, bool))).tolist()


def test_knora_keeps_the_longest_runs_among_those_allowed():
    rights = [[1, 1, 0, 1], [0, 1, 1, 1], [1, 1, 0, 0], [1, 0, 1, 1]]
    assert chosen("knora-e", rights) == [0, 2]
    assert chosen("knora-e", rights, allowed=[0, 1, 0, 1]) == [3]
    assert chosen("knora-e", [[0, 1], [0, 0]]) == [0, 1]


@pytest.mark.parametrize("name", ["knora-e", "rrc", "min-difference"])
def test_hits_on_a_members_own_training_rows_earn_it_nothing(name):
    seen = [[True, True, False], [False, False, False]]
    assert chosen(name, [[1, 1, 0], [1, 1, 0]], seen=seen) == [1]


@pytest.mark.parametrize("name", ["rrc", "min-difference"])
@pytest.mark.parametrize("far", [0, 5000])
def test_near_rows_outweigh_far_ones_at_any_distance(name, far):
    # The weights are 1, 0.37 and 0.37.
    assert chosen(name, [[1, 0, 0], [0, 1, 1]], [np.array([0, 1, 1]) + far]) == [0]


def test_minimum_difference_weighs_how_sure_a_member_was():
    # 0.8 - 0.2 - 0.2, and -0.8 + 0.2 + 0.2.
    assert chosen("min-difference", [[0.9, 0.4, 0.4], [0.1, 0.6, 0.6]]) == [0]


def test_rrc_chances_equal_the_integral():
    supports = np.float32([[0.3, 0.6, 0.1], [1, 0, 0], [0, 0.5, 0.5], [0.5, 0.5, 0], [1 / 3] * 3])
    chances = winning_chances(supports, np.zeros(5, np.int16))
    assert chances == pytest.approx([0.182, 1, 0, 0.5, 1 / 3], abs=0.002)
    row = np.float32([0.15, 0.4, 0.2, 0.05, 0.2])
    draws = stats.beta(5 * row, 5 - 5 * row)
    exact, _ = integrate.quad(lambda x: draws.pdf(x)[1] * np.delete(draws.cdf(x), 1).prod(), 0, 1)
    assert winning_chances(row[None], np.int16([1]))[0] == pytest.approx(exact, abs=0.002)


def test_meta_des_equals_a_naive_bayes_on_the_features_written_out():
    random = np.random.default_rng(0)
    classes, skills = random.integers(3, size=80), np.linspace(-0.3, 0.8, 6)[:, None, None]
    raw = np.exp(2 * (random.random((6, 80, 3)) + skills * np.eye(3)[classes]))
    everything = np.float32(raw / raw.sum(axis=2, keepdims=True))
    supports, queries, classes = everything[:, :60], everything[:, 60:], classes[:60]
    regions, hits = random.integers(60, size=(80, 7)), supports.argmax(axis=2) == classes

    def features(row):
        gaps = ((supports - everything[:, [row]]) ** 2).sum(axis=(0, 2))
        alike, near = [other for other in gaps.argsort() if other != row][:5], regions[row]
        parts = hits[:, near], supports[:, near, classes[near]], hits[:, near].mean(axis=1)
        return np.floor(10 * np.c_[*parts, hits[:, alike], everything[:, row].max(axis=1)])

    oracle = MultinomialNB().fit(np.vstack([*map(features, range(60))]), hits.T.ravel())
    expected = np.array([oracle.predict(features(row)) for row in range(60, 80)])
    evidence = evidence_of(supports, classes, regions[60:], queries=queries, own=regions[:60])
    np.testing.assert_array_equal(SELECT["meta-des"](evidence, np.ones((20, 6), bool)), expected)
    assert 0 < expected.mean() < 1
