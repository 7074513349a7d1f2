"""Odds ratios against statsmodels and a table worked by hand, and where there can be none."""

from dataclasses import replace

import numpy as np
import pytest

from tests.samples import samples_of, table_of
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.learned import SelectBest, Standardise
from workbench.engine.data.samples import ScaledColumn
from workbench.engine.evaluation.history import PastRun
from workbench.engine.explaining.odds import Fault, estimate_odds
from workbench.engine.learners.plain_logistic import PlainLogistic
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings
from workbench.report.odds_ratios import odds_report
from workbench.report.runs import report_on


@pytest.fixture(scope="module")
def sm():
    return pytest.importorskip("statsmodels.api")


def cohort(rows=600, classes=2, groups=None, seed=0):
    """Age, a marker and a column of three labels. A group shares part of its risk."""
    random = np.random.default_rng(seed)
    values = np.column_stack(
        (random.normal(50, 10, rows), random.normal(size=rows), random.integers(3, size=rows))
    )
    members = np.arange(rows) % (groups or rows)
    risk = 0.04 * (values[:, 0] - 60) + 0.7 * values[:, 1] + 0.5 * (values[:, 2] == 2)
    risk += random.normal(0, 0.7, rows)[members]
    outcomes = (risk[:, None] * np.arange(classes) + random.gumbel(size=(rows, classes))).argmax(1)
    return replace(samples_of(values, outcomes, [0, 0, 3]), groups=members if groups else None)


def design(samples):
    age, marker, label = samples.values.T
    return np.column_stack((np.ones(len(age)), age, marker, label == 1, label == 2))


def odds_of(samples):
    columns = list(map(ScaledColumn, table_of(samples).predictors))
    return estimate_odds(samples, columns, 0, Progress())


def with_column(samples, cells, labels=0):
    counts = np.append(samples.label_counts, labels)
    return samples.with_values(np.column_stack((samples.values, cells)), counts)


def report_of(samples, **settings):
    settings = StackSettings(members=(PlainLogistic(),), metas=(), folds=3, **settings)
    return odds_report(run_stack(table_of(samples), settings, Progress()), Progress())


def test_a_two_by_two_table_gives_the_cross_product_and_woolfs_interval():
    counts = [40, 10, 20, 30]
    odds = odds_of(samples_of(np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1] * 2, counts), [2]))
    margin = np.exp(1.959964 * np.sqrt(sum(1 / count for count in counts)))
    ratio = odds.ratio((0, 1))
    assert [ratio.mean, ratio.low, ratio.high] == pytest.approx([6, 6 / margin, 6 * margin])


@pytest.mark.parametrize("classes", [2, 4])
def test_independent_rows_match_statsmodels(sm, classes):
    samples = cohort(classes=classes)
    odds, theirs = odds_of(samples), sm.MNLogit(samples.classes, design(samples)).fit(disp=0)
    np.testing.assert_allclose(odds.coefficients, theirs.params.T, rtol=1e-6)
    np.testing.assert_allclose(odds.errors, theirs.bse.T, rtol=1e-6)
    assert odds.p_value((0, 4)) == pytest.approx(theirs.pvalues[4, 0], rel=1e-5)
    model = PlainLogistic().fit(samples, 1, Progress())
    np.testing.assert_allclose(model.outputs(samples.values), theirs.predict(), atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_many_groups_match_statsmodels_cluster_errors(sm, classes):
    samples = cohort(classes=classes, groups=120)
    model = sm.MNLogit(samples.classes, design(samples))
    fitted = model.fit(disp=0)
    scores = np.zeros((120, fitted.params.size))
    np.add.at(scores, samples.groups, model.score_obs(fitted.params))
    bread = np.linalg.inv(model.hessian(fitted.params))
    errors = np.sqrt(np.diag(bread @ scores.T @ scores @ bread) * 120 / 119)
    np.testing.assert_allclose(odds_of(samples).errors.ravel(), errors, rtol=1e-6)
    if classes == 2:
        theirs = sm.Logit(samples.classes, design(samples)).fit(
            disp=0, cov_type="cluster", cov_kwds={"groups": samples.groups}, use_t=True
        )
        # Statsmodels also multiplies the variance by (rows - 1) / (rows - coefficients).
        np.testing.assert_allclose(errors * np.sqrt(599 / 595), theirs.bse, rtol=1e-6)
        assert odds_of(samples).p_value((0, 3)) == pytest.approx(theirs.pvalues[3], rel=0.02)


def test_few_groups_match_statsmodels_bias_reduced_errors(sm):
    samples = cohort(groups=8)
    model = sm.GEE(samples.classes, design(samples), samples.groups, family=sm.families.Binomial())
    theirs, odds = model.fit(cov_type="bias_reduced"), odds_of(samples)
    np.testing.assert_allclose(odds.errors[0], theirs.bse, rtol=1e-5)
    t_of_7 = 2.364624
    assert odds.ratio((0, 2)).high == pytest.approx(
        np.exp(theirs.params[2] + t_of_7 * theirs.bse[2]), rel=1e-5
    )


def test_weights_are_sampling_weights(sm):
    weights = np.random.default_rng(1).uniform(0.2, 5, 600)
    samples = replace(cohort(), weights=weights)
    model = sm.GEE(
        samples.classes, design(samples), np.arange(600), None, sm.families.Binomial(),
        weights=weights,
    )  # fmt: skip
    theirs, odds = model.fit(), odds_of(replace(samples, weights=1000 * weights))
    np.testing.assert_allclose(odds.coefficients[0], theirs.params, rtol=1e-5)
    np.testing.assert_allclose(odds.errors[0], theirs.bse * np.sqrt(600 / 599), rtol=1e-5)


def test_a_label_with_no_events_loses_its_ratio_and_the_others_keep_theirs(sm):
    samples = cohort()
    marked = (samples.classes == 0) & (np.arange(600) < 30)
    odds, rest = odds_of(with_column(samples, marked, 2)), samples.take(~marked)
    assert odds.faults == {(0, 5): Fault.SEPARATED} and odds.separating == (3,)
    theirs = sm.Logit(rest.classes, design(rest)).fit(disp=0)
    np.testing.assert_allclose(odds.coefficients[0, :5], theirs.params, rtol=1e-6)
    np.testing.assert_allclose(odds.errors[0, :5], theirs.bse, rtol=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_separation_is_found_exactly_when_a_linear_program_finds_it(seed):
    from scipy.optimize import linprog

    random = np.random.default_rng(seed)
    values = random.normal(size=(20, 3)).round(seed % 2)
    classes = 1 * (values @ [2, 1, 0] + random.logistic(size=20) / 2 > 0)
    margins = np.column_stack((np.ones(20), values)) * (2 * classes - 1)[:, None]
    best = linprog(-margins.sum(axis=0), -margins, np.zeros(20), bounds=(-1, 1))
    faults = odds_of(samples_of(values, classes)).faults
    assert (Fault.SEPARATED in faults.values()) == (best.fun < -1e-7)


def test_a_label_that_one_group_alone_has_gets_no_interval():
    samples = cohort(groups=8)
    odds = odds_of(with_column(samples, samples.groups == 0, 2))
    assert odds.faults == {(0, 5): Fault.FEW_GROUPS}


def test_a_tiny_or_a_huge_unit_is_given_per_power_of_ten():
    samples = cohort()
    scaled = odds_of(replace(samples, values=samples.values * [1e4, 1e-5, 1]))
    steps = [term.step for term in scaled.terms[:2]]
    assert steps == pytest.approx([1e5, 1e-5], rel=1e-9)
    expected = odds_of(samples).coefficients[0, 1:3] * [10, 1]
    np.testing.assert_allclose(scaled.coefficients[0, 1:3], expected, rtol=1e-6)


def test_more_columns_than_rows_are_refused_by_name_and_still_run():
    wide = samples_of(np.random.default_rng(0).normal(size=(20, 50)), np.arange(20) % 2)
    with pytest.raises(UserError, match="'x0', 'x1', 'x2' and 47 more need 51 coefficients"):
        odds_of(wide)
    assert not report_of(wide).tables


def test_complete_separation_names_the_column_and_gives_no_table():
    samples = cohort(120)
    [warning], tables = report_of(with_column(samples, samples.classes + samples.values[:, 1] / 9))
    assert "separation: the values of 'x3' rule" in warning and not tables


def test_collinear_and_constant_columns_are_named_and_the_rest_stand():
    samples = cohort()
    doubled = with_column(with_column(samples, 2 * samples.values[:, 0] + 1), np.full(600, 0.1))
    (collinear, constant), (ratios, _) = report_of(doubled)
    assert "collinear: 'x0' and 'x3'" in collinear and "'x4'" in constant
    assert [str(row[2]) for row in ratios.rows if row[0].text in ("x0", "x3")] == ["collinear"] * 2
    assert ratios.rows[1][2].value == pytest.approx(odds_of(samples).ratio((0, 2)).mean)


def test_balancing_and_standardising_change_no_odds_ratio():
    def figures(table):
        return [number.value for row in table.rows for number in (row[2], *row[3], row[4])]

    samples = cohort()
    samples.values[:7, 1] = np.nan
    plain = report_of(samples).tables[0]
    other = report_of(samples, balance=True, steps=(Standardise(),)).tables[0]
    assert figures(other) == pytest.approx(figures(plain), rel=1e-5)
    assert "not balanced" in other.caption and "Missing values (7 in 'x1')" in plain.caption
    assert [row[1] for row in plain.rows] == ["per 1", "per 1", "1 against 0", "2 against 0"]


def test_columns_that_were_selected_by_the_class_get_no_p_values():
    [warning], (ratios, _) = report_of(cohort(), steps=(SelectBest(count=1),))
    assert "looking at the classes" in warning
    assert list(ratios.header) == ["Column", "Compared", "Odds ratio"]


def test_a_report_cites_its_errors_and_prints_no_label_that_may_name_a_subject():
    table = table_of(with_column(cohort(), np.arange(600) % 25, 25), np.arange(600) % 12)
    names = tuple(f"Dr {n}" for n in range(25))
    columns = (replace(c, labels=names) if c.name == "x3" else c for c in table.columns)
    table = replace(table, columns=tuple(columns))
    settings = StackSettings(members=(PlainLogistic(),), metas=(), folds=3)
    run = PastRun("Run 1", 0.0, table, Recipe(), run_stack(table, settings, Progress()))
    parts = [part for _, part in report_on([run], Progress()).walk()]
    [ratios] = (part for part in parts if hasattr(part, "rows") and part.title == "Odds ratios")
    assert ratios.rows[-1][1] == "(withheld) against (withheld)" and "Dr " not in repr(ratios)
    text = " ".join(getattr(part, "text", "") for part in parts)
    assert "corrected for small samples (Mancl and DeRouen 2001)" in text


@pytest.mark.parametrize("seed", range(40))
def test_odd_little_tables_give_a_sane_ratio_or_a_reason(seed):
    random = np.random.default_rng(seed)
    rows, labels = random.integers(12, 40), random.choice([0, 0, 1, 2, 4], random.integers(1, 4))
    shape, scales = (rows, len(labels)), random.choice([1, 1e-200, 1e200, 0], len(labels))
    numbers = random.choice([0, 1, -2.5, 7], shape) * scales
    cells = np.where(labels, random.integers(np.maximum(labels, 1), size=shape), numbers)
    cells[random.random(shape) < random.choice([0, 0.4, 1], len(labels))] = np.nan
    classes = random.permutation(rows) % random.integers(2, 4)
    samples = samples_of(cells, classes, list(labels), random.choice([0.01, 1, 50], rows))
    odds = odds_of(replace(samples, groups=np.arange(rows) % 4 if seed % 2 else None))
    for row, place in np.ndindex(odds.coefficients.shape):
        if place and (row, place) not in odds.faults:
            ratio = odds.ratio((row, place))
            assert 1e-4 < ratio.low <= ratio.mean <= ratio.high < 1e4
            assert 0 <= odds.p_value((row, place)) <= 1
