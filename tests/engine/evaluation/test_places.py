import numpy as np
import pytest

from tests.small_tables import table
from workbench.engine.checks.examine import assign_roles
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.runtime.errors import UserError

EAST, NORTH = np.arange(64) % 8 * 1.5, np.arange(64) // 8 * 1.25


def survey(east="lon", north="lat", origin=0, group=None, **more):
    columns = {east: (origin + EAST).tolist(), north: (origin + NORTH).tolist(), **more}
    kinds = np.random.default_rng(0).choice(["oak", "elm"], 64).tolist()
    return assign_roles(table(columns | {"kind": kinds}), group=group)


def blocks_of(source, **settings):
    plan = make_plan(source, EvaluationSettings(test="place", folds=4, **settings))
    return [split.test for split in plan.splits]


@pytest.mark.parametrize(
    ("east", "north", "origin", "found"),
    [
        ("decimalLongitude", "decimalLatitude", 40, True),
        ("easting", "northing", 100, True),
        ("x", "y", 180_000, True),
        ("UTM_X", "UTM_Y", 5, True),
        ("x", "y", 0, False),
        ("x1", "y1", 180_000, False),
        ("long", "lat", 500, False),
        ("long axis", "lat", 0, False),
    ],
)
def test_coordinates_are_known_by_their_names_and_values(east, north, origin, found):
    findings = [f for f in survey(east, north, origin).findings if f.kind == "coordinates"]
    assert [(f.columns, f.serious) for f in findings] == [((east, north), False)] * found


def test_a_square_is_cut_into_its_quarters():
    quarters = 2 * (EAST > 5) + (NORTH > 4)
    expected = [np.flatnonzero(quarters == quarter).tolist() for quarter in range(4)]
    assert [rows.tolist() for rows in blocks_of(survey())] == expected


def test_groups_stay_whole_though_they_cross_the_map():
    plots = np.random.default_rng(0).integers(12, size=64)
    blocks = blocks_of(survey(group="plot", plot=[f"p{plot}" for plot in plots]))
    assert sum(len(set(plots[rows])) for rows in blocks) == len(set(plots))


def test_rows_with_no_place_are_a_block_of_their_own():
    source = survey(depth=[None, None, *range(62)])
    assert blocks_of(source, north_column="depth")[-1].tolist() == [0, 1]


def test_other_columns_must_be_named():
    with pytest.raises(UserError, match="No two columns look like coordinates"):
        blocks_of(survey("a", "b"))
    assert len(blocks_of(survey("a", "b"), east_column="a", north_column="b")) == 4
