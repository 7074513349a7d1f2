"""The checks on a continuous target."""

from dataclasses import replace

import numpy as np
import pytest

from tests.shared import SHARED, needs_shared
from tests.small_tables import dates, roles, table
from tests.traps import KINDS, trap
from workbench.engine.checks.examine import assign_roles, examine
from workbench.engine.checks.target import class_fixes
from workbench.engine.data.findings import serious
from workbench.engine.data.problem import pose_problem, task_of
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import BinColumn, MakeNominal, PredictNumber, SetRole
from workbench.engine.data.recipe.new_columns import ComputeColumn
from workbench.engine.data.recipe.rows import FilterByValue, GroupRows
from workbench.engine.data.roles import guess_roles
from workbench.engine.data.task import Scale
from workbench.engine.runtime.progress import Progress
from workbench.report.net_recipe import net_recipe

RANDOM = np.random.default_rng(0)
NOISE, ERROR = RANDOM.normal(size=(2, 150))
MASS = RANDOM.lognormal(3, 0.7, 150).round(1)


def advice_of(made, kind):
    return [found for found in examine(made).advice if found.kind == kind]


def groups_of(made):
    groups = pose_problem(assign_roles(made)).groups
    return np.arange(made.rows) if groups is None else groups


def test_sorted_prices_that_all_differ_are_no_identifier():
    prices = np.sort(RANDOM.choice(60, 40, replace=False)) + 100
    assert task_of(assign_roles(table(x=NOISE[:40], price=prices))) == "regression"
    ranked = table(place=np.arange(40), x=NOISE[:40])
    assert task_of(assign_roles(ranked, target="place")) == "regression"


def test_the_scale_stays_only_with_the_target():
    made = PredictNumber("mass", log_scale=True).apply(table(mass=MASS, x=NOISE))
    assert SetRole(("mass",), "class").apply(made).column("mass").scale is Scale.LOG
    for edit in (SetRole(("x",), "class"), SetRole(("mass",)), BinColumn("mass", (20,))):
        assert guess_roles(edit.apply(made)).column("mass").scale is None


def test_scores_stay_classes_with_an_offer_and_codes_get_none():
    scores = table(x=NOISE, quality=np.arange(150) % 6 + 3)
    assert task_of(assign_roles(scores)) == "classification"
    [fix] = advice_of(scores, "numbers-as-classes")[0].fixes.values()
    assert task_of(assign_roles(fix.apply(scores))) == "regression"
    for codes in ({"y": np.arange(150) % 3}, {"class": np.arange(150) % 7}):
        assert not advice_of(table({"x": NOISE} | codes), "numbers-as-classes")


def test_only_a_skewed_positive_target_is_offered_a_log_scale():
    [fix] = advice_of(made := table(x=NOISE, mass=MASS), "skewed")[0].fixes.values()
    assert pose_problem(assign_roles(fix.apply(made))).samples.log_scale
    for other in (fix.apply(made), table(x=NOISE, y=MASS - 10), table(x=NOISE, y=ERROR + 9)):
        assert not advice_of(other, "skewed")


def test_both_ways_on_from_a_log_of_zero_work():
    made = PredictNumber("y", log_scale=True).apply(table(x=NOISE, y=np.r_[0, MASS[1:]]))
    assert [assign_roles(fix.apply(made)).rows for fix in class_fixes(made).values()] == [150, 149]


def test_the_last_wavelength_is_not_predicted_in_silence():
    bands = {f"nm_{400 + n}": RANDOM.normal(size=150) for n in range(12)}
    [found] = advice_of(made := table({"fat": MASS} | bands), "target-in-series")
    assert found.serious and list(found.fixes) == ["Predict 'fat'", "It is the target"]
    assert not any(advice_of(fix.apply(made), found.kind) for fix in found.fixes.values())


@pytest.mark.parametrize(
    "words", [["<0.5", "n.d.", ""], ["lost", "spilled", "redo", "broken", "odd", "see notes"]]
)
def test_words_in_a_numeric_target_are_named_and_can_be_got_past(words, tmp_path):
    cells = [*words, *(MASS[len(words) :] * 10).round()]
    lines = (f"{x:.3f},{cell}" for x, cell in zip(NOISE, cells, strict=True))
    (tmp_path / "lab.csv").write_text("\n".join(["x,lead", *lines]))
    made = read_table(tmp_path / "lab.csv")
    if len(words) > 3:
        assert made.column("lead").labels
        made = advice_of(made, "words-in-target")[0].fixes["Predict as a number"].apply(made)
    else:
        assert "<0.5" in advice_of(made, "substituted-target")[0].text
    assert task_of(assign_roles(made)) == "regression"
    assert advice_of(made, "no-class")[0].title.endswith("with no target value")


GIVEAWAYS = {
    "copy": MASS,
    "pounds": (MASS * 2.20462).round(1),
    "logarithm": np.log10(MASS).round(2),
    "rank": np.argsort(np.argsort(-MASS)) * 3,
    "inverse": np.where(NOISE > 1, np.nan, 1 / MASS),
    "whole": MASS.round(),
    "codes": np.digitize(MASS, [15, 30]),
    "bins": [("small", "large", "huge")[k] for k in np.digitize(MASS, [15, 30])],
    "tenths": [f"D{k}" for k in np.argsort(np.argsort(MASS)) // 15],
    "filled": np.where(MASS > 25, NOISE, np.nan),
    "zeroed": np.where(MASS > 25, NOISE, 0),
}


@pytest.mark.parametrize("name", GIVEAWAYS)
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-9, 0), (-1e9, 0), (1, 1e6)])
def test_the_target_in_another_form_is_left_out(name, unit, origin):
    made = assign_roles(table(x=ERROR, c=GIVEAWAYS[name], mass=origin + unit * MASS))
    assert roles(made) == {"x": "predictor", "c": "left-out", "mass": "class"}
    [found] = serious(made.findings)
    assert found.kind == "giveaway" and "class" not in found.title + found.text


def test_a_score_that_is_predicted_as_a_number_is_given_away_as_a_class_is():
    scores = np.digitize(MASS, [10, 18, 25, 40]) + 1
    words = [("bad", "poor", "fair", "good", "best")[score - 1] for score in scores]
    made = table(x=NOISE, twice=scores * 2, words=words, high=scores > 3, score=scores)
    assert [c.name for c in assign_roles(PredictNumber("score").apply(made)).predictors] == ["x"]


def test_a_copy_is_found_in_a_short_table_and_a_computed_column_in_any():
    short = table(x=NOISE[:15], c=MASS[:15] * 1.8 + 32, mass=MASS[:15])
    assert roles(assign_roles(short))["c"] == "left-out"
    computed = ComputeColumn("mass / x", "ratio").apply(table(x=NOISE, mass=MASS))
    assert roles(assign_roles(computed))["ratio"] == "left-out"


STANDARDS, DOSES = np.repeat(np.arange(1, 13) * 0.5, 3), np.repeat(np.arange(15), 10)
SOILS = RANDOM.integers(25, size=150)
HONEST = {
    "strong": (MASS * (1 + 0.01 * ERROR), MASS),
    "standards": (STANDARDS + 0.01 * ERROR[:36], STANDARDS),
    "species": (["mouse", "rat"] * 75, np.tile([20, 300], 75) * (1 + 0.1 * ERROR)),
    "treatment": ([0, 1] * 75, np.tile([0, 5.2], 75) + ERROR),
    "sorted levels": (DOSES, DOSES + 0.3 * ERROR),
    "sorted amounts": (np.sort(MASS * 10).round(), np.sort(MASS) + ERROR),
    "soils": ([f"soil {k}" for k in SOILS], NOISE[SOILS] + 0.4 * ERROR),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_predictor_stays_however_strong(name):
    column, target = HONEST[name]
    made = assign_roles(table(x=NOISE[::-1][: len(target)], c=column, y=target))
    assert roles(made)["c"] == "predictor"


def test_a_count_with_run_in_its_name_is_no_clock_but_a_date_is():
    counts, days = (MASS + 5 * ERROR).round(), np.argsort(np.argsort(MASS + ERROR))
    seen = dates("seen", *days.astype("datetime64[D]"))
    made = assign_roles(table({"home run": counts}, seen=seen, x=NOISE, y=MASS))
    assert [roles(made)[name] for name in ("home run", "seen")] == ["predictor", "left-out"]


def test_missing_values_that_follow_the_target_are_serious():
    gaps = np.where((MASS > 25) & (ERROR > -1.3), np.nan, NOISE)
    [found] = advice_of(table(x=gaps, mass=MASS), "missing")
    assert found.serious and "where the target is over" in found.text


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("blur", [0, 0.3])
def test_no_trap_leaves_relatives_or_a_clock_to_learn_from(kind, blur):
    made = PredictNumber("amount").apply(trap(kind, 1, 160, 0.2, blur=blur))
    checked = assign_roles(made)
    assert checked.findings[0].serious
    assert {"measured", "n"}.isdisjoint(column.name for column in checked.predictors)
    exact, groups = trap(kind, 1, 160, 0, blur=blur).columns[:2], groups_of(made)
    units = exact[0].values + 1j * exact[1].values
    related = (units[:, None] == units) & ~np.eye(160, dtype=bool)
    assert (related & (groups[:, None] != groups)).sum() <= 0.05 * related.sum()


@pytest.mark.parametrize("layout", ["triplicates", "uneven", "uneven and shuffled"])
def test_replicates_too_noisy_to_see_are_grouped_by_their_reference_value(layout):
    random = np.random.default_rng(1)
    samples = np.repeat(np.arange(70), 3 if layout == "triplicates" else random.integers(1, 6, 70))
    samples = samples if layout == "uneven" else random.permutation(samples)
    cells = random.normal(size=(8, 70))[:, samples] + random.normal(size=(8, len(samples)))
    fat = random.uniform(1, 40, 70).round(2)[samples]
    groups = groups_of(table({f"m{n}": line for n, line in enumerate(cells)}, fat=fat))
    assert len(set(zip(samples, groups, strict=True))) == 70 and len(set(groups)) > 10


@pytest.mark.parametrize("columns", [1, 3, 30])
@pytest.mark.parametrize("order", ["random", "sorted"])
def test_independent_rows_with_a_rounded_target_are_left_alone(columns, order):
    for seed, rows in enumerate((40, 150, 600)):
        random = np.random.default_rng(seed)
        amounts = random.normal(size=rows)
        amounts = np.sort(amounts) if order == "sorted" else amounts
        cells = random.normal(amounts, 0.3, (columns, rows))
        made = table({f"m{n}": line for n, line in enumerate(cells)}, y=amounts.round(1))
        assert not serious(assign_roles(made).findings)


@pytest.mark.parametrize(
    "change",
    [MakeNominal(("fat",)), BinColumn("fat", (20,)), SetRole(("m0",), "class")],
    ids=["each", "bins", "other"],
)
def test_confirmed_groups_hold_when_the_target_changes(change):
    random, samples = np.random.default_rng(1), np.repeat(np.arange(50), 3)
    samples = random.permutation(samples)
    made = table(m0=NOISE, m1=ERROR, fat=random.uniform(1, 40, 50).round(3)[samples])
    made = SetRole(("m1",), "class").apply(made)
    fewer = FilterByValue("m1", comparison=">", value="2")
    recipe = Recipe((SetRole(("fat",), "class"), GroupRows(), change, fewer))
    for one in (recipe, net_recipe(recipe, made, Progress())):
        groups, kept = groups_of(one.edit(made)), samples[ERROR <= 2]
        assert len(set(zip(kept, groups, strict=True))) == len(set(groups)) == 50


def test_samples_are_found_among_nearly_as_many_classes():
    random, samples = np.random.default_rng(0), np.repeat(np.arange(50), [1, 3] * 25)
    cells = {f"m{n}": random.normal(random.normal(size=50)[samples], 0.02) for n in range(5)}
    rates = random.uniform(1, 9, 50).round(1)[samples]
    made = table(cells, state=[f"in {'ab' * n}" for n in samples], rate=rates)
    assert roles(assign_roles(MakeNominal(("rate",)).apply(made)))["state"] == "group"
    # Classes that are themselves the only groups could never be tested.
    made = table(cells, rate=random.uniform(1, 9, 50)[samples])
    assert not serious(assign_roles(MakeNominal(("rate",)).apply(made)).findings)


@pytest.mark.parametrize("rows", [300, 1000, 4000])
def test_a_ratio_of_coded_answers_is_no_reference_value(rows):
    random = np.random.default_rng(0)
    years = random.choice([0.5, 2.5, 6, 9, 13, 16.5, 23], rows)
    times = random.choice([1, 2, 3.2, 7, 12.1], rows, p=[0.5, 0.25, 0.15, 0.07, 0.03])
    answers = {f"q{n}": random.integers(1, 6, rows) for n in range(5)}
    age = (years // 5 + random.integers(2, size=rows)) * 5 + 22
    assert not serious(advice_of(table(answers, age=age, years=years, r=times / years), "groups"))


def test_the_score_of_a_panel_is_said_to_hold_only_for_its_units():
    firms, years = np.divmod(np.arange(150), 15)
    names, invested = [f"firm {'abcdefghij'[n]}" for n in firms], 3 * NOISE[firms] + ERROR
    made = table(firm=names, year=years + 1990, x=NOISE, y=invested).take(np.arange(150) % 40 > 0)
    [found] = advice_of(made, "repeated-units")
    assert found.serious and "only for these 10" in found.text
    grouped, kept = (fix.apply(made) for fix in found.fixes.values())
    assert len(set(groups_of(grouped))) == 10 and not advice_of(grouped, found.kind)
    assert not advice_of(kept, found.kind)[0].serious
    for other in ({"year": years + 1990, "y": ERROR}, {"year": years % 3, "y": invested}):
        assert not advice_of(table({"firm": names, "x": NOISE} | other), found.kind)


def test_independence_keeps_the_warning_and_drops_the_groups():
    checked = assign_roles(replace(trap("replicates", 0, 90, blur=0), independent=True))
    assert checked.findings[0].kind == "ungrouped" and checked.groups is None


@needs_shared
def test_real_tables_lose_no_predictor_and_few_have_a_serious_finding():
    paths = [*SHARED.glob("field/numbers/*"), *SHARED.glob("data/regression/*")]
    tables = [assign_roles(read_table(path)) for path in paths]
    tables.append(assign_roles(read_table(SHARED / "field/cases/meuse.csv"), target="zinc"))
    assert all(task_of(one) == "regression" for one in tables)
    assert not any("left-out" in roles(one).values() for one in tables)
    assert sum(bool(serious(one.findings)) for one in tables) <= len(tables) / 10
