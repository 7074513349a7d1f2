from dataclasses import replace

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import make_friedman1
from sklearn.linear_model import ElasticNet, Ridge, RidgeCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from tests.samples import samples_of
from workbench.engine.catalogue import REGRESSORS
from workbench.engine.runtime.progress import Progress

long_and_wide = pytest.mark.parametrize("columns", [8, 90])


def friedman(rows=60, columns=8, seed=0, weighted=False):
    values, targets = make_friedman1(rows, columns, noise=1, random_state=seed)
    weights = np.random.default_rng(seed).uniform(0.2, 3, rows) if weighted else np.ones(rows)
    rows = samples_of(values, np.zeros(rows, int), weights=weights / weights.mean())
    return rows.with_targets(targets)


def fitted(name, training, **changes):
    return REGRESSORS[name].changed(**changes).fit_tuned(training, 1, Progress())


def agree(model, oracle, training, scaler=StandardScaler, tolerance=1e-6, **options):
    values, scaled = friedman(30, training.values.shape[1], 1).values, scaler().fit(training.values)
    oracle.fit(scaled.transform(training.values), training.targets, **options)
    expected = oracle.predict(scaled.transform(values))
    np.testing.assert_allclose(model.outputs(values)[:, 0], expected, atol=tolerance)


@long_and_wide
@pytest.mark.parametrize("weighted", [False, True])
def test_ridge_chooses_by_leaving_one_out(columns, weighted):
    training = friedman(columns=columns, weighted=weighted)
    chosen, model = fitted("ridge", training)
    oracle = RidgeCV(chosen.parameters()["penalty"].candidates(28))
    agree(model, oracle, training, sample_weight=training.weights)
    assert chosen.penalty == oracle.alpha_
    given = fitted("ridge", training, penalty=30.0).model
    agree(given, Ridge(30), training, sample_weight=training.weights)


@pytest.mark.parametrize(
    ("name", "choice", "sign"),
    [("ridge", "penalty", 1), ("elastic-net", "penalty", 1), ("pls", "components", -1)],
)
def test_replicates_do_not_make_noise_look_learnable(name, choice, sign):
    noise = friedman(25, 40).with_targets(np.random.default_rng(0).normal(size=25))
    groups = np.arange(100) // 4
    copies = noise.take(groups)
    apart = getattr(fitted(name, copies).learner, choice)
    together = getattr(fitted(name, replace(copies, groups=groups)).learner, choice)
    assert (together / apart) ** sign > 3


@long_and_wide
def test_pls(columns):
    training = friedman(columns=columns)
    agree(fitted("pls", training, components=3).model, PLSRegression(3), training)


@long_and_wide
def test_elastic_net(columns):
    training = friedman(columns=columns)
    training = training.with_targets(training.targets / training.targets.std())
    pulls = training.targets @ StandardScaler().fit_transform(training.values) / 60
    oracle = ElasticNet(0.2 * abs(pulls).max() / 0.8, l1_ratio=0.8, tol=1e-10)
    model = fitted("elastic-net", training, penalty=0.2).model
    agree(model, oracle, training, tolerance=0.005)
    np.testing.assert_array_equal(model.columns_used, np.flatnonzero(oracle.coef_))


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_nearest_neighbours(weights):
    model = fitted("knn", friedman(), by_distance=weights == "distance").model
    agree(model, KNeighborsRegressor(7, weights=weights), friedman(), MinMaxScaler, 1e-4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("hidden", [16, 100], ids=["side by side", "alone"])
def test_the_network_is_about_as_good(hidden):
    training, test = friedman(400), friedman(300, seed=1)
    network = MLPRegressor(
        hidden_layer_sizes=16, activation="logistic", solver="lbfgs", alpha=1, random_state=0
    )
    oracle = make_pipeline(StandardScaler(), network).fit(training.values, training.targets)
    ours = fitted("mlp", training, hidden=hidden, epochs=500).model.outputs(test.values)[:, 0]
    errors = [np.std(found - test.targets) for found in (ours, oracle.predict(test.values))]
    assert errors[0] < 1.25 * errors[1]
