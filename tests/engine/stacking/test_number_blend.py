import numpy as np
import pytest

from tests.samples import numbers_of
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.number_blend import NumberBlend

TARGETS = 1000.0 * np.array([1, -1, -1, 1])
FIRST, SECOND = np.array([1, -1, 1, -1]), np.array([2, 2, -2, -2])
"""Errors that are uncorrelated with each other and with the targets."""


def blend(errors, evenness=0.001, weights=None, offset=0, scale=1):
    values, targets = TARGETS[:, None] + np.transpose(errors), offset + scale * TARGETS
    rows = numbers_of(offset + scale * values, targets, None, weights)
    return NumberBlend(evenness=evenness).fit(rows, 1, Progress())


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (0, 1e-9), (-5e12, 1e9), (1e6, 1e-3)])
def test_uncorrelated_members_are_weighed_by_one_over_their_variances(offset, scale):
    weights = blend([FIRST, SECOND], offset=offset, scale=scale).weights
    assert weights == pytest.approx([0.8, 0.2], abs=1e-3)


def test_the_penalty_pulls_towards_equal_weights():
    # 4w² + 16(1 - w)² + 3 · 2(w - ½)² is least at w = 38/52.
    assert blend([FIRST, SECOND], 3.0).weights == pytest.approx([38 / 52, 14 / 52], abs=1e-4)


def test_no_weight_is_negative_even_where_that_would_cancel_the_errors():
    assert blend([FIRST, 2 * FIRST]).weights == pytest.approx([1, 0], abs=1e-4)


def test_a_member_that_is_never_wrong_gets_all_the_weight():
    assert blend([FIRST, 0 * FIRST], 3.0).weights.tolist() == [0, 1]


def test_heavier_rows_count_for_more():
    errors = [[1, 1, 0, 0], [0, 0, 1, 1]]
    assert blend(errors, weights=[1, 1, 3, 3]).weights == pytest.approx([0.75, 0.25], abs=1e-3)


def test_the_mean_takes_over_from_members_that_know_nothing():
    model = blend([-2 * TARGETS, -3 * TARGETS], offset=7)
    assert model.outputs(np.array([[500.0, -900.0]]))[0, 0] == pytest.approx(7)


def test_one_outlying_row_does_not_decide_the_weights():
    targets, errors = 1e4 * np.arange(-1.0, 2).repeat(20), np.zeros((60, 2))
    errors[30] = 1, 2
    model = NumberBlend().fit(numbers_of(targets[:, None] + errors, targets), 1, Progress())
    # The kurtosis is 60, and 60(2 - w)² + 5 · 20 · 2(w - ½)² is least at w = 11/13.
    assert model.weights == pytest.approx([11 / 13, 2 / 13], abs=1e-3)
