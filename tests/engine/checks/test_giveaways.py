import numpy as np
import pytest

from tests.small_tables import roles, table
from workbench.engine.checks.examine import examine
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.table import Column, Kind
from workbench.engine.runtime.errors import UserError

SIZES = [(30, 2), (200, 2), (200, 5), (30_000, 3)]


def found(examined, kind="giveaway"):
    return [advice for advice in examined.advice if advice.kind == kind]


def with_column(make, rows, count, seed=0):
    random = np.random.default_rng(seed)
    classes = random.permutation(rows) % count
    cells = make(classes, random)
    return table(x=random.normal(size=rows), c=cells, y=[f"class {k}" for k in classes])


def filled(where, random):
    return np.where(where, random.normal(size=len(where)), np.nan)


LEAKS = {
    "labels": lambda y, r: [f"drug {k}" for k in y],
    "codes": lambda y, r: (y * 7 + 3) % 11,
    "codes with missing values": lambda y, r: np.where(r.random(len(y)) < 0.1, np.nan, y),
    "two spellings": lambda y, r: [f"{'dD'[n % 2]}rug {k}" for n, k in enumerate(y)],
    "numbers for one class": lambda y, r: filled(y == 1, r),
    "numbers for most of one class": lambda y, r: filled((y == 1) & (r.random(len(y)) < 0.9), r),
    "numbers for half of the classes": lambda y, r: filled(y % 2 == 0, r),
    "a tick for one class": lambda y, r: ["x" if k == 0 else None for k in y],
    "dates for one class": lambda y, r: Column("c", Kind.DATE, 1e9 + 1e7 * filled(y == 1, r)),
}
SOUND = {
    "a marker": lambda y, r: 10 * y + r.normal(size=len(y)),
    "a score": lambda y, r: 2 * y + r.integers(0, 2, len(y)),
    "nearly a copy": lambda y, r: np.where(np.arange(len(y)) == 7, (y + 1) % (y.max() + 1), y),
    "a rare sign": lambda y, r: np.where((y == 1) & (r.random(len(y)) < 0.2), 1, np.nan),
}


@pytest.mark.parametrize(("rows", "count"), SIZES)
@pytest.mark.parametrize("kind", LEAKS)
def test_a_giveaway_is_left_out_until_it_is_brought_back(kind, rows, count):
    plots = with_column(LEAKS[kind], rows, count)
    examined = examine(plots)
    [advice] = found(examined)
    assert (advice.columns, advice.serious) == (("c",), True)
    assert roles(examined.table)["c"] == "left-out"
    again = examine(advice.fixes["Use as predictor"].apply(plots))
    assert roles(again.table)["c"] == "predictor"
    assert [one.serious for one in found(again) + found(again, "missing")] == [True]


@pytest.mark.parametrize(("rows", "count"), SIZES)
@pytest.mark.parametrize("kind", SOUND)
def test_a_measurement_is_kept(kind, rows, count):
    assert not found(examine(with_column(SOUND[kind], rows, count)))


@pytest.mark.parametrize("rows", [6, 10, 16, 40])
def test_luck_in_a_small_wide_table_is_no_finding(rows):
    random, alarms = np.random.default_rng(rows), 0
    for _ in range(20):
        cells = random.integers(0, 2, (100, rows)).astype(float)
        cells[50:][random.random((50, rows)) < 0.6] = np.nan
        columns = {f"g{n}": row for n, row in enumerate(cells)}
        examined = examine(table(columns, y=["a", "b"] * (rows // 2)))
        alarms += bool(found(examined) + found(examined, "missing"))
    assert alarms <= 1


def test_a_table_of_nothing_but_a_giveaway_is_refused_with_the_reason():
    examined = examine(table(c=[0, 1] * 20, y=["a", "b"] * 20))
    with pytest.raises(UserError, match=r"under other labels in 'c'.*No other column is left"):
        pose_problem(examined.table)


@pytest.mark.parametrize("rows", [200, 5000])
@pytest.mark.parametrize(
    ("ill", "well", "serious"), [(0.9, 0.1, [True]), (0.5, 0.15, [False]), (0.3, 0.3, [])]
)
def test_missing_values_that_predict_the_class_are_found(rows, ill, well, serious):
    plots = with_column(lambda y, r: filled(r.random(rows) > np.where(y, ill, well), r), rows, 2)
    examined = examine(plots)
    assert [advice.serious for advice in found(examined, "missing")] == serious
    assert roles(examined.table)["c"] == "predictor"


@pytest.mark.parametrize("tick", ["t", 1])
def test_a_present_or_missing_column_is_learned_from_and_not_called_constant(tick):
    examined = examine(table(c=[tick, None, None] * 20, y=["a", "b"] * 30))
    assert not found(examined, "constant")
    assert pose_problem(examined.table).samples.values[:3, 0].tolist() == [0, 1, 1]
