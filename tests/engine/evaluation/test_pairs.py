"""Two models of a run, or of two runs, on the same test rows."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from tests.samples import mixed_samples, samples_of, table_of
from workbench.engine.catalogue import learners_named
from workbench.engine.data.recipe import Recipe
from workbench.engine.evaluation import pairs
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.evaluation.result import Entrant
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings
from workbench.report.document import Paragraph
from workbench.report.runs import report_on
from workbench.report.views.pairs import Side, pair_table

TABLE = table_of(mixed_samples(120, noise=0.8))
STACK = StackSettings(members=learners_named("nb,c45"), metas=(Blend(),), folds=4)


def run_of(table=TABLE, source=TABLE, name="Run 1", **changes):
    result = run_stack(table, STACK.changed(**changes), Progress())
    return PastRun(name, 0.0, source, Recipe(), result)


def rows_of(table, rows):
    return replace(table, columns=tuple(c.take(rows) for c in table.columns), weights=None)


@pytest.fixture(scope="module")
def first():
    return run_of()


def test_the_table_has_the_corrected_resampled_t_test_of_the_folds_scores(first):
    result = first.result
    a, b = (result.entrant(("member", key)) for key in ("nb", "c45"))
    leads = [
        a.predictions.hits[e].mean() - b.predictions.hits[e].mean() for e in result.plan.entries
    ]
    error = np.sqrt((1 / 4 + 1 / 3) * np.var(leads, ddof=1))
    rows = {row[0].key: row for row in pair_table(Side(result, a), Side(result, b)).rows}
    *_, lead, (_, high), p_value = rows["Accuracy"]
    assert lead.value == pytest.approx(100 * np.mean(leads))
    assert high.value == pytest.approx(100 * (np.mean(leads) + stats.t.ppf(0.975, 3) * error))
    assert p_value.value == pytest.approx(2 * stats.t.sf(abs(np.mean(leads)) / error, 3))
    _, own, other, lead, (low, high), _ = rows["Log loss"]
    assert low.value < lead.value == pytest.approx(own.value - other.value) and lead < high


def test_guessing_is_tested_alike_on_either_side(first):
    result, metric = first.result, METRICS["accuracy"]
    found = pairs.difference(result.plan, metric, result.baseline, result.main)
    known = result.comparisons["guessing"]
    assert (found.p_value, found.size.high) == (known.p_value, -known.size.low)


@pytest.mark.parametrize("costs", ["", "0:1=9"])
def test_plain_logistic_beside_a_run_predicts_as_it_would_as_a_member(costs):
    alone = run_of(members=learners_named("plain-logistic"), metas=(), costs=costs).result
    member, beside = alone.stack, pairs.predict_plain(run_of(costs=costs).result, Progress())
    np.testing.assert_array_equal(beside.predicted, member.predicted)
    np.testing.assert_array_equal(beside.probabilities, member.probabilities)


def test_beside_a_balanced_run_only_its_decisions_are_balanced():
    samples = mixed_samples(150, noise=1.5)
    table = table_of(replace(samples, classes=1 * (samples.classes == 2), class_count=2))
    plain, balanced = (
        pairs.predict_plain(run_of(table, balance=balance).result, Progress())
        for balance in (False, True)
    )
    np.testing.assert_array_equal(plain.probabilities, balanced.probabilities)
    assert balanced.predicted.sum() > plain.predicted.sum()


def test_other_learners_or_columns_and_a_pruning_run_can_be_paired(first):
    fewer = replace(TABLE, columns=TABLE.columns[2:])
    settings = PruneSettings(test="folds", folds=4, repeats=1, pool_size=5)
    pruned = replace(first, result=run_prune(TABLE, settings, Progress()))
    for other in (
        run_of(members=learners_named("nb")),
        run_of(fewer),
        run_of(fewer, fewer),
        pruned,
    ):
        assert pairs.why_unpaired(first, other) == ""


@pytest.mark.parametrize("change", [{"seed": 2}, {"folds": 5}, {"repeats": 2}, {"test": "split"}])
def test_other_splits_are_not_paired(first, change):
    assert "different splits" in pairs.why_unpaired(first, run_of(**change))


def test_other_rows_are_not_paired_even_if_their_classes_fall_alike(first):
    samples = first.result.plan.problem.samples
    other = table_of(replace(samples, values=samples.values[::-1].copy()))
    assert "same rows" in pairs.why_unpaired(first, run_of(other, other))
    both = table_of(samples_of(np.random.default_rng(0).random((80, 3)), np.arange(80) % 2))
    halves = [run_of(rows_of(both, half), both) for half in (slice(40), slice(40, None))]
    assert "same rows" in pairs.why_unpaired(*halves)


def test_other_weights_are_not_paired(first):
    weighted = replace(TABLE, weights=np.linspace(1, 2, TABLE.rows))
    assert "weight them differently" in pairs.why_unpaired(first, run_of(weighted, weighted))


def test_one_test_file_pairs_models_that_learned_from_different_rows():
    external, another = (table_of(mixed_samples(60, seed)) for seed in (5, 6))
    whole = run_of(test="file", test_table=external)
    part = run_of(rows_of(TABLE, slice(80)), test="file", test_table=external)
    assert pairs.why_unpaired(whole, part) == ""
    assert pairs.why_unpaired(whole, run_of(test="file", test_table=another))


def test_a_report_pairs_the_runs_that_it_can_and_says_so_of_the_others(first):
    def overview(other):
        return report_on([first, other], Progress()).parts[0].parts[-1]

    assert overview(run_of(name="Run 2", balance=True)).title == "Run 1 against Run 2"
    apart = overview(run_of(name="Run 2", seed=2))
    assert isinstance(apart, Paragraph) and "different splits" in apart.text


def null_p_values(seed, grouped, test, keys):
    """Two linear rules, each learned on its own columns. Both are equally good, by symmetry."""
    random, rows = np.random.default_rng(seed), 200
    units = np.arange(rows) // (5 if grouped else 1)
    classes = random.permutation(np.arange(units.max() + 1) % 2)[units]
    noise = random.normal(size=(rows, 6))[units] + 0.3 * random.normal(size=(rows, 6))
    values = noise + 0.6 * classes[:, None]
    table = table_of(samples_of(values, classes), units if grouped else None)
    plan = make_plan(table, EvaluationSettings(test=test, seed=seed))

    def entrant(own):
        odds = []
        for _, training, tested in plan.splits:
            low, high = (own[training][classes[training] == c].mean(axis=0) for c in (0, 1))
            odds.append((own[tested] - (low + high) / 2) @ (high - low))
        risk = 1 / (1 + np.exp(-np.concatenate(odds)))
        shares, true = np.column_stack((1 - risk, risk)).astype("f4"), classes[plan.rows]
        return Entrant("member", "", "", Predictions(true, np.ones(len(true)), risk > 0.5, shares))

    sides = entrant(values[:, :3]), entrant(values[:, 3:])
    return [pairs.difference(plan, METRICS[key], *sides).p_value for key in keys]


@pytest.mark.slow
@pytest.mark.parametrize(("grouped", "test"), [(False, "folds"), (True, "folds"), (True, "split")])
def test_equally_good_models_differ_significantly_in_about_one_case_of_twenty_at_most(
    grouped, test
):
    found = [null_p_values(seed, grouped, test, ("accuracy", "log-loss")) for seed in range(200)]
    assert ((np.array(found) < 0.05).mean(axis=0) <= 0.08).all()
    assert ((np.array(found) < 0.5).mean(axis=0) > 0.25).all()
