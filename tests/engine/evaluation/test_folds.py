import numpy as np
import pytest

from tests.shared import STACKING_SETS, needs_shared, shared_problem, weka_predictions
from workbench.engine.data.folds import assign_folds


@pytest.mark.slow
@needs_shared
def test_the_folds_are_wekas_on_all_54_sets():
    assert len(STACKING_SETS) == 54
    for name in STACKING_SETS:
        problem, wekas = shared_problem(name), weka_predictions(name)
        np.testing.assert_array_equal(problem.samples.classes, wekas["actual"])
        folds = assign_folds(problem.samples.classes, problem.groups, 10, 1)
        np.testing.assert_array_equal(folds, wekas["fold"])


@pytest.mark.parametrize("seed", range(10))
def test_each_class_is_spread_evenly(seed):
    classes = np.random.default_rng(seed).integers(4, size=103)
    folds = assign_folds(classes, None, 7, seed)
    for rows in (folds, *(folds[classes == label] for label in range(4))):
        assert np.ptp(np.bincount(rows, minlength=7)) <= 1


@pytest.mark.parametrize("seed", range(10))
def test_a_group_stays_in_one_fold_and_no_fold_is_empty(seed):
    random = np.random.default_rng(seed)
    groups = random.integers(5 + 10 * seed, size=300) * 7
    folds = assign_folds(groups % 3, groups, 5, seed)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert set(folds) == set(range(5))
