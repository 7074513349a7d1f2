import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.samples import samples_of, table_of
from workbench.engine.evaluation.curves import mean_roc_curve
from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.evaluation.uncertainty import estimate, score_of_test

AUC = METRICS["auc"]


def plan_of(classes, groups=None, **settings):
    samples = samples_of(np.arange(len(classes), dtype=float), classes)
    return make_plan(table_of(samples, groups), EvaluationSettings(**settings))


def predictions_of(plan, shares):
    """`shares` are each entry's probability of class 1."""
    test = plan.problem.samples.take(plan.rows)
    both = np.column_stack((1 - shares, shares)).astype("f4")
    return Predictions(test.classes, test.weights, both.argmax(axis=1), both)


def base_rates(plan):
    classes = plan.problem.samples.classes
    return np.concatenate([[classes[s.training].mean()] * len(s.test) for s in plan.splits])


def test_auc_is_the_mean_of_the_sites_own_and_the_area_of_the_curve():
    random, sites = np.random.default_rng(0), np.repeat(np.arange(4), [60, 90, 120, 150])
    classes = (random.random(len(sites)) < np.array([0.8, 0.6, 0.2, 0.1])[sites]).astype(int)
    plan = plan_of(classes, sites)
    true = classes[plan.rows]
    shares = base_rates(plan) + 0.01 * (true + random.normal(size=len(true)))
    own = [roc_auc_score(true[entries], shares[entries]) for entries in plan.entries]
    sides = np.array([np.bincount(true[entries]) for entries in plan.entries])
    expected = np.average(own, weights=sides.prod(axis=1) / sides.sum(axis=1))
    tested = predictions_of(plan, shares)
    assert roc_auc_score(true, shares) < 0.5 < expected
    assert estimate(plan, AUC, tested).mean == pytest.approx(expected, abs=1e-4)
    curve = mean_roc_curve(plan, tested, 1)
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("followed", [0, 0.5, 1])
@pytest.mark.parametrize("groups", [None, np.arange(40) // 5])
def test_base_rates_alone_give_an_auc_of_a_half_in_folds_of_one_class(followed, groups):
    plan = plan_of(np.arange(40) // 20, groups, test="leave-one-out")
    shares = 0.5 + followed * (base_rates(plan) - 0.5)
    assert score_of_test(plan, AUC, predictions_of(plan, shares)) == pytest.approx(0.5)


def test_a_perfect_ranking_has_an_interval_though_no_fold_differs():
    plan = plan_of(np.arange(40) // 20, test="leave-one-out")
    found = estimate(plan, AUC, predictions_of(plan, 0.1 + 0.8 * (plan.rows // 20)))
    assert found.mean == 1
    assert 0.85 < found.low < 0.95


def test_a_high_auc_has_a_lopsided_interval_below_one():
    random, classes = np.random.default_rng(1), (np.arange(400) < 40).astype(int)
    plan = plan_of(classes)
    scores = 2.8 * classes[plan.rows] + random.normal(size=400)
    found = estimate(plan, AUC, predictions_of(plan, 1 / (1 + np.exp(-scores))))
    assert found.high < 0.999
    assert found.mean - found.low > found.high - found.mean


def test_eight_tanks_count_as_eight_rows():
    plan = plan_of(np.arange(160) // 80, np.arange(160) // 20)
    found = estimate(plan, METRICS["accuracy"], predictions_of(plan, 1.0 * (plan.rows // 80)))
    assert found.low == pytest.approx(8 / (8 + 1.96**2), abs=1e-4)
