"""Prune for a continuous target."""

import json
from dataclasses import astuple, replace

import numpy as np
import pytest
from sklearn.metrics import root_mean_squared_error

from tests.samples import number_samples, samples_of, table_of
from workbench.cli import run as main
from workbench.engine.catalogue import LEARNERS, REGRESSORS
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.learned import SelectBest, Standardise
from workbench.engine.data.task import Task
from workbench.engine.data.writing import write_table
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.predicting.keeping import keep_pruned
from workbench.engine.projects.files import MODEL, PROJECT
from workbench.engine.projects.project import Project
from workbench.engine.pruning.kinds import ON_BEST
from workbench.engine.pruning.products import correlations, estimate_products
from workbench.engine.pruning.run import run_prune, search_pool
from workbench.engine.pruning.settings import PruneSettings, pools_for
from workbench.engine.pruning.stand_ins import StandIns
from workbench.engine.pruning.trial import Trial
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.report.fitted import pool_member_parts

SAMPLES = number_samples(90)
TABLE = table_of(SAMPLES)
QUICK = PruneSettings(pool_size=12, most_kept=6, repeats=2, folds=3, jobs=1, methods=("all",))
QUICK = QUICK.for_task(Task.REGRESSION)


def prune(table=TABLE, **changes):
    return run_prune(table, QUICK.changed(**changes), Progress())


def numbers(targets, values=None):
    values = np.zeros(len(targets)) if values is None else values
    return samples_of(values, np.zeros(len(targets), int)).with_targets(np.array(targets, float))


@pytest.fixture(scope="module")
def result():
    return prune(repeats=5)


def test_every_error_is_an_rmse_in_the_targets_units(result):
    assert list(result.methods) == ["mbpep", "bagging", "pool", "random", "best", "reduced-error"]
    for name, method in result.methods.items():
        parts = map(result.predictions[name].take, result.plan.entries)
        each = [root_mean_squared_error(part.observed, part.predicted) for part in parts]
        assert method.errors == pytest.approx(each)
        assert method.test_error.mean == pytest.approx(np.sqrt(np.mean(np.square(each))))
    assert result.methods["random"].by_size[-1] == pytest.approx(
        result.methods["pool"].test_error.mean
    )
    for point in result.pool.front:
        assert result.pool.final.validated.point(point.members) == point
        assert 0.3 < point.error < SAMPLES.targets.std()
    held = f"intervals held {result.main.predictions.covered.mean():.0%} of the test values"
    assert f"an RMSE of {result.score.mean:.2f}" in result.sentences[0] and held in result.verdict
    assert not any(word in result.verdict for word in ("MCP", "wrong", "points", "class"))


@pytest.mark.parametrize("test", ["thirds", "folds", "split", "time"])
def test_the_error_by_size_has_the_interval_of_the_whole_predictions(test):
    samples = replace(SAMPLES, weights=1.0 + np.arange(90) % 3)
    result = prune(table_of(samples, np.arange(90) // 2), test=test, pool_size=6, repeats=3)
    by_size, whole = result.held_out[-1], result.methods["mbpep"].test_error
    assert astuple(by_size) == pytest.approx(astuple(whole))


def test_with_every_row_held_out_the_search_error_is_the_rmse_of_the_mean():
    random = np.random.default_rng(0)
    rows = replace(numbers(random.normal(size=40)), weights=random.uniform(1, 3, 40))
    predicted = rows.targets + random.normal(size=(4, 40))
    products = estimate_products(rows, predicted, predicted, list("abcd"), Progress())
    for members in ([0], [1, 3], [0, 1, 2, 3]):
        error = products.errors_nearby(np.array(members))[0]
        mean = predicted[members].mean(axis=0)
        exact = root_mean_squared_error(rows.targets, mean, sample_weight=rows.weights)
        assert products.rmse(error) == pytest.approx(exact)
    error, changes = products.errors_nearby(np.array([0, 1]))
    assert error + changes[2] == products.errors_nearby(np.arange(3))[0]
    found = correlations(numbers(rows.targets), predicted, Progress())
    np.testing.assert_allclose(found, np.corrcoef(predicted - rows.targets))


def test_intervals_suit_the_size_of_a_subset_and_not_its_luck():
    """Each member errs by its own noise alone, so a mean of n has an error of 1 / √n."""
    random = np.random.default_rng(0)
    rows, predicted = numbers(np.zeros(2000)), random.normal(size=(100, 2000))
    predicted[:16] *= 0.5  # As if these had been chosen for their luck.
    predicted[-1] *= 3
    predicted[random.random(predicted.shape) < 0.63] = np.nan
    stand_ins = StandIns(rows.with_targets(np.full(2000, -1e-9)), predicted, ["tree"] * 100)

    def covered(members, deviation=1):
        new = deviation * random.normal(size=(4000, len(members)))
        bounds = stand_ins.rule_for(np.array(members)).outputs(new.mean(axis=1), new)[:, 1:]
        return np.mean((bounds[:, 0] <= 0) & (bounds[:, 1] >= 0))

    assert 0.86 < covered(range(16)) < 0.94
    assert 0.86 < covered([0]) < 0.94
    assert covered([99], 3) > 0.7


@pytest.mark.parametrize(
    "changes",
    [{}, {"validation": "set-aside"}, {"steps": (SelectBest(),)}],
    ids=["usual", "set-aside", "selecting"],
)
@pytest.mark.parametrize("log_scale", [False, True])
def test_test_rows_change_no_other_prediction_choice_or_interval(changes, log_scale):
    settings = QUICK.changed(test="folds", pool_size=8, **changes)
    plan = make_plan(table_of(replace(SAMPLES, log_scale=log_scale), np.arange(90) // 2), settings)
    samples, test = plan.problem.samples, plan.splits[0].test
    targets, values = samples.targets.copy(), samples.values.copy()
    targets[test], values[test[:10], :3] = 1e4 * (1 + np.arange(len(test))), 1e3
    spoiled = replace(samples.with_targets(targets), values=values)
    plans = plan, replace(plan, problem=replace(plan.problem, samples=spoiled))
    trials = [Trial(one, settings, 0, Progress(), lambda: None) for one in plans]
    for name in settings.tested_methods:
        outcomes = [trial.test(name) for trial in trials]
        own, other = (outcome.predictions.take(slice(10, None)) for outcome in outcomes)
        assert outcomes[0].size == outcomes[1].size
        np.testing.assert_array_equal(own.predicted, other.predicted)
        np.testing.assert_array_equal(own.bounds, other.bounds)


def test_replicates_do_not_narrow_the_intervals():
    random, groups = np.random.default_rng(0), np.arange(160) // 4
    rows = numbers(random.normal(size=40)[groups], random.normal(size=(40, 3))[groups])
    problem = make_plan(table_of(rows, groups), QUICK).problem
    search = search_pool(problem, QUICK, Progress())
    outputs = search.final.model(search.choice.members, False).outputs(random.normal(size=(50, 3)))
    assert np.mean(outputs[:, 2] - outputs[:, 1]) > 2.5 * rows.targets.std()


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e6)])
def test_the_targets_units_change_nothing(result, scale, shift):
    other = prune(table_of(SAMPLES.with_targets(scale * SAMPLES.targets + shift)), repeats=5)
    assert other.selected.members == result.selected.members
    assert other.selected.error == pytest.approx(scale * result.selected.error, rel=1e-6)
    found = (other.main.predictions.bounds - shift) / scale
    np.testing.assert_allclose(found, result.main.predictions.bounds, rtol=1e-6)
    assert other.sentences[1] == result.sentences[1]
    assert other.sentences[2].split("(")[0] == result.sentences[2].split("(")[0]


@pytest.mark.parametrize("pool", pools_for(Task.REGRESSION))
def test_on_a_log_scale_the_saved_model_is_the_one_that_was_tested(pool, tmp_path):
    samples = number_samples(140)
    samples = replace(samples.with_targets(np.exp(samples.targets / 2 - 8)), log_scale=True)
    training, test = (table_of(samples.take(rows)) for rows in np.split(np.arange(140), [90]))
    learners = (REGRESSORS["ridge"], REGRESSORS["cart"]) if pool == "learners" else ()
    result = prune(
        training, pool=pool, learners=learners, test="file", test_table=test, steps=(Standardise(),)
    )
    MODEL.save(keep_pruned(result, training, Recipe()), tmp_path / "model")
    model, tested = MODEL.load(tmp_path / "model").model, result.main.predictions
    outputs = model.outputs(samples.values[90:])
    np.testing.assert_allclose(outputs, np.column_stack((tested.predicted, tested.bounds)))
    np.testing.assert_array_equal(model.decide(outputs), outputs[:, 0])
    np.testing.assert_allclose(outputs[:, 1] * outputs[:, 2], outputs[:, 0] ** 2)
    assert np.corrcoef(np.log(tested.predicted), np.log(tested.observed))[0, 1] > 0.7
    assert result.pool.final.leaves.any()


def test_a_subset_made_by_hand_predicts_its_mean_with_an_interval(result):
    picked, members = result.keeping((0, 1, 4)), result.pool.final.validated.members
    mean, lower, upper = picked.model().outputs(SAMPLES.values).T
    each = [members[member].outputs(SAMPLES.values)[:, 0] for member in (0, 1, 4)]
    np.testing.assert_allclose(mean, np.mean(each, axis=0))
    assert (lower < mean).all() and (mean < upper).all() and np.ptp(upper - lower) > 0
    assert "has not been tested" in picked.verdict and "prediction intervals" in picked.verdict
    single = result.keeping(result.pool.front[0].members)
    assert single.claim.score == result.held_out[0] and single.claim.metric.title == "RMSE"


def test_a_project_gives_the_same_model_for_any_subset(result, tmp_path):
    run = PastRun("Run 1", 0.0, TABLE, Recipe(), result.keeping((2, 3)))
    PROJECT.save(Project(TABLE, Recipe(), (QUICK,), (run,)), tmp_path / "project")
    opened = PROJECT.load(tmp_path / "project").runs[0].result
    assert opened.verdict == run.result.verdict
    for members in ((), (0, 5, 7)):
        models = opened.model(members), run.result.model(members)
        np.testing.assert_array_equal(*(model.outputs(SAMPLES.values) for model in models))


def test_a_wide_table_keeps_members_of_its_few_telling_columns(tmp_path):
    random = np.random.default_rng(0)
    values = random.normal(size=(90, 200))
    table = table_of(numbers(values[:, :3].sum(axis=1) + 0.3 * random.normal(size=90), values))
    result = prune(table, repeats=1, most_kept=3)
    final = result.pool.final
    assert {final.validated.kinds[member] for member in result.selected.members} == {ON_BEST}
    assert result.score.mean < 0.8 * result.methods["bagging"].test_error.mean
    MODEL.save(keep_pruned(result, table, Recipe()), tmp_path / "model")
    assert {0, 1, 2} <= set(used := result.model().columns_used) and len(used) <= 24
    assert "8 columns" in pool_member_parts(final, result.selected.members[0])[1].text


@pytest.mark.parametrize("targets", [[1, 2, 3.5], [0, 0, 0, 0, 0, 0, 7.5], [-3, 1e12, 2, 5.5]])
def test_the_smallest_tables_and_pools_give_finite_predictions(targets):
    rows = numbers(targets, np.arange(len(targets)))
    result = prune(table_of(rows), pool_size=2)
    assert np.isfinite(result.main.predictions.bounds).all() and result.verdict
    assert np.isfinite(result.model((0, 1)).outputs(rows.values)).all()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"margin": "always"}, "'Use MCP' is for classes"),
        ({"loss": "votes"}, "'Minimise' is for classes"),
        ({"pool": "deep-forest"}, "'Deep forest' is not for a continuous target"),
        ({"methods": ("kappa",)}, "Use reduced-error or all"),
        ({"methods": ("pareto+rrc",)}, "is not for a continuous target"),
        ({"pool": "learners", "learners": (LEARNERS["nb"],)}, "is set up for classes"),
    ],
)
def test_what_is_for_votes_is_refused(changes, words):
    with pytest.raises(UserError, match=words):
        prune(**changes)


@pytest.mark.slow
def test_the_command_gives_rmses_and_refuses_what_is_for_votes(tmp_path, capsys):
    write_table(TABLE, tmp_path / "a.csv", Progress())
    command = ["prune", str(tmp_path / "a.csv"), "--pool-size=6", "--repeats=2"]
    main([*command, "--learners=ridge,cart", "--json"])
    found = json.loads(capsys.readouterr().out)
    own = found["methods"]["mbpep"]
    assert found["task"] == "regression" and own["test_error"] == own["score"]["value"]
    assert found["choice"]["test_error"] == own["test_error"] and "f1" not in own
    main(command)
    assert "Test RMSE" in capsys.readouterr().out
    for option in ("--preset=paper", "--margin=if-helpful", "--methods=mcp", "--learners=nb"):
        assert main([*command, option]) != 0
        assert "continuous target" in capsys.readouterr().err
