from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as oracle

from tests.samples import samples_of, table_of
from workbench.engine.evaluation import curves
from workbench.engine.evaluation.metrics import METRICS, Predictions, by_class
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.evaluation.uncertainty import compare, estimate
from workbench.engine.learners.calibration import fit_calibration

CLASS_METRICS = {key: one for key, one in METRICS.items() if one.task == "classification"}


def predictions(class_count, seed=0, rows=200):
    random = np.random.default_rng(seed)
    votes = random.multinomial(8, np.ones(class_count) / class_count, rows) + 1  # with ties
    shares = (votes / votes.sum(axis=1, keepdims=True)).astype("f4")
    classes = (shares.cumsum(axis=1)[:, :-1] < random.random((rows, 1))).sum(axis=1)
    return Predictions(classes, random.uniform(1, 3, rows), shares.argmax(axis=1), shares)


def plan_for(classes, **options):
    return make_plan(table_of(samples_of(classes, classes)), EvaluationSettings(**options))


@pytest.mark.parametrize("class_count", [2, 4])
def test_every_metric_equals_scikit_learns(class_count):
    p = predictions(class_count)
    labels, shares = (p.classes, p.predicted), p.probabilities
    weighed = {"sample_weight": p.weights}
    assert {key: metric.of(p) for key, metric in CLASS_METRICS.items()} == pytest.approx(
        {
            "accuracy": oracle.accuracy_score(*labels, **weighed),
            "balanced-accuracy": oracle.balanced_accuracy_score(*labels, **weighed),
            "kappa": oracle.cohen_kappa_score(*labels, **weighed),
            "linear-kappa": oracle.cohen_kappa_score(*labels, weights="linear", **weighed),
            "quadratic-kappa": oracle.cohen_kappa_score(*labels, weights="quadratic", **weighed),
            "brier": oracle.brier_score_loss(p.classes, shares, scale_by_half=True, **weighed),
            "mcc": oracle.matthews_corrcoef(*labels, **weighed),
            "f1": oracle.f1_score(*labels, average="macro", **weighed),
            "auc": oracle.roc_auc_score(np.eye(class_count)[p.classes], shares, **weighed),
            "log-loss": oracle.log_loss(p.classes, shares, **weighed),
        }
    )
    np.testing.assert_allclose(
        by_class(p.confusion),
        oracle.precision_recall_fscore_support(*labels, average=None, **weighed),
    )


def test_curves_equal_scikit_learns():
    p = replace(predictions(2), weights=np.ones(200))
    sides = p.classes, p.probabilities[:, 1]
    np.testing.assert_allclose(
        curves.roc_curve(p, 1), oracle.roc_curve(*sides, drop_intermediate=False)[:2]
    )
    precision, recall, _ = oracle.precision_recall_curve(*sides)
    np.testing.assert_allclose(
        curves.precision_recall_curve(p, 1), (recall[-2::-1], precision[-2::-1])
    )


def test_detection_rates_worked_by_hand():
    classes, predicted = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [30, 10, 20, 40], axis=1)
    plan = plan_for(classes)
    p = Predictions(classes, np.ones(100), predicted, np.zeros((100, 2), "f4")).take(plan.rows)
    rates = curves.detection_rates(plan, p, 1)
    assert [rate.mean for rate in rates.values()] == pytest.approx([0.75, 2 / 3, 0.6, 0.8])
    low, high = stats.binomtest(30, 40).proportion_ci(method="wilson")
    assert rates["sensitivity"].low <= low + 1e-6 < high - 1e-6 <= rates["sensitivity"].high


def test_the_best_threshold_lies_between_the_classes():
    shares = np.array([[0.9, 0.1], [0.8, 0.2], [0.7, 0.3], [0.6, 0.4]], "f4")
    p = Predictions(np.array([0, 0, 1, 1]), np.ones(4), np.zeros(4, int), shares)
    assert curves.best_threshold(p, 1, 0, METRICS["accuracy"]) == pytest.approx(0.25)


@pytest.mark.parametrize("repeats", [1, 3])
def test_comparing_accuracies_is_the_corrected_resampled_t_test(repeats):
    plan = plan_for(np.arange(200) % 2, repeats=repeats)
    first, second = (
        replace(predictions(2, seed, 200 * repeats), weights=np.ones(200 * repeats))
        for seed in (1, 2)
    )
    leads = (first.hits * 1.0 - second.hits).reshape(-1, 20).mean(axis=1)
    t = leads.mean() / np.sqrt(leads.var(ddof=1) * (1 / len(leads) + 1 / 9))
    difference = compare(plan, METRICS["accuracy"], first, second)
    assert difference.p_value == pytest.approx(2 * stats.t.sf(abs(t), len(leads) - 1))


@pytest.mark.parametrize("metric", CLASS_METRICS.values(), ids=CLASS_METRICS)
def test_an_interval_holds_the_true_score_about_19_times_in_20(metric):
    plan, truth = (
        plan_for(np.arange(600) % 2, test="split"),
        metric.of(predictions(2, rows=200_000)),
    )
    intervals = [estimate(plan, metric, predictions(2, s, len(plan.rows))) for s in range(60)]
    assert np.mean([one.low <= truth <= one.high for one in intervals]) >= 0.86


def test_calibration_undoes_overconfidence_and_a_wrong_prior():
    p = predictions(3, rows=5000)
    bent = p.probabilities**3 * np.array([1, 4, 0.5], "f4")
    bent /= bent.sum(axis=1, keepdims=True)
    calibration = fit_calibration(bent, p.classes, p.weights, by_class=True)
    assert np.abs(calibration.of(bent) - p.probabilities).mean() < 0.015
    plain = fit_calibration(bent, p.classes, p.weights, by_class=False)
    assert (plain.of(bent).argmax(axis=1) == bent.argmax(axis=1)).all()
