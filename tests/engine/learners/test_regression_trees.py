"""The tree learners of a continuous target, against scikit-learn, Weka and cases worked by hand."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import (
    ExtraTreesRegressor,
    HistGradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.tree import DecisionTreeRegressor

from tests.benchmarks.regression import learners_rrse
from tests.samples import number_samples, numbers_of
from tests.shared import needs_shared
from workbench.engine.catalogue import REGRESSORS
from workbench.engine.learners.trees import screening
from workbench.engine.learners.trees.growth import grow_trees
from workbench.engine.learners.trees.splitting import CART, EXTRA, Rules
from workbench.engine.runtime.parameters import AUTO
from workbench.engine.runtime.progress import Progress

NAMES = ("cart", "rf", "extra-trees", "boosting", "m5")


def fit(name, training, **changes):
    if name in ("rf", "extra-trees"):
        changes = {"trees": 30, **changes}
    return REGRESSORS[name].changed(**changes).fit_tuned(training, 1, Progress()).model


def rmse(predicted, targets):
    return np.sqrt(np.mean((np.ravel(predicted) - targets) ** 2))


def curved(rows, seed=0):
    """Values that single precision holds exactly, since scikit-learn's trees round to it."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 6)).astype("f4").astype(float)
    targets = values[:, 0] * values[:, 1] + 2 * np.sin(values[:, 2]) + random.normal(0, 0.5, rows)
    return numbers_of(values, targets)


@pytest.mark.parametrize("least_leaf", [1, 5, 20])
def test_cart_is_scikit_learns_tree(least_leaf):
    training = curved(400)
    oracle = DecisionTreeRegressor(min_samples_leaf=least_leaf, max_depth=8)
    oracle.fit(training.values, training.targets)
    tree = fit("cart", training, least_leaf=least_leaf, depth=8)
    assert tree.leaves == oracle.get_n_leaves()
    np.testing.assert_allclose(tree.outputs(training.values)[:, 0], oracle.predict(training.values))


@pytest.mark.parametrize("method", [CART, EXTRA])
def test_weighted_rows_are_split_as_by_scikit_learn(method):
    # A column of two values has only one cut, so an extra tree leaves nothing to chance.
    random = np.random.default_rng(0)
    values, weights = 1.0 * random.integers(2, size=(500, 7)), random.uniform(1, 5, 500)
    targets = np.exp(values @ random.random(7) + random.normal(0, 0.3, 500))
    oracle = DecisionTreeRegressor(max_depth=4).fit(values, targets, weights)
    for labels in (0, 2):
        training = numbers_of(values, targets, [labels] * 7, weights)
        tree = grow_trees(training, Rules(method, 7, 0.0, 4), 0, Progress())
        np.testing.assert_allclose(tree.outputs(values)[:, 0], oracle.predict(values))


def test_cart_finds_the_best_subset_of_labels_and_shares_out_a_missing_one():
    labels = np.append(np.arange(20) % 4, np.nan)
    targets = np.append(np.tile([10, 0, 12, 2], 5), 6)
    tree = fit("cart", numbers_of(labels, targets, [5]), depth=1)
    # Half of the last row joins each side. The fifth label was never seen.
    high, low = (110 + 3) / 10.5, (10 + 3) / 10.5
    found = tree.outputs(np.array([[0, 1, 2, 3, 4, np.nan]]).T)[:, 0]
    np.testing.assert_allclose(found, [high, low, high, low, 6, 6])


def test_a_huge_outlier_does_not_hide_the_small_steps_among_the_other_rows():
    targets = np.append(np.arange(200) // 50, 1e12)
    training = numbers_of(np.arange(201), targets)
    tree = fit("cart", training, least_leaf=1)
    assert tree.leaves == 5
    np.testing.assert_array_equal(tree.outputs(training.values)[:, 0], targets)


@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        ("rf", RandomForestRegressor(30, max_features=2, min_samples_split=5, random_state=0)),
        ("extra-trees", ExtraTreesRegressor(30, min_samples_split=5, random_state=0)),
    ],
    ids=["rf", "extra-trees"],
)
def test_a_forest_errs_as_much_as_scikit_learns(name, oracle):
    training, test = curved(1000), curved(2000, 1)
    theirs = oracle.fit(training.values, training.targets).predict(test.values)
    ours = fit(name, training).outputs(test.values)
    assert rmse(ours, test.targets) == pytest.approx(rmse(theirs, test.targets), rel=0.05)


def test_boosting_takes_the_same_steps_as_scikit_learns():
    """With few distinct values, both have a bin for each."""
    training = curved(600)
    training = replace(training, values=np.rint(4 * training.values))
    weights = np.random.default_rng(0).uniform(0.5, 1.5, 600)
    training = replace(training, weights=weights / weights.mean())
    oracle = HistGradientBoostingRegressor(
        learning_rate=0.1, max_iter=20, max_depth=3, min_samples_leaf=20, l2_regularization=1
    ).fit(training.values, training.targets, training.weights)
    model = fit("boosting", training, rounds=20, rate=0.1, depth=3, least_leaf=20, column_share=1.0)
    found = model.outputs(training.values)[:, 0]
    np.testing.assert_allclose(found, oracle.predict(training.values), atol=1e-3)


def test_boosting_stops_early_on_noise_and_goes_on_where_there_is_more_to_learn():
    learner, training = REGRESSORS["boosting"].changed(rounds=AUTO), curved(300)
    noise = training.with_targets(np.random.default_rng(1).normal(size=300))
    assert learner.fit_tuned(noise, 1, Progress()).learner.rounds <= 20
    assert learner.fit_tuned(training, 1, Progress()).learner.rounds >= 50


@pytest.mark.parametrize("name", ["boosting", "m5"])
def test_many_labels_tell_what_they_hold_and_cannot_give_a_rows_target_away(name):
    random = np.random.default_rng(0)
    sites, names = random.integers(40, size=1200), random.permutation(1200) // 2
    targets = random.normal(0, 2, 40)[sites] + random.normal(size=1200)
    rows = numbers_of(np.column_stack((sites, names)), targets, [40, 600])
    model = fit(name, rows.take(np.arange(800)))
    assert rmse(model.outputs(rows.values[800:]), targets[800:]) < 1.2


@pytest.mark.parametrize("name", NAMES)
def test_no_split_depends_on_the_units_even_where_many_tie(name):
    training, values = number_samples(200), number_samples(200, 1).values
    training = training.with_targets(training.targets.round())
    plain = fit(name, training).outputs(values)
    for offset, scale in [(0, 1e-200), (0, 1e200), (1e6, 0.37), (-50, 1e-3)]:
        moved = fit(name, training.with_targets(offset + scale * training.targets))
        np.testing.assert_allclose((moved.outputs(values) - offset) / scale, plain, atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_screening_many_columns_changes_no_tree(monkeypatch, seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(200, 150)).round(2)
    values[:, :40] = random.integers([3, 7] * 20, size=(200, 40))
    targets = np.exp(seed * (values[:, 0] + 2 * values[:, 50]) / 2 + random.normal(size=200))
    values[random.random(values.shape) < 0.2 * (seed % 2)] = np.nan
    samples = numbers_of(values, targets, [3, 7] * 20 + [0] * 110, random.uniform(0.1, 3, 200))
    screened = fit("cart", samples, least_leaf=2)
    monkeypatch.setattr(screening, "_MOST_CELLS", 0)
    assert screened.nodes.tobytes() == fit("cart", samples, least_leaf=2).nodes.tobytes()


def test_m5_recovers_a_plane_with_a_shift_for_some_labels_and_uses_no_other_column():
    random = np.random.default_rng(0)
    values = np.column_stack((random.normal(size=(300, 2)), random.integers(4, size=300)))
    targets = 3 * values[:, 1] + 5 * np.isin(values[:, 2], [0, 3]) + 100
    model = fit("m5", numbers_of(values, targets, [0, 0, 4]))
    assert model.leaves == 1 and model.columns_used.tolist() == [1, 2]
    np.testing.assert_allclose(model.outputs(values)[:, 0], targets, atol=1e-4)


@needs_shared
@pytest.mark.parametrize(
    ("name", "wekas"), [("auto-mpg", 35.3), ("bodyfat", 15.8), ("cpu", 22.8), ("servo", 35.6)]
)
def test_m5s_rrse_is_near_wekas(name, wekas):
    assert wekas - 5 < learners_rrse(name, 1) < wekas + 3
