from dataclasses import replace

import numpy as np
import pytest

from tests.small_tables import cells, dates, table
from workbench.engine.catalogue import LEARNERS
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.matching import MissingColumns
from workbench.engine.data.reading import ReadOptions, read_new_rows
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import (
    BinColumn,
    RemoveColumns,
    RenameColumn,
    TakeDatePart,
)
from workbench.engine.data.recipe.labels import RenameLabels
from workbench.engine.data.recipe.rows import FilterByValue
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.predicting.predict import predict_table, typed_case
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings


def trained_on(source, *steps, learner="cart"):
    recipe = Recipe(steps)
    settings = StackSettings(members=(LEARNERS[learner],), metas=(METAS["mean"],), folds=3)
    result = run_stack(assign_roles(recipe.edit(source)), settings, Progress())
    return keep_stack(result, source, recipe, Progress())


@pytest.fixture(scope="module")
def trees():
    """Oak on loam above 2 m, and otherwise ash."""
    soils, heights = ["loam", "clay", "<5"] * 20, [1, 2, 3, 4] * 15
    species = [
        "oak" if s == "loam" and h > 2 else "ash" for s, h in zip(soils, heights, strict=True)
    ]
    names = [f"S{row:03}" for row in range(60)]
    return trained_on(table(sample_id=names, soil=soils, height=heights, species=species))


def predict(trained, new, **mapping):
    return predict_table(trained, new, Progress(), mapping)


def test_columns_match_by_name_and_others_are_carried_along(trees):
    new = table(Height=[3.5, 1, 9], plot=["007", "b", "c"], soil=["Loam", "loam", "peat"])
    predicted = predict(trees, new)
    names = [column.name for column in predicted.table.columns]
    assert names == ["Height", "plot", "soil", "predicted", "p(ash)", "p(oak)"]
    assert cells(predicted.table, "predicted") == ["oak", "ash", "ash"]
    assert cells(predicted.table, "plot") == ["007", "b", "c"]
    assert predicted.probabilities[2, 1] == pytest.approx(1 / 3)
    assert "'peat' (1 row)" in predicted.notes[0]
    assert predicted.scored is None


def test_identifiers_are_neither_needed_nor_stored(trees):
    assert [column.name for column in trees.schema.needed] == ["soil", "height"]
    assert trees.schema.sources[0].labels == ()


def test_a_missing_column_is_named_and_can_be_mapped(trees):
    new = table(ground=["loam"], height=[4])
    with pytest.raises(MissingColumns, match="lacks 1 column: 'soil'"):
        predict(trees, new)
    assert cells(predict(trees, new, soil="ground").table, "predicted") == ["oak"]


def test_given_classes_are_scored_and_an_unknown_one_counts_as_wrong(trees):
    new = table(soil=["loam"] * 4, height=[4, 1, 1, 1], species=["oak", "ash", "elm", None])
    predicted = predict(trees, new)
    assert predicted.scored.hits.tolist() == [True, True, False]
    assert "Of the 3 whose class is given, 66.7% are right" in predicted.verdict
    assert "'elm'" in predicted.notes[0]


def test_predicting_its_own_output_keeps_the_earlier_columns(trees):
    twice = predict(trees, predict(trees, table(soil=["clay"], height=[1])).table).table
    assert [column.name for column in twice.columns][2::3] == ["predicted (earlier)", "predicted"]


@pytest.mark.parametrize(
    "text",
    ["soil,height\n<5,4\n", "height;soil\n4,0;<5\n3;?\n", "Trees of 2024\n\nsoil\theight\n<5\t4\n"],
)
def test_the_schema_decides_how_a_column_is_read(trees, tmp_path, text):
    (tmp_path / "new.csv").write_text(text)
    new = read_new_rows(tmp_path / "new.csv", trees.schema.sources, ReadOptions(), Progress())
    values, _, notes = trees.schema.encode(new, {})
    assert (values[0].tolist(), notes) == ([2, 4], [])


def test_a_typed_case_may_leave_gaps(trees):
    full, partial = (typed_case(trees.schema, {"soil": "loam", "height": h}) for h in ("3.5", " "))
    assert predict(trees, full).probabilities.tolist() == [[0, 1]]
    assert predict(trees, partial).probabilities[0] == pytest.approx([0.5, 0.5])


def test_the_recipe_is_applied_but_drops_no_row():
    months = np.arange(48) % 12 + 1
    source = table(
        seen=dates("seen", *(f"2021-{month:02}-15" for month in months)),
        junk=[0, 1] * 24,
        site=["N", "north", "S"] * 16,
        mass=np.where(months > 6, 9.5, 1.5).tolist(),
    )
    trained = trained_on(
        source,
        RenameColumn("seen", "day"),
        TakeDatePart(("day",), "month"),
        FilterByValue("mass", value="100"),
        RemoveColumns(("junk",)),
        RenameLabels("site", (("north", "N"),)),
        BinColumn("mass", (5.0,)),
        learner="nb",  # It uses every column.
    )
    assert [column.name for column in trained.schema.needed] == ["seen", "site"]
    new = table(site=["north", "S"], seen=dates("seen", "2030-02-01", "2030-11-01"), mass=[2, 500])
    predicted = predict(trained, new)
    assert (cells(predicted.table, "predicted"), predicted.notes) == (["up to 5", "over 5"], ())
    assert predicted.scored.hits.all()
    case = typed_case(trained.schema, {"seen": "2030-12-24", "site": "S"})
    assert predict(trained, case).classes.tolist() == [1]
    unusable = table(site=["S"], seen=dates("seen", "2030-02-01"), mass=["heavy"])
    assert "nothing is scored" in predict(trained, unusable).notes[0]


def test_new_cells_mean_what_they_meant_in_training(tmp_path):
    source = table(lead=[0.1, 0.4, 2.5, 3.5] * 6, remarks=[None] * 24, state=list("aabb") * 6)
    trained = trained_on(replace(source, read_options={"missing": "-999", "below_limit": "limit"}))
    assert [column.name for column in trained.schema.needed] == ["lead"]
    for cell in ("1.5", "<1.5"):  # read as numbers, and as labels
        (tmp_path / "new.csv").write_text(f"lead,remarks\n<0.3,late\n{cell},\n-999,\n")
        new = read_new_rows(tmp_path / "new.csv", trained.schema.sources, ReadOptions(), Progress())
        values = trained.schema.encode(new, {}).values
        np.testing.assert_array_equal(values.T, [[0.3, 1.5, np.nan], [np.nan] * 3])
    values, _, notes = trained.schema.encode(table(lead=["2", "lost", "-999"]), {})
    np.testing.assert_array_equal(values[:, 0], [2, np.nan, np.nan])
    assert "'lost'" in notes[0]
