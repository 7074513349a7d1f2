"""Calibration and net benefit, against statsmodels, scikit-learn, hand work and simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit
from scipy.stats import t
from sklearn.calibration import calibration_curve
from sklearn.metrics import average_precision_score

from tests.risks import cohort, held_out
from workbench.engine.evaluation.benefit import net_benefit, round_thresholds
from workbench.engine.evaluation.curves import precision_recall_curve
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.reliability import calibration_bins, calibration_line
from workbench.engine.evaluation.uncertainty import estimate


def their_line(classes, given, weights=None):
    logits, how = logit(given), {"family": sm.families.Binomial(), "freq_weights": weights}
    free = sm.GLM(classes, sm.add_constant(logits), **how).fit()
    return free.params[1], sm.GLM(classes, np.ones(len(given)), offset=logits, **how).fit().params[
        0
    ]


@pytest.mark.parametrize("rows", [120, 30_000])
def test_the_slope_and_the_intercept_are_statsmodels(rows):
    classes, given, _ = cohort(rows)
    weights = np.random.default_rng(0).uniform(1, 3, rows)
    line = calibration_line(*held_out(classes, given, weights=weights), 1)
    found = line.slope.mean, line.intercept.mean
    assert found == pytest.approx(their_line(classes, given, weights), abs=5e-4)


def test_the_slopes_interval_is_that_of_leaving_out_each_block():
    plan, own = held_out(*cohort(100, 3), test="split", test_percent=80)
    given = own.probabilities[:, 1].astype(float)
    others = (plan.blocks != block for block in range(20))
    slopes = [their_line(own.classes[kept], given[kept])[0] for kept in others]
    slope = calibration_line(plan, own, 1).slope
    margin = t.ppf(0.975, 19) * np.sqrt(19 * np.var(slopes))
    assert slope.high - slope.mean == pytest.approx(margin, rel=0.01)


def test_certain_rows_are_left_out_of_the_slope_only():
    classes, given, _ = cohort(300)
    given[:40] = 0
    line = calibration_line(*held_out(classes, given), 1)
    assert line.slope.mean == pytest.approx(their_line(classes[40:], given[40:])[0], abs=5e-4)
    assert line.intercept.mean == pytest.approx(their_line(classes, given.clip(1e-6))[1], abs=5e-4)


@pytest.mark.parametrize("given", [(0.3, 0.3), (0.2, 0.9), (0, 1)])
def test_constant_or_perfect_probabilities_have_no_slope(given):
    classes = np.arange(40) % 2
    line = calibration_line(*held_out(classes, np.array(given, float)[classes]), 1)
    assert np.isnan(line.slope.mean) and np.isnan(line.intercept.mean) == (given == (0, 1))


def test_the_bins_are_scikit_learns():
    classes, given, _ = cohort(2000)
    bins = calibration_bins(*held_out(classes, given, repeats=3), 1)
    found = [one.observed.mean for one in bins], [one.predicted for one in bins]
    np.testing.assert_allclose(found, calibration_curve(classes, given, n_bins=10), atol=1e-6)
    assert [one.rows for one in bins] == np.histogram(given, 10, (0, 1))[0].tolist()


def test_bands_narrow_neither_with_repeats_nor_with_copies_in_a_group():
    def widths(*rows, **settings):
        bins = calibration_bins(*held_out(*rows, **settings), 1)
        return np.array([one.observed.high - one.observed.low for one in bins])

    rows = cohort(150)
    once = widths(*rows)
    np.testing.assert_allclose(widths(*rows, repeats=10), once)
    np.testing.assert_allclose(widths(*(part.repeat(4) for part in rows)), once, rtol=1e-6)


def test_net_benefit_worked_by_hand():
    classes, given = [1, 1, 1, 0, 0, 0, 0, 0, 0, 0], [0.9, 0.7, 0.1, 0.8, 0.2, 0.2, 0.1, 0, 0, 0]
    low, high = net_benefit(*held_out(classes, given, folds=3), 1, np.array([0.2, 0.7]))
    assert (low.model.mean, low.treat_all) == pytest.approx((0.2 - 0.3 / 4, 0.3 - 0.7 / 4))
    assert high.model.mean == pytest.approx(0.2 - 0.1 * 7 / 3)
    assert high.over_all.mean == pytest.approx(0.6 * 7 / 3 - 0.1)
    assert high.model.high <= 1


def test_a_rare_class_gets_low_thresholds_and_narrow_bins():
    classes = (np.arange(2000) % 250 == 0).astype(int)
    plan, own = held_out(classes, np.linspace(0, 0.018, 2000))
    assert round_thresholds(own, 1).tolist() == [0.001, 0.002, 0.005, 0.01, 0.02]
    assert calibration_bins(plan, own, 1)[-1].end == 0.02


def test_pooling_folds_does_not_flatter_precision():
    classes, given, _ = cohort(400)
    recall, precision = precision_recall_curve(held_out(classes, given, repeats=3)[1], 1)
    area = np.diff(recall, prepend=0) @ precision
    assert area == pytest.approx(average_precision_score(classes, given))
    # A model that knows only its training rows' base rate, when one row at a time is left out.
    base_rates = (classes.sum() - classes) / (len(classes) - 1)
    _, own = held_out(classes, base_rates, test="leave-one-out")
    assert precision_recall_curve(own, 1).y.max() <= classes.mean() + 1e-9


def figures(plan, own):
    line, [benefit] = calibration_line(plan, own, 1), net_benefit(plan, own, 1, np.array([0.3]))
    return {
        "brier": estimate(plan, METRICS["brier"], own),
        "slope": line.slope,
        "intercept": line.intercept,
        "benefit": benefit.model,
        "lead": benefit.over_all,
        "bin": calibration_bins(plan, own, 1)[0].observed,
    }


def coverage(visits, trials, **settings):
    classes, given, _ = cohort(200_000)
    truth = {key: found.mean for key, found in figures(*held_out(classes, given, folds=2)).items()}
    held = dict.fromkeys(truth, 0)
    for seed in range(1, trials + 1):
        plan, own = held_out(*cohort(200, visits, seed), **settings)
        first = calibration_bins(plan, own, 1)[0]
        truth["bin"] = classes[given < first.end].mean()
        for key, found in figures(plan, own).items():
            held[key] += found.low <= truth[key] <= found.high
    return {key: count / trials for key, count in held.items()}


@pytest.mark.slow
@pytest.mark.parametrize("visits", [1, 5])
def test_intervals_hold_the_truth_about_19_times_in_20(visits):
    shares = coverage(visits, 150, test="split", test_percent=90)
    assert min(shares.values()) >= 0.9 and np.mean(list(shares.values())) <= 0.975, shares


@pytest.mark.slow
def test_repeated_stratified_folds_of_groups_keep_that_coverage():
    shares = coverage(3, 80, folds=5, repeats=3)
    assert min(shares.values()) >= 0.9, shares


@pytest.mark.slow
def test_a_subgroups_intervals_hold_the_truth_with_groups():
    metrics = [METRICS[key] for key in ("accuracy", "auc", "brier")]
    everyone = held_out(*cohort(200_000)[:2], folds=2)[1]
    truths, held = [metric.of(everyone) for metric in metrics], []
    for seed in range(1, 151):
        plan, own = held_out(*(rows := cohort(300, 4, seed)), test="split", test_percent=90)
        members = rows[2] % 3 == 0
        found = [estimate(plan.among(members), m, own.take(members[plan.rows])) for m in metrics]
        held.append(
            [one.low <= truth <= one.high for one, truth in zip(found, truths, strict=True)]
        )
    assert np.mean(held, axis=0).min() >= 0.9, np.mean(held, axis=0)
