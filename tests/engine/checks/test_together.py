from dataclasses import replace

import numpy as np
import pytest

from tests.shared import SHARED, needs_shared
from tests.small_tables import dates, roles, table, text
from tests.traps import KINDS, trap
from workbench.engine.checks import near_copies
from workbench.engine.checks.examine import assign_roles, examine
from workbench.engine.checks.partitions import merged
from workbench.engine.data.findings import serious
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe.rows import GroupRows
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan


def groups_of(data):
    return pose_problem(assign_roles(data)).groups


def nearest_stranger_is_right(data):
    """The accuracy of the nearest row from another group, which any leak would raise."""
    problem = pose_problem(assign_roles(data))
    cells, classes = problem.samples.values, problem.samples.classes
    cells = (cells - cells.mean(axis=0)) / cells.std(axis=0)
    groups = np.arange(data.rows) if problem.groups is None else problem.groups
    squares = (cells**2).sum(axis=1) - 2 * cells @ cells.T
    squares[groups[:, None] == groups] = np.inf
    return np.mean(classes[squares.argmin(axis=1)] == classes)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("rows", "columns", "noise"), [(96, 8, 0.05), (240, 8, 0.3), (240, 40, 0.3)]
)
def test_no_trap_leaves_anything_to_learn(kind, rows, columns, noise):
    tables = [trap(kind, seed, rows, noise, columns) for seed in range(10)]
    assert np.mean(list(map(nearest_stranger_is_right, tables))) < 0.6
    assert all(assign_roles(one).findings[0].serious for one in tables)


@pytest.mark.parametrize("kind", ["replicates", "numbered", "first-row"])
def test_clear_triplicates_are_found_exactly(kind):
    groups = groups_of(trap(kind, 0))
    assert len(set(groups)) == 70 and (groups.reshape(70, 3).std(axis=1) == 0).all()


def test_the_evidence_of_near_copies_names_some_rows_to_look_at():
    assert "(for example, rows 1, 2 and 3)" in assign_roles(trap("replicates", 0)).findings[0].text


def test_replicates_are_found_across_the_cells_of_a_long_table(monkeypatch):
    monkeypatch.setattr(near_copies, "_CELL_ROWS", 200)
    assert nearest_stranger_is_right(trap("shuffled", 0, 1500)) < 0.56


@pytest.mark.parametrize("columns", [1, 2, 3, 8, 50])
@pytest.mark.parametrize("rows", [30, 100, 600])
@pytest.mark.parametrize("digits", [0, 3])
def test_independent_rows_with_a_real_signal_are_left_alone(rows, columns, digits):
    for seed in range(4):
        random = np.random.default_rng(seed)
        classes = np.sort(random.integers(2, size=rows))
        cells = (2 * random.normal(classes, size=(columns, rows))).round(digits)
        data = table({f"m{place}": line for place, line in enumerate(cells)}, y=classes)
        assert not [found for found in assign_roles(data).findings if found.serious]


@pytest.mark.parametrize("pattern", ["{}_{}", "M{:02}-rep{}", "{}.{}", "R{1} S{0}", "s{} ({})"])
def test_the_stem_of_a_name_is_enough(pattern):
    random, samples = np.random.default_rng(0), np.arange(120) // 3
    names = [pattern.format(sample, row % 3 + 1) for row, sample in enumerate(samples)]
    data = table(sample=names, x=random.random(120), y=random.integers(2, size=40)[samples])
    order = random.permutation(120)
    assert len(set(zip(groups_of(data.take(order)), samples[order], strict=True))) == 40
    assert groups_of(data).max() == 39


def test_names_that_start_with_the_class_are_no_groups():
    names = [f"{'ill' if row % 2 else 'well'}_{'mf'[row % 4 // 2]}_{row}" for row in range(120)]
    x = np.random.default_rng(0).random(120)
    assert groups_of(table(sample=names, x=x, y=np.arange(120) % 2)) is None


@pytest.mark.parametrize("sort", [False, True])
@pytest.mark.parametrize("purity", [0.8, 0.9, 0.95])
def test_a_useful_label_stays_a_predictor(purity, sort):
    random = np.random.default_rng(0)
    soils = np.sort(random.integers(25, size=400)) if sort else random.integers(25, size=400)
    classes = (soils % 2) ^ (random.random(400) > purity)
    data = table(
        soil=[f"S{n}" for n in soils], x=random.normal(classes), z=random.random(400), y=classes
    )
    assert roles(assign_roles(data))["soil"] == "predictor" and groups_of(data) is None


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("name", ["dose", "level"])
def test_a_sorted_dose_stays_a_predictor(name, seed):
    random = np.random.default_rng(seed)
    doses = np.sort(random.choice(5000, 120, replace=False))
    data = table({name: doses}, x=random.random(120), y=random.logistic(doses, 400) > 2500)
    assert roles(assign_roles(data))[name] == "predictor" and groups_of(data) is None


def test_a_date_that_sorts_the_classes_is_found_in_a_shuffled_file_and_can_be_brought_back():
    data = trap("date", 0).take(np.random.default_rng(0).permutation(210))
    checked, [advice] = examine(data)
    assert roles(checked)["measured"] == "left-out" and advice.columns == ("measured",)
    assert (
        roles(assign_roles(advice.fixes["Use it as a predictor"].apply(data)))["measured"]
        == "predictor"
    )


def test_days_on_which_rows_are_alike_are_batches_though_their_classes_are_mixed():
    random, days = np.random.default_rng(0), np.arange(300) // 10
    classes = random.integers(2, size=30)[days] ^ (random.random(300) < 0.2)
    cells = random.normal(size=(4, 30))[:, days] + random.normal(size=(4, 300))
    when = dates("when", *(7 * days).astype("datetime64[D]"))
    groups = groups_of(table(dict(zip("abcd", cells, strict=True)), when=when, y=classes))
    assert len(set(zip(groups, days, strict=True))) == 30 and groups.max() >= 4


def test_rows_that_agree_by_chance_are_no_copies_unless_all_come_twice():
    cells = np.random.default_rng(0).integers(2, size=(9, 150))
    coarse = table(dict(zip("abcdefghy", cells, strict=True)))
    assert groups_of(coarse) is None
    groups = groups_of(coarse.take(np.arange(300) % 150))
    assert (groups[:150] == groups[150:]).all()


def test_rows_with_different_texts_are_no_copies():
    stories = text("story", [f"Story number {row}, which is about corn." for row in range(60)])
    data = table(story=stories, y=np.arange(60) % 2)
    assert [found.kind for found in examine(data).advice] == ["text"]


def test_crossing_groups_do_not_chain_into_one():
    subjects, days = np.arange(100) // 10, np.arange(100) % 10
    groups = merged(subjects, days)
    assert groups.max() >= 4 and len(set(zip(groups, subjects, strict=True))) == 10


def test_independent_rows_get_wekas_folds_and_the_finding_stays():
    data = assign_roles(GroupRows(together=False).apply(trap("replicates", 0)))
    assert pose_problem(data).groups is None
    assert "treated as independent" in data.findings[0].text


@pytest.mark.parametrize(("kind", "noise"), [("replicates", 0.05), ("names", 2)])
def test_a_test_files_replicates_of_training_rows_are_not_tested(kind, noise):
    data = trap(kind, 0, 300, noise)
    training, test = data.take(np.arange(0, 210, 3)), data.take(np.r_[1:210:3, 210:300])
    if kind == "names":  # It was shuffled.
        order = np.argsort([data.column("sample").text(row) for row in range(300)])
        training, test = data.take(order[:210:3]), data.take(np.r_[order[1:210:3], order[210:]])
    settings = EvaluationSettings(test="file", test_table=replace(test, name="new"))
    plan = make_plan(assign_roles(training), settings)
    assert plan.table_rows.min() >= 70 and len(plan.rows) >= 80
    assert "replicates" in plan.notes[0]
    assert len(set(plan.problem.groups[plan.rows])) <= 30


@needs_shared
def test_few_real_tables_have_a_serious_finding():
    paths = [*SHARED.glob("field/classes/*"), *SHARED.glob("data/[sp]*ing/*.arff")]
    found = [path.stem for path in paths if serious(assign_roles(read_table(path)).findings)]
    assert len(paths) > 80 and len(found) <= len(paths) / 10, found


def test_names_that_count_the_animals_of_each_dose_are_no_groups():
    random, levels = np.random.default_rng(0), np.arange(60) // 10
    names = [f"D{level}_{row % 10}" for row, level in enumerate(levels)]
    cells = {name: random.normal(levels) for name in "ab"}
    assert groups_of(table(sample=names, dose=3.0**levels, **cells, y=levels > 2)) is None


def test_a_counter_and_a_suffix_do_not_hide_the_sample_in_a_file_name():
    random, samples = np.random.default_rng(0), np.arange(120) // 3
    names = [f"20240312_{row:03}_S{n}_inj{row % 3}.raw" for row, n in enumerate(samples)]
    groups = groups_of(
        table(file=names, x=random.random(120), y=random.integers(2, size=40)[samples])
    )
    assert len(set(zip(groups, samples, strict=True))) == groups.max() + 1 == 40


def test_a_zero_that_means_does_not_apply_gives_the_class_away():
    random, ill = np.random.default_rng(0), np.arange(100) % 2
    sizes, x = ill * random.uniform(1, 9, 100), random.random(100)
    assert roles(assign_roles(table(tumour=sizes, x=x, y=ill)))["tumour"] == "left-out"
    sizes[0] = 0.3  # A marker that a healthy row can have is a measurement.
    assert roles(assign_roles(table(tumour=sizes, x=x, y=ill)))["tumour"] == "predictor"


def test_a_batch_that_spans_several_days_stays_whole():
    groups = groups_of(trap("batches", 16, rows=160, noise=0.3))
    assert (groups.reshape(10, 16).std(axis=1) == 0).all()


@pytest.mark.parametrize("noise", [0.3, 0.6, 1])
def test_no_row_of_a_dated_batch_strays_into_another_group(noise):
    for seed in range(40):
        groups = groups_of(trap("batches", seed, rows=160, noise=noise))
        assert (groups.reshape(10, 16).std(axis=1) == 0).all(), seed


@pytest.mark.parametrize(("rows", "columns", "noise"), [(96, 8, 0.5), (210, 3, 0.2), (210, 40, 1)])
def test_scattered_noisy_replicates_stay_with_their_neighbours(rows, columns, noise):
    tables = [trap("shuffled", seed, rows, noise, columns) for seed in range(20)]
    assert np.mean(list(map(nearest_stranger_is_right, tables))) < 0.58


@pytest.mark.parametrize("seed", range(5))
def test_a_date_that_replicates_share_does_not_sort_the_classes(seed):
    data, days = trap("replicates", seed, 180), np.random.default_rng(seed).integers(900, size=60)
    when = dates("when", *np.repeat(days, 3).astype("datetime64[D]"))
    data = replace(data, columns=(when, *data.columns))
    assert [found.kind for found in assign_roles(data).findings] == ["groups"]
    assert roles(assign_roles(replace(data, independent=True)))["when"] == "left-out"
