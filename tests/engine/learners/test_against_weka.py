import numpy as np
import pytest

from tests.shared import (
    STACKING_SETS,
    cross_validate,
    needs_shared,
    shared_problem,
    weka_predictions,
)
from workbench.engine.catalogue import LEARNERS

pytestmark = [needs_shared, pytest.mark.slow]

# The manual explains each of these.
EXPLAINED = {"nb": {"spectrometer"}, "smo": {"balance-scale", "hill-valley"}, "c45": {"leaf"}}


@pytest.mark.parametrize(("name", "median"), [("nb", 0.998), ("smo", 0.99), ("c45", 0.985)])
def test_deterministic_learners_predict_as_weka_does(name, median):
    same = {}
    for data in STACKING_SETS:
        predicted = cross_validate(LEARNERS[name], shared_problem(data).samples, jobs=0)
        same[data] = (predicted == weka_predictions(data)[name]).mean()
    assert np.median(list(same.values())) >= median
    assert {data for data in same if same[data] < 0.95} <= EXPLAINED[name]


@pytest.mark.parametrize("name", ["mlp", "ripper", "rf"])
def test_random_learners_are_as_accurate_as_wekas_on_the_small_sets(name):
    differences = []
    for data in STACKING_SETS:
        samples = shared_problem(data).samples
        if samples.values.size < 15_000 and samples.class_count < 20:
            ours = cross_validate(LEARNERS[name], samples, jobs=0) == samples.classes
            differences.append(
                ours.mean() - (weka_predictions(data)[name] == samples.classes).mean()
            )
    assert np.mean(differences) > -0.005
