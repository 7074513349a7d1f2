from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest, t

from tests.samples import samples_of, table_of
from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.evaluation.uncertainty import compare, count_hits, estimate, estimate_errors
from workbench.engine.pruning.settings import PruneSettings

ACCURACY = METRICS["accuracy"]


def plan_of(rows, classes=2, **settings):
    samples = samples_of(np.arange(rows, dtype=float)[:, None], np.arange(rows) % classes)
    return make_plan(table_of(samples), PruneSettings(**settings))


def right_on(plan, shares):
    """Predictions that are right on just these shares of each split's test rows."""
    test = plan.problem.samples.take(plan.rows)
    right = [
        np.arange(len(s.test)) < x * len(s.test) for s, x in zip(plan.splits, shares, strict=True)
    ]
    predicted = np.where(np.concatenate(right), test.classes, 1 - test.classes)
    return Predictions(test.classes, test.weights, predicted, np.eye(2, dtype="f4")[predicted])


def test_one_split_has_at_least_wilsons_interval():
    plan = plan_of(150, repeats=1)
    found = estimate(plan, ACCURACY, right_on(plan, [1]))
    assert found.low == pytest.approx(binomtest(50, 50).proportion_ci(method="wilson").low)


def test_repeats_allow_for_their_overlap():
    plan = plan_of(1500, repeats=3)
    found = estimate(plan, ACCURACY, right_on(plan, [0.4, 0.5, 0.6]))
    margin = 4.3027 * 0.1 * (1 / 3 + 1 / 2) ** 0.5
    # Wilson's interval in its form on the logit scale, where a share of 0.5 has slope 4.
    assert found.high == pytest.approx(expit(2 * np.arcsinh(4 * margin / 2)), abs=1e-4)


def test_a_comparison_over_repeats_is_the_corrected_paired_t_test():
    plan = plan_of(1500, repeats=3)
    sides = right_on(plan, [0.6, 0.8, 0.9]), right_on(plan, [0.5, 0.6, 0.6])
    lead = compare(plan, ACCURACY, *sides)
    assert lead.scores == pytest.approx((2.3 / 3, 1.7 / 3))
    assert lead.p_value == pytest.approx(2 * t.sf(0.2 / (0.1 * (1 / 3 + 1 / 2) ** 0.5), 2))


def test_two_leads_that_are_equal_by_luck_are_not_certain():
    plan = plan_of(300, repeats=2)
    lead = compare(plan, ACCURACY, right_on(plan, [0.515, 0.615]), right_on(plan, [0.505, 0.605]))
    assert lead.size.mean == pytest.approx(0.01) and lead.p_value > 0.1


@pytest.mark.parametrize("test", ["thirds", "folds", "leave-one-out", "split"])
@pytest.mark.parametrize("metric", ["accuracy", "balanced-accuracy"])
def test_errors_from_counted_hits_are_those_from_the_predictions(test, metric):
    plan, random = plan_of(100, 3, test=test, repeats=3), np.random.default_rng(0)
    samples = replace(plan.problem.samples, weights=random.uniform(1, 3, 100))
    plan = replace(plan, problem=replace(plan.problem, samples=samples))
    tested, predicted = samples.take(plan.rows), random.integers(3, size=len(plan.rows))
    hits = [count_hits(plan, n, [predicted[entries]]) for n, entries in enumerate(plan.entries)]
    [error] = estimate_errors(plan, hits, metric != "accuracy")
    own = Predictions(tested.classes, tested.weights, predicted, np.eye(3, dtype="f4")[predicted])
    assert vars(error.complement) == pytest.approx(vars(estimate(plan, METRICS[metric], own)))
