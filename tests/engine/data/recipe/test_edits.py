import numpy as np
import pandas as pd
import pytest

from tests.small_tables import cells, dates, roles, table
from workbench.engine.data.recipe.columns import (
    BinColumn,
    MakeNominal,
    MakeNumeric,
    RemoveColumns,
    RenameColumn,
    SetRole,
    TakeDatePart,
)
from workbench.engine.data.recipe.labels import RenameLabels, TrimLabels
from workbench.engine.data.recipe.rows import (
    DropDuplicates,
    DropMissing,
    FilterByLabel,
    FilterByValue,
)
from workbench.engine.runtime.errors import UserError

PLOTS = table(
    depth=[2.5, 10, None, 2.5],
    dose=["5", "none", "0.5", None],
    seen=dates("seen", "2020-12-31T23:00", "1969-03-01T01:00", "NaT", "2021-01-01"),
    soil=["Clay ", "clay", "sand", "peat"],
)


@pytest.mark.parametrize(
    ("step", "name", "expected"),
    [
        (MakeNumeric(("dose",), True), "dose", ["5", "", "0.5", ""]),
        (RenameColumn("depth", "a&b"), "a&b", ["2.5", "10", "", "2.5"]),
        (TakeDatePart(("seen",)), "seen (year)", ["2020", "1969", "", "2021"]),
        (TakeDatePart(("seen",), "month"), "seen (month)", ["12", "3", "", "1"]),
        (TakeDatePart(("seen",), "day-of-year"), "seen (day of year)", ["366", "60", "", "1"]),
        (BinColumn("depth", (5.0, 2.5)), "depth", ["up to 2.5", "over 5", "", "up to 2.5"]),
        (TrimLabels(("soil",)), "soil", ["Clay", "clay", "sand", "peat"]),
        (TrimLabels(("soil", "depth"), True), "soil", ["clay", "clay", "sand", "peat"]),
        (
            RenameLabels("soil", (("sand", "peat"), ("peat", "sand"))),
            "soil",
            ["Clay ", "clay", "peat", "sand"],
        ),
        (RenameLabels("dose", (("none", ""),)), "dose", ["5", "", "0.5", ""]),
        (RenameLabels("depth", (("10", "deep"),)), "depth", ["2.5", "deep", "", "2.5"]),
        (FilterByValue("depth", "drop", ">", "5"), "soil", ["Clay ", "sand", "peat"]),
        (FilterByValue("depth", "keep", "<=", "2.5"), "soil", ["Clay ", "peat"]),
        (FilterByValue("seen", "keep", "=", "2020-12-31"), "soil", ["Clay "]),
        (FilterByValue("seen", "keep", ">", "2020-12-31 22:00"), "soil", ["Clay ", "peat"]),
        (FilterByLabel("soil", "keep", ("sand", "peat")), "soil", ["sand", "peat"]),
        (FilterByLabel("depth", "drop", ("2.5",)), "depth", ["10", ""]),
        (DropMissing(("depth", "dose")), "soil", ["Clay ", "clay"]),
        (DropDuplicates(("dose", "seen", "soil")), "depth", ["2.5", "10", ""]),
    ],
)
def test_edit_worked_by_hand(step, name, expected):
    before = [cells(PLOTS, column.name) for column in PLOTS.columns]
    edited = step.apply(PLOTS)
    assert cells(edited, name) == expected
    assert step.drops_rows == (edited.rows < PLOTS.rows)
    assert before == [cells(PLOTS, column.name) for column in PLOTS.columns]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (MakeNumeric(("dose",)), "not numbers: 'none'"),
        (MakeNumeric(("seen",)), "holds dates"),
        (RenameColumn("depth", "soil"), "already a column 'soil'"),
        (RenameColumn("depth", " "), "needs a name"),
        (RemoveColumns(("depth", "dose", "seen", "soil")), "every column"),
        (RemoveColumns(("ph",)), "no column 'ph'"),
        (SetRole(("depth", "dose"), "class"), "Only one column"),
        (TakeDatePart(("depth",)), "not a date"),
        (BinColumn("soil", (1.0,)), "Only numbers"),
        (BinColumn("depth", (np.nan,)), "must be a number"),
        (FilterByValue("depth", value="deep"), "not a number"),
        (FilterByValue("seen", value="3/4/21"), "not a date"),
        (FilterByValue("depth", "keep", ">", "99"), "no rows"),
    ],
)
def test_refusal_names_the_cause(step, message):
    with pytest.raises(UserError, match=message):
        step.apply(PLOTS)


def test_numbers_survive_being_made_nominal_and_numeric_again():
    random = np.random.default_rng(1)
    numbers = table(a=[*random.normal(size=50) * 1e-7, None], b=[*random.integers(-3, 3, 50), 1e22])
    nominal = MakeNominal(("a", "b")).apply(numbers)
    assert [column.kind for column in nominal.columns] == ["nominal"] * 2
    for old, new in zip(
        numbers.columns, MakeNumeric(("a", "b")).apply(nominal).columns, strict=True
    ):
        np.testing.assert_array_equal(old.values, new.values)
        assert new.labels == ()


def test_merged_and_filtered_labels_leave_no_empty_class():
    merged = RenameLabels("soil", (("Clay ", "clay"),)).apply(PLOTS)
    assert merged.column("soil").labels == ("clay", "sand", "peat")
    assert FilterByLabel("soil", labels=("clay",)).apply(merged).column("soil").labels == (
        "sand",
        "peat",
    )


def test_a_label_that_a_new_file_lacks_is_noted():
    assert "'loam'" in RenameLabels("soil", (("loam", "clay"),)).apply(PLOTS).notes[0]


def test_a_new_class_replaces_the_old():
    edited = SetRole(("dose",), "class").apply(SetRole(("soil",), "class").apply(PLOTS))
    assert [name for name, role in roles(edited).items() if role != "predictor"] == ["dose"]


def test_a_kept_date_stays_after_its_part():
    edited = TakeDatePart(("seen",), "month", True).apply(PLOTS)
    assert list(roles(edited)) == ["depth", "dose", "seen (month)", "seen", "soil"]


@pytest.mark.parametrize("seed", range(5))
def test_duplicates_match_pandas(seed):
    values = np.random.default_rng(seed).choice([0.0, -0.0, 1, -1, np.nan, -np.nan], (300, 4))
    kept = DropDuplicates().apply(table(dict(zip("abcd", values.T, strict=True))))
    expected = pd.DataFrame(values).drop_duplicates().to_numpy()
    np.testing.assert_array_equal(np.transpose([c.values for c in kept.columns]), expected)
