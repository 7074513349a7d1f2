import numpy as np
import pytest

from tests.samples import samples_of
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.progress import Progress
from workbench.engine.regression.linear import fit_plane
from workbench.engine.regression.model_tree import fit_model_tree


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
