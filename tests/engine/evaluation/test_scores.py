import numpy as np
import pytest
from scipy.stats import binomtest

from workbench.engine.evaluation.scores import estimate_rate


def test_one_split_has_wilsons_interval():
    estimate, oracle = estimate_rate(np.array([0.2]), 50, 100), binomtest(10, 50)
    assert (estimate.low, estimate.high) == pytest.approx(
        tuple(oracle.proportion_ci(method="wilson"))
    )


def test_repeats_allow_for_their_overlap():
    estimate = estimate_rate(np.array([0.4, 0.5, 0.6]), 500, 1000)
    assert estimate.high == pytest.approx(0.5 + 4.3027 * 0.1 * (1 / 3 + 1 / 2) ** 0.5, abs=1e-4)


def test_no_errors_is_not_certainty():
    assert estimate_rate(np.zeros(10), 10, 20).high > 0.1
