import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from tests.samples import mixed_samples, samples_of
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.forest import RandomForest
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.learners.trees import screening
from workbench.engine.learners.trees.growth import grow_trees
from workbench.engine.learners.trees.splitting import CART, EXTRA, QUINLAN, RANDOM, Rules
from workbench.engine.runtime.progress import Progress


def one_tree(samples, method, depth):
    rules = Rules(method, samples.values.shape[1], 0.0, depth)
    return grow_trees(samples, rules, 0, Progress())


@pytest.mark.parametrize(("method", "criterion"), [(CART, "gini"), (RANDOM, "entropy")])
@pytest.mark.parametrize("rows", [400, 9000])
def test_splits_as_scikit_learn_does(method, criterion, rows):
    random = np.random.default_rng(0)
    values, weights = random.normal(size=(rows, 4)).astype("f4"), random.uniform(1, 2, rows)
    classes = np.digitize(values[:, 0] * values[:, 1] + values[:, 2], [-0.5, 0.5])
    oracle = DecisionTreeClassifier(criterion=criterion, max_depth=2).fit(values, classes, weights)
    tree = one_tree(samples_of(values, classes, weights=weights), method, 2)
    same = np.isclose(tree.outputs(values.astype(float)), oracle.predict_proba(values))
    assert same.all()


def test_cart_finds_the_best_subset_of_labels():
    labels = np.arange(60) % 6
    training = samples_of(labels[labels < 5], np.isin(labels[labels < 5], [0, 3]).astype(int), [6])
    shares = one_tree(training, CART, 1).outputs(np.arange(6.0)[:, None])
    np.testing.assert_allclose(shares[:, 1], [1, 0, 0, 1, 0, 2 / 5])  # the last was never seen


def test_c45_lowers_a_threshold_to_a_training_value():
    tree = C45().fit(samples_of([1, 2, 3, 4, 10, 11, 12, 13], [0] * 4 + [1] * 4), 1, Progress())
    assert tree.nodes[0]["threshold"] == 4


def test_a_gap_goes_down_every_branch_in_proportion():
    training = samples_of([0] * 6 + [1] * 3 + [np.nan], [0] * 6 + [1] * 4, [2])
    shares = C45().fit(training, 1, Progress()).outputs(np.array([[0], [1], [np.nan]]))
    # Two thirds of the last row join the six; a third joins the three.
    np.testing.assert_allclose(shares[:, 1], [(2 / 3) / (6 + 2 / 3), 1, 0.4])


def test_pruning_removes_what_only_fits_noise():
    random = np.random.default_rng(0)
    training = samples_of(
        random.integers(3, size=(400, 6)), (random.random(400) < 0.15) * 1, [3] * 6
    )
    assert C45(prune=False).fit(training, 1, Progress()).nodes[0]["branches"] == 3
    assert C45().fit(training, 1, Progress()).nodes[0]["branches"] == 0


def test_each_vote_is_that_trees_own_prediction():
    pool = RandomForest(trees=5).fit(mixed_samples(noise=1), 1, Progress())
    values = mixed_samples(700, seed=1, gaps=0.8).values
    for tree, votes in enumerate(pool.votes(values)):
        alone = pool._replace(roots=pool.roots[tree : tree + 1])
        np.testing.assert_array_equal(votes, alone.outputs(values).argmax(axis=1))


def test_many_gaps_among_many_labels_keep_all_their_weight():
    random = np.random.default_rng(0)
    values = np.where(random.random((200, 3)) < 0.6, np.nan, random.integers(30, size=(200, 3)))
    tree = one_tree(samples_of(values, random.integers(2, size=200), [30] * 3), RANDOM, 9)
    assert tree.nodes["weight"][tree.nodes["branches"] == 0].sum() == pytest.approx(200)


@pytest.mark.parametrize("method", [QUINLAN, RANDOM, CART])
@pytest.mark.parametrize("seed", range(8))
def test_screening_many_columns_changes_no_tree(monkeypatch, method, seed):
    random = np.random.default_rng(seed)
    rows, classes = random.integers(30, 300), random.integers(2, 5)
    values = random.normal(size=(rows, 150)).round(random.integers(2, 4))
    values[:, :40] = random.integers([3, 7] * 20, size=(rows, 40))
    labels = (values[:, 0] + 2 * values[:, 50] + random.normal(size=rows)).astype(int) % classes
    values[random.random(values.shape) < 0.2 * (seed % 2)] = np.nan
    weights = random.uniform(0.1, 3, rows) if seed % 4 > 1 else None
    samples = samples_of(values, labels, [3, 7] * 20 + [0] * 110, weights)
    rules = Rules(method, 150 if method == QUINLAN else 100, 2.0 * (method != RANDOM), 99)
    assert screening.empty_screen(rank_columns(samples), classes, 100).ranks
    screened = grow_trees(samples, rules, seed, Progress())
    monkeypatch.setattr(screening, "_MOST_CELLS", 0)
    assert screened.nodes.tobytes() == grow_trees(samples, rules, seed, Progress()).nodes.tobytes()


def test_an_extra_tree_takes_the_best_of_its_random_cuts():
    # A column of two values has only one cut, so nothing is left to chance.
    random = np.random.default_rng(0)
    values, weights = random.integers(2, size=(500, 7)), random.uniform(1, 2, 500)
    classes = np.digitize(values @ random.random(7) + random.normal(0, 0.3, 500), [1.5, 2.2])
    oracle = DecisionTreeClassifier(max_depth=3).fit(values, classes, weights)
    tree = one_tree(samples_of(values, classes, weights=weights), EXTRA, 3)
    np.testing.assert_allclose(tree.outputs(1.0 * values), oracle.predict_proba(values))
