import json
import re
from dataclasses import fields, is_dataclass, replace
from enum import Enum

import numpy as np
import pytest
from sklearn.metrics import f1_score

from tests.samples import mixed_samples, samples_of, table_of
from workbench.cli import run as main
from workbench.engine.data.recipe.learned import Discretise, SelectBest, Standardise
from workbench.engine.data.writing import write_table
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.explaining.members import pool_vocabulary
from workbench.engine.pruning.ballot import majority
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.pool import votes_of
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.pruning.trial import rows_and_seed
from workbench.engine.pruning.validation import train_pool
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress

SAMPLES = mixed_samples(300, noise=0.6)
TABLE = table_of(SAMPLES)


@pytest.fixture(params=list(PRESETS))
def quick(request):
    return PRESETS[request.param].changed(pool_size=24, repeats=3)


def test_prunes_with_a_live_front_and_about_baggings_error(quick):
    updates = []
    result = run_prune(TABLE, quick, Progress(updates.append))
    fronts = [update.partial.front for update in updates if update.partial]
    assert len(set(fronts)) > 1
    assert fronts[-1] == result.pool.front
    assert (np.diff([point.size for point in fronts[-1]]) > 0).all()
    assert (np.diff([point.error for point in fronts[-1]]) < 0).all()
    assert (np.diff([update.fraction for update in updates]) >= 0).all()
    pruned, whole = result.methods["mbpep"], result.methods["bagging"]
    assert pruned.consulted <= pruned.size < whole.size == 24
    assert pruned.test_error.mean == pytest.approx(whole.test_error.mean, abs=0.04)
    at_its_size = result.held_out[min(quick.most_kept, 24) - 1]
    assert vars(at_its_size) == pytest.approx(vars(pruned.test_error))
    for point in result.pool.front:
        assert result.pool.final.validated.point(point.members) == point


def test_any_number_of_cores_gives_one_result(quick):
    settings = quick.changed(methods=("all",), pool_size=10)
    one, three = (run_prune(TABLE, settings.changed(jobs=jobs), Progress()) for jobs in (1, 3))
    assert (one.methods, one.pool.front) == (three.methods, three.pool.front)
    assert list(one.methods) == list(METHODS)
    assert all(score.test_error.mean < 0.35 for score in one.methods.values())


def test_the_default_keeps_up_with_bagging_where_one_column_decides():
    values = np.random.default_rng(0).random((600, 8))
    table = table_of(samples_of(values, (40 * values[:, 0]).astype(int)))
    methods = run_prune(table, PRESETS["recommended"].changed(repeats=1), Progress()).methods
    assert methods["mbpep"].errors[0] < methods["bagging"].errors[0] + 0.02


def test_the_front_of_a_large_pool_starts_at_one_member(quick):
    result = run_prune(TABLE, quick.changed(pool="cart", pool_size=300, repeats=1), Progress())
    assert result.pool.front[0].size == 1


def test_on_noise_only_the_search_error_beats_chance(quick):
    noise = table_of(samples_of(np.random.default_rng(0).random((300, 60)), np.arange(300) % 2))
    settings = quick.changed(steps=(SelectBest(count=5),), methods=("all",))
    result = run_prune(noise, settings, Progress())
    assert result.pool.front[-1].error < 0.44
    assert all(score.test_error.mean > 0.42 for score in result.methods.values())


def test_groups_stay_out_of_each_others_splits_and_bags(quick):
    random, subjects = np.random.default_rng(0), np.arange(600) // 6
    twins = samples_of(random.random((100, 8))[subjects], subjects % 2)
    leaky, grouped = (run_prune(table_of(twins, g), quick, Progress()) for g in (None, subjects))
    assert leaky.methods["bagging"].test_error.mean < 0.2
    assert grouped.methods["bagging"].test_error.mean > 0.38
    assert grouped.pool.final.scores.mean() < 0.6
    assert grouped.pool.margin == (quick.margin == "always")


def test_the_scores_are_those_of_the_test_rows_with_their_weights(quick):
    table = table_of(replace(SAMPLES, weights=1.0 + np.arange(300) % 4))
    score = run_prune(table, quick.changed(repeats=1), Progress()).methods["pool"]
    plan = make_plan(table, quick)
    problem, rows, (own, seed) = plan.problem, plan.splits[0].test, rows_and_seed(plan, quick, 0)
    pool = train_pool(problem.samples, own, quick, seed, Progress(), lambda: None)
    test = problem.samples.take(rows)
    predicted = majority(votes_of(pool.members, test.values, Progress()), 3)
    assert not set(pool.rows) & set(rows)
    assert score.errors == pytest.approx([np.average(predicted != test.classes, 0, test.weights)])
    expected = f1_score(test.classes, predicted, average=None, sample_weight=test.weights)
    assert score.f1 == pytest.approx(expected)


def test_balancing_finds_the_rare_class(quick):
    random, classes = np.random.default_rng(0), (np.arange(1500) % 25 == 0).astype(int)
    rows, new = (
        samples_of(random.normal(size=(1500, 3)) + classes[:, None], classes) for _ in "ab"
    )
    plain, even = (
        run_prune(table_of(rows), quick.changed(balance=balance, repeats=1), Progress())
        for balance in (False, True)
    )
    found = [r.model().outputs(new.values)[classes == 1].argmax(1).mean() for r in (plain, even)]
    assert found[1] > found[0] + 0.2
    assert "each class counted equally" in even.verdict


def parts_of(value):
    if is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in fields(value))
    if isinstance(value, dict):
        value = (*value, *value.values())
    return [p for part in value for p in parts_of(part)] if isinstance(value, tuple) else [value]


def test_any_subset_gives_a_model_of_its_own_members_and_steps(quick):
    result = run_prune(TABLE, quick.changed(steps=(SelectBest(count=3), Discretise())), Progress())
    new, final = mixed_samples(200, seed=5, noise=0.6), result.pool.final
    assert (result.model().outputs(new.values).argmax(axis=1) == new.classes).mean() > 0.72
    by_hand = result.model((2, 7, 9))
    assert [*map(id, by_hand.members)] == [id(final.validated.members[m]) for m in (2, 7, 9)]
    assert (by_hand.margin is None) == (quick.margin == "if-helpful")
    assert by_hand.outputs(new.values).sum(axis=1) == pytest.approx(1)
    plain = np.ndarray | np.number | int | float | str | Enum | None
    assert all(isinstance(part, plain) for part in parts_of(result))


def test_an_explanation_names_whom_mcp_consults():
    settings = PRESETS["paper"].changed(pool_size=9, repeats=1, threshold=0.5)
    final = run_prune(TABLE, settings, Progress()).pool.final
    everyone = tuple(range(9))
    told = final.explain(everyone, final.disputed_rows(everyone)[0])
    assert not told.safe
    assert told.rows[0] not in told.rows[1:]
    surprises = -np.log(told.margins[1:])
    hits = told.votes[1:] == final.validated.validation_rows.classes[told.rows[1:], None]
    assert told.shares == pytest.approx(surprises @ hits / surprises.sum())
    assert told.consulted.tolist() == (told.shares > 0.5).tolist()


def test_stops_when_asked(quick):
    progress = Progress(lambda update: update.partial and progress.stop())
    with pytest.raises(Stopped):
        run_prune(TABLE, quick.changed(repeats=1000), progress)


@pytest.mark.parametrize("balance", [False, True])
def test_three_rows_are_enough_and_two_are_refused(quick, balance):
    settings = quick.changed(methods=("all",), pool_size=2, balance=balance)
    assert run_prune(table_of(samples_of([1, 2, 3], [0, 1, 0])), settings, Progress()).pool.front
    with pytest.raises(UserError, match="at least 3 rows"):
        run_prune(table_of(samples_of([1, 2], [0, 1])), quick, Progress())


def test_more_neighbours_than_rows_are_all_of_them(quick):
    settings = quick.changed(neighbours=100, methods=("all",), repeats=1)
    result = run_prune(table_of(mixed_samples(45)), settings, Progress())
    assert result.methods["pareto+mcp+meta-des"].errors[0] < 0.5


def test_the_command_takes_presets_methods_and_learners(tmp_path, capsys):
    write_table(TABLE, tmp_path / "rows.arff")
    command = ["prune", str(tmp_path / "rows.arff"), "--repeats", "1", "--pool-size", "8"]
    assert main([*command, "--methods", "Kappa, mcp+rrc", "--learners", "nb,c45", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert {"mbpep", "bagging", "kappa", "mcp+rrc"} < printed["methods"].keys()
    assert printed["choice"]["mcp"] is False
    assert main([*command, "--preset", "paper"]) == 0
    assert len(re.findall(r"%.* yes\b", capsys.readouterr().out)) == 1  # the chosen point
    assert main([*command, "--methods", "magic"]) == 2
    assert "no method 'magic'" in capsys.readouterr().err
    assert main([*command, "--scan", "image"]) == 2
    assert "--scan has no effect without --pool deep-forest" in capsys.readouterr().err


def test_a_blends_formula_gives_its_value_in_the_tables_own_units():
    rows = mixed_samples(gaps=0)
    settings = PRESETS["recommended"].changed(pool_size=4, repeats=1, steps=(Standardise(),))
    final = run_prune(table_of(rows), settings, Progress()).pool.final
    terms = final.validated.members[3].projections[0]
    scaled = final.validated.preprocessing.of(rows.values)[0, terms["column"]]
    levels = np.where(terms["label"] < 0, scaled, scaled == terms["label"])
    text = final.validated.members[3].as_text(pool_vocabulary(final))
    formula = text.splitlines()[0].removeprefix("Projection 1 = ")
    python = formula.translate(str.maketrans({"×": "*", "−": "-", "[": "(", "]": ")", "=": "=="}))
    value = eval(python, {f"x{column}": cell for column, cell in enumerate(rows.values[0])})
    assert value == pytest.approx(terms["weight"] @ (levels - terms["centre"]), abs=0.01)


def test_the_verdict_shows_what_pruning_cost(quick):
    result = run_prune(TABLE, quick, Progress())
    whole = "plain trees" if quick.pool == "cart" else "whole pool"
    error = result.methods["pool"].test_error.mean
    assert f"{whole} (wrong on {error:.1%})" in result.verdict


def test_a_result_no_better_than_guessing_says_so(quick):
    assert "guessing" not in run_prune(TABLE, quick, Progress()).verdict
    noise = np.random.default_rng(0).normal(size=(200, 3))
    lopsided = table_of(samples_of(noise, np.arange(200) % 10 // 9))
    plain = run_prune(lopsided, quick, Progress())
    assert "not clearly better than guessing" in plain.sentences[0]
    assert "against 10.0% for guessing" in plain.verdict
    balanced = run_prune(lopsided, quick.changed(balance=True), Progress())
    assert "against 50.0% for guessing" in balanced.verdict


def test_rows_that_are_all_alike_are_refused(quick):
    with pytest.raises(UserError, match="nothing to learn from"):
        run_prune(table_of(samples_of(np.ones((20, 2)), np.arange(20) % 2)), quick, Progress())
