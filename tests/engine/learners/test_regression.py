import numpy as np
import pytest

from tests.benchmarks.regression import our_rrse
from tests.samples import samples_of
from tests.shared import needs_shared
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.learners.regression.formulas import (
    cross_validate,
    equations,
    fit_linear,
    fit_m5,
)
from workbench.engine.learners.regression.linear import fit_plane
from workbench.engine.learners.regression.model_tree import MODEL_NODE, ModelTree, fit_model_tree
from workbench.engine.runtime.progress import Progress


def test_a_plane_is_least_squares_on_the_inputs_that_matter():
    random = np.random.default_rng(1)
    inputs, weights = random.normal(size=(300, 4)), random.uniform(1, 2, 300)
    inputs[:, 3] = inputs[:, 0]
    targets = 2 * inputs[:, 0] - inputs[:, 2] + 5 + random.normal(0, 0.1, 300)
    plane = np.empty(5)
    squares, terms = fit_plane(inputs, targets, weights, np.arange(300), np.ones(4, bool), plane)
    design, roots = np.column_stack([inputs[:, [0, 2]], np.ones(300)]), np.sqrt(weights)
    (first, third, offset), [residual], *_ = np.linalg.lstsq(
        design * roots[:, None], targets * roots
    )
    assert (*plane, squares, terms) == pytest.approx((first, 0, third, 0, offset, residual, 3))


@pytest.mark.parametrize(("jump", "few_nodes"), [(0, 1), (10, 9)])
def test_a_model_tree_splits_only_where_one_plane_will_not_do(jump, few_nodes):
    random = np.random.default_rng(0)
    inputs = random.uniform(-1, 1, (800, 3))
    truth = 3 * inputs[:, 1] + np.where(inputs[:, 0] > 0, jump, 0)
    ranked = rank_columns(samples_of(inputs, [0] * 800))
    noisy = truth + random.normal(0, 0.1, 800)
    tree = fit_model_tree(inputs, ranked, noisy, np.ones(800), 4, Progress())
    assert len(tree.nodes) <= few_nodes
    assert np.abs(tree.predict(inputs) - truth).mean() < 0.15


def test_a_tree_is_spelled_as_one_equation_for_each_leaf():
    nodes = np.zeros(3, MODEL_NODE)
    nodes[0] = 0.25, 1, 1, 0, 0
    tree = ModelTree(nodes, np.array([[9, 9, 9], [-2, 0, 0.5], [0, 1 / 3, -1]]))
    assert equations(tree, "y", "ab") == (
        "if b ≤ 0.25: y = -2 a + 0.5",
        "if b > 0.25: y = 0.3333 b - 1",
    )
    assert tree.predict(np.array([[1, 0.25], [1, 3]])) == pytest.approx([-1.5, 0])


@pytest.mark.parametrize("fit", [fit_linear, fit_m5])
def test_without_inputs_that_vary_a_regression_is_as_good_as_guessing(fit):
    assert cross_validate(fit, np.ones((23, 2)), np.arange(23.0), 1).rrse == pytest.approx(1)


@needs_shared
@pytest.mark.parametrize(
    ("name", "linear", "m5"),
    [("auto-mpg", 38.0, 35.3), ("bodyfat", 16.5, 15.8), ("cpu", 37.6, 22.8), ("servo", 53.7, 35.6)],
)
def test_the_rrse_is_within_three_points_of_wekas(name, linear, m5):
    assert our_rrse(name, "functions.LinearRegression", 1) == pytest.approx(linear, abs=1)
    assert our_rrse(name, "trees.M5P", 1) == pytest.approx(m5, abs=3)
