import numpy as np
import pytest

from tests.shared import SHARED, needs_shared
from tests.small_tables import dates, roles, table, text
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import RenameColumn, SetRole
from workbench.engine.data.table import Role
from workbench.engine.runtime.errors import UserError

RANDOM = np.random.default_rng(1)
NOISE = RANDOM.normal(size=240)
SUBJECTS = np.repeat(np.arange(40), 6)
SUBJECT_CLASSES = RANDOM.integers(0, 2, 40)[SUBJECTS]
ROW_CLASSES = RANDOM.integers(0, 2, 240)
SHUFFLE = RANDOM.permutation(240)
SCATTERED = RANDOM.choice(10**6, 240, replace=False)


def role_of(name, values, classes, x=NOISE):
    return roles(assign_roles(table({"x": x, name: values, "y": classes})))[name]


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("n", np.arange(240), "identifier"),
        ("n", SHUFFLE + 1001, "identifier"),
        ("n", [*range(200), *range(230, 269), 268], "identifier"),
        ("tube", [f"S-{n}" for n in SCATTERED], "identifier"),
        ("Sample code number", SCATTERED, "identifier"),
        ("PatientID", SCATTERED, "identifier"),
        ("patient_id", SUBJECTS, "identifier"),
        ("income", SCATTERED, "predictor"),
        ("income", np.sort(SCATTERED), "predictor"),
        ("lipid", SCATTERED, "predictor"),
        ("ID3", SCATTERED, "predictor"),
        ("number of cells", SCATTERED, "predictor"),
        ("treatment_id", SUBJECTS % 3, "predictor"),
        ("day", SUBJECTS, "predictor"),
    ],
)
def test_identifiers_are_told_from_measurements(name, values, role):
    assert role_of(name, values, ROW_CLASSES) == role


@pytest.mark.parametrize("order", [np.arange(240), SHUFFLE], ids=["blocks", "shuffled"])
@pytest.mark.parametrize("name", ["subject", "bird"])
@pytest.mark.parametrize(
    "ids", [SUBJECTS, SCATTERED[SUBJECTS], np.char.add("s", SUBJECTS.astype(str))]
)
def test_a_repeating_identifier_whose_rows_share_a_class_is_the_group(order, name, ids):
    assert role_of(name, ids[order], SUBJECT_CLASSES[order]) == "group"


@pytest.mark.parametrize("seed", range(10))
def test_subjects_whose_class_changes_now_and_then_are_a_group_but_a_dose_is_not(seed):
    random, codes = np.random.default_rng(seed), np.char.add("s", SUBJECTS.astype(str))
    classes = SUBJECT_CLASSES ^ (random.random(240) < 0.12)
    x = NOISE + random.normal(size=40)[SUBJECTS]
    assert role_of("bird", codes, classes, x) == role_of("bird", SUBJECTS, classes, x) == "group"
    assert role_of("bird", codes[SHUFFLE], classes[SHUFFLE], x[SHUFFLE]) == "group"
    assert role_of("bird", codes, random.integers(0, 2, 240), x) == "predictor"
    assert role_of("dose", SUBJECTS, random.logistic(SUBJECTS, 4) > 20) == "predictor"


def test_a_class_in_several_spellings_does_not_hide_the_group():
    rows = range(200)
    spellings = (("ill", "Ill ", "ILL"), ("well", "Well", "WELL"))
    voles = table(
        Tier=[f"V{row // 5}" for row in rows],
        x=np.cos(rows),
        y=[spellings[row // 5 % 2][row % 3] for row in rows],
    )
    assert roles(assign_roles(voles))["Tier"] == "group"


def test_subjects_numbered_class_by_class_are_a_group_but_a_strong_measurement_is_not():
    assert role_of("bird", SUBJECTS, SUBJECTS >= 20) == "group"
    assert role_of("age", SUBJECTS[SHUFFLE], SUBJECTS[SHUFFLE] >= 20) == "predictor"


def test_a_lone_series_stays_a_predictor():
    assert roles(assign_roles(table(dose=np.arange(240), y=ROW_CLASSES)))["dose"] == "predictor"


def test_the_coarsest_of_nested_identifiers_is_the_group():
    nested = table(sample=np.arange(240) // 2, patient=SUBJECTS, x=NOISE, y=SUBJECT_CLASSES)
    assigned = assign_roles(nested)
    assert list(roles(assigned).values()) == ["identifier", "group", "predictor", "class"]
    assert "'sample'" in assigned.notes[0]
    assert "the same 'patient'" in assigned.findings[0].text


def test_choices_beat_guesses_and_options_beat_the_recipe():
    plots = table(id=np.arange(240), subject=SUBJECTS, z=ROW_CLASSES, y=SUBJECT_CLASSES)
    steps = (
        SetRole(("id", "subject"), "predictor"),
        RenameColumn("id", "ID"),
        SetRole(("z",), "class"),
    )
    edited = Recipe(steps).edit(plots)
    assert list(roles(assign_roles(edited)).values()) == [
        "predictor",
        "predictor",
        "class",
        "predictor",
    ]
    overridden = assign_roles(edited, target="y", group="subject")
    assert list(roles(overridden).values()) == ["predictor", "group", "predictor", "class"]


@pytest.mark.parametrize(
    ("classes", "labels"),
    [
        ([0, 1, 1, 0], ("0", "1")),
        ([3, 1, 2, 1], ("1", "2", "3")),
        ([0.5, 1.5, 0.5, 1.5], ("0.5", "1.5")),
        (text("y", list("abab")), ("a", "b")),
    ],
)
def test_a_coded_class_just_works(classes, labels):
    assert pose_problem(assign_roles(table(x=NOISE[:4], y=classes))).target.labels == labels


@pytest.mark.parametrize(
    ("classes", "message"),
    [
        (np.arange(240), "identifier.*--target.*--task regression"),
        (text("y", [f"note {n}" for n in range(240)]), "free text"),
        (dates("y", *SUBJECTS.astype("datetime64[D]")), "dates"),
        (["a"] * 240, "only one value"),
        ([None] * 240, "is empty"),
    ],
)
def test_an_unusable_class_is_explained(classes, message):
    with pytest.raises(UserError, match=message):
        assign_roles(table(x=NOISE, y=classes))


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("folder", ["stacking", "pruning", "large"])
def test_guesses_leave_the_benchmark_sets_as_weka_sees_them(folder):
    paths = sorted((SHARED / "data" / folder).glob("*.arff"))
    assert paths
    for path in paths:
        *predictors, target = assign_roles(read_table(path)).columns
        assert target.role is Role.CLASS
        assert [c.name for c in predictors if c.role is not Role.PREDICTOR] == [], path.name


@needs_shared
def test_the_repeated_subjects_are_grouped():
    subjects = assign_roles(read_table(SHARED / "data/no-signal/repeated-subjects.csv"))
    assert [column.name for column in subjects.with_role(Role.GROUP)] == ["subject"]
    assert len(subjects.with_role(Role.PREDICTOR)) == 10
