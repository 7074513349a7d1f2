from dataclasses import replace

import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct, Matern, WhiteKernel

from tests.samples import samples_of
from workbench.engine.catalogue import REGRESSORS
from workbench.engine.learners.regression.gaussian_process import (
    Covariance,
    likeliest_covariance,
    likelihood_slopes,
    matern,
)
from workbench.engine.learners.regression.svm import exact_fit, sparse_fit
from workbench.engine.runtime.progress import Progress

COVARIANCE = Covariance(np.array([2.0, 1.5, 1.0, 0.5, 0.3]), 1.2, 0.4, 0.1)
KERNEL = (
    1.2 * Matern(1 / COVARIANCE.scales, nu=1.5) + 0.4 * DotProduct(0, "fixed") + WhiteKernel(0.1)
)


def friedman(rows, columns=5, seed=0):
    values, targets = make_friedman1(rows, columns, noise=0.5, random_state=seed)
    return samples_of(values - 0.5, np.zeros(rows, int)).with_targets((targets - 14) / 5)


def predicted(fit, values):
    centres, coefficients, slopes = fit
    return matern(values * COVARIANCE.scales, centres)[0] @ coefficients + values @ slopes


def test_predictions_and_the_likelihoods_gradient_equal_scikit_learns():
    rows, values = friedman(50), friedman(20, seed=1).values
    oracle = GaussianProcessRegressor(KERNEL, optimizer=None).fit(rows.values, rows.targets)
    ours = predicted(exact_fit(COVARIANCE, rows.values, rows), values)
    np.testing.assert_allclose(ours, oracle.predict(values), atol=1e-6)
    slopes = oracle.log_marginal_likelihood(KERNEL.theta, eval_gradient=True)[1]
    products = rows.values @ rows.values.T
    by_input, by_variance = likelihood_slopes(COVARIANCE, rows.values, products, rows)
    np.testing.assert_allclose([by_variance[0], *-by_input, *by_variance[1:3]], slopes, atol=1e-5)


def test_the_sparse_fit_around_every_row_is_the_exact_one():
    rows = replace(friedman(50), weights=np.linspace(0.2, 1.8, 50))
    values = friedman(20, seed=1).values
    sparse = sparse_fit(COVARIANCE, rows.values, rows, np.arange(50), Progress())
    exact = exact_fit(COVARIANCE, rows.values, rows)
    np.testing.assert_allclose(predicted(sparse, values), predicted(exact, values), atol=1e-5)


def test_columns_of_noise_get_long_length_scales():
    rows = friedman(150, 10)
    scales = likeliest_covariance(rows.values, np.arange(10), rows, 1, Progress()).scales
    assert scales[:3].min() > 3 * scales[5:].max()


def test_what_replicates_share_is_taken_for_noise():
    groups, test = np.arange(300) // 5, friedman(200, seed=1)
    subjects = friedman(60)
    noise = np.random.default_rng(0).normal(size=60)
    rows = subjects.with_targets(3 * subjects.values[:, 0] + noise).take(groups)
    apart, together = (
        np.std(
            REGRESSORS["svm"].fit(one, 1, Progress()).outputs(test.values) - 3 * test.values[:, :1]
        )
        for one in (rows, replace(rows, groups=groups))
    )
    assert together < 0.8 * apart


def test_repeated_rows_in_large_groups_that_share_their_target():
    random = np.random.default_rng(0)
    values = random.integers(3, size=(300, 3))
    groups = values[:, 0] + random.integers(2, size=300)
    rows = replace(samples_of(values, groups).with_targets(1.0 * groups), groups=groups)
    model = REGRESSORS["svm"].changed(centres=100).fit(rows, 1, Progress())
    assert abs(model.outputs(rows.values) - 1.5).max() < 2


def test_replicates_with_one_target_do_not_hide_the_signal():
    groups, test = np.arange(240) // 4, friedman(200, seed=1)
    rows = friedman(60).take(groups)
    measured = rows.values + np.random.default_rng(0).normal(0, 0.05, rows.values.shape)
    model = REGRESSORS["svm"].fit(replace(rows, values=measured, groups=groups), 1, Progress())
    assert np.std(model.outputs(test.values)[:, 0] - test.targets) < 0.55 * test.targets.std()
