import numpy as np
import pytest

from tests.engine.data.recipe.cell_edits import CELL_EDITS, CORES
from tests.small_tables import cells, dates, roles, table
from workbench.engine.catalogue import LEARNERS
from workbench.engine.checks.examine import assign_roles, examine
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.cells import MarkMissing, correction_at
from workbench.engine.data.recipe.columns import (
    BinColumn,
    MakeNumeric,
    RemoveColumns,
    RenameColumn,
    SetRole,
)
from workbench.engine.data.recipe.labels import OrderLabels
from workbench.engine.data.recipe.new_columns import ComputeColumn, TakePart
from workbench.engine.data.recipe.placing import with_step
from workbench.engine.data.recipe.rows import FilterByValue
from workbench.engine.evaluation.supplied import prepared
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.predicting.predict import predict_table, typed_case
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings
from workbench.report.withholding import printable_recipe

NAMES = table(name=["WT_12_a", "ko3 (b)", None, "WT__c"], y=list("pqpq"))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "WT,ko3 (b),,WT"),
        ({"position": 2}, "12,,,"),
        ({"from_end": True}, "a,ko3 (b),,c"),
        ({"separator": " ", "position": 2}, ",(b),,"),
        ({"method": "pattern"}, "WT,ko,,WT"),
        ({"method": "pattern", "pattern": "*(#)*"}, "12,3,,"),
        ({"method": "pattern", "pattern": "(*)_?"}, "WT_12,,,WT_"),
        ({"method": "pattern", "pattern": r"*\((*)\)"}, ",b,,"),
    ],
)
def test_part_of_a_name_is_taken(settings, expected):
    edited = TakePart("name", name="new", **settings).apply(NAMES)
    assert cells(edited, "new") == expected.split(",")


def test_names_without_the_part_are_counted_and_a_pattern_needs_its_brackets():
    assert "missing in 2 rows" in TakePart("name", position=2).apply(NAMES).notes[0]
    with pytest.raises(UserError, match="one pair of round brackets"):
        TakePart("name", "pattern", pattern="*_#").apply(NAMES)


def test_a_pattern_of_many_stars_ends():
    step = TakePart("name", "pattern", pattern="*a" * 45 + "(b)", name="new")
    assert cells(step.apply(table(name=["a" * 999], y=["p"])), "new") == [""]


def test_a_value_means_missing_in_one_column_only():
    days = dates("day", "1900-01-01", "2021-01-01")
    source = table(a=[999, 1], b=[999, 2], c=["x", "n.d."], day=days)
    steps = MarkMissing("a", "999.0"), MarkMissing("c", "n.d."), MarkMissing("day", "1900-01-01")
    edited = Recipe(steps).edit(source)
    assert [cells(edited, name)[0] for name in roles(edited)] == ["", "999", "x", ""]
    assert edited.column("c").labels == ("x",)


def test_labels_are_ordered_and_no_cell_changes():
    source = table(dose=["mid", "high", None, "low", "odd"], code=[1, 2, 3, 1, 2])
    steps = OrderLabels("dose", ("low", "mid", "high")), OrderLabels("code", ("3", "1", "2"))
    edited = Recipe(steps).edit(source)
    assert [c.labels for c in edited.columns] == [("low", "mid", "high", "odd"), ("3", "1", "2")]
    assert all(cells(edited, name) == cells(source, name) for name in roles(source))


def test_a_correction_finds_its_row_wherever_that_stands():
    drop = FilterByValue("copper", comparison="=", value="10")
    step = correction_at(drop.apply(CORES), "zinc", 1).changed(value="41")  # S_3, which has 40
    for source in (CORES, drop.apply(CORES), CORES.take(np.arange(40)[::-1])):
        rows = zip(*(cells(t, "zinc") for t in (source, step.apply(source))), strict=True)
        assert [row for row in rows if row[0] != row[1]] == [("40", "41")]


@pytest.mark.parametrize(
    "other",
    [
        table(id=["b", "c"], x=[5, 6], y=["q", "q"]),
        table(id=["a", "b"], x=[7, 5], y=["p", "q"]),
        table(id=["a", "a"], x=[5, 5], y=["p", "p"]),
        table(x=[5, 5], y=["p", "q"]),
    ],
)
def test_a_correction_leaves_alone_a_table_in_which_its_cell_is_not_the_same(other):
    step = correction_at(table(id=["a", "b"], x=[5, 5], y=["p", "q"]), "x", 0).changed(value="9")
    edited = step.apply(other)
    assert edited.columns == other.columns and "was not made" in edited.notes[0]


def test_one_of_two_equal_rows_is_corrected_and_a_typo_leaves_no_label():
    twins = table(x=[1, 1], y=["p", "p"])
    assert cells(correction_at(twins, "x", 1).changed(value="").apply(twins), "x") == ["1", ""]
    source = table(x=["1O", "7"], y=["p", "q"])
    steps = correction_at(source, "x", 0).changed(value="10"), MakeNumeric(("x",))
    assert steps[0].apply(source).column("x").labels == ("7", "10")
    assert cells(Recipe(steps).edit(source), "x") == ["10", "7"]


def test_a_repair_goes_before_the_columns_that_are_made_from_it():
    ratio, repair = ComputeColumn("zinc / copper"), MarkMissing("zinc", "999")
    role, bins = SetRole(("state",), "class"), BinColumn("zinc", (5.0,))
    assert with_step(Recipe((role, ratio, role)), repair).steps == (role, repair, ratio, role)
    assert with_step(Recipe((ratio, bins)), repair).steps == (ratio, bins, repair)


def examined_roles(*steps, source=CORES):
    return roles(examine(Recipe(steps).edit(source)).table)


def test_a_new_column_is_not_the_class_and_one_made_from_the_class_is_left_out():
    found = examined_roles(ComputeColumn('(state = "foul") + zinc', "new"))
    assert (found["state"], found["new"], found["zinc"]) == ("class", "left-out", "predictor")


def test_what_a_class_is_computed_from_is_left_out_unless_the_user_insists():
    steps = (
        ComputeColumn("log10(zinc)", "level"),
        RenameColumn("zinc", "Zn"),
        ComputeColumn("Zn / copper", "ratio"),
        SetRole(("level",), "class"),
        BinColumn("level", (2.0,)),
    )
    found = examined_roles(*steps)
    assert [found[name] for name in ("Zn", "ratio", "copper")] == ["left-out"] * 2 + ["predictor"]
    insisted = examine(Recipe((*steps, SetRole(("Zn",), "predictor"))).edit(CORES)).table
    assert roles(insisted)["Zn"] == "predictor"
    assert any(f.serious and f.columns == ("Zn",) for f in insisted.findings)


def test_another_part_of_the_name_that_holds_the_class_is_no_leak():
    source = table(name=["wt_m", "wt_f", "ko_m", "ko_f"] * 3, x=range(12))
    parts = TakePart("name", name="line"), TakePart("name", position=2, name="sex")
    found = examined_roles(*parts, SetRole(("line",), "class"), source=source)
    assert found["name"] != "predictor" == found["sex"]


def test_a_saved_model_asks_for_the_sources_and_makes_every_edit_but_the_correction(tmp_path):
    recipe = Recipe((*CELL_EDITS, RemoveColumns(("zinc", "copper"))))
    settings = StackSettings(members=(LEARNERS["nb"],), metas=(METAS["mean"],), folds=3)
    training = assign_roles(recipe.edit(CORES))
    result = run_stack(training, settings, Progress())
    MODEL.save(keep_stack(result, CORES, recipe, Progress()), tmp_path / "cores.ewmodel")
    model = MODEL.load(tmp_path / "cores.ewmodel")
    schema = model.schema
    assert [column.name for column in schema.needed] == ["core", "zinc", "copper"]
    assert [column.name for column in schema.predictors] == ["bank", "ratio"]
    np.testing.assert_array_equal(schema.encode(CORES, {}).values[:2], [[0, np.nan], [1, 400]])
    assert cells(training, "ratio")[:2] == ["", "1"]
    assert cells(prepared(CORES, CORES, recipe, training), "ratio")[:2] == ["", "400"]
    case = typed_case(schema, {"core": "S_new", "zinc": "5", "copper": "0"})
    predicted = predict_table(model, case, Progress())
    assert [column.name for column in predicted.table.columns[-2:]] == ["p(foul)", "p(clean)"]
    assert "'ratio' is missing in 1 row" in " ".join(predicted.notes)


def test_a_report_withholds_the_ids_that_these_steps_name():
    steps = (
        correction_at(CORES, "core", 3).changed(value="S_99"),
        MarkMissing("core", "S_5"),
        ComputeColumn('core = "S_7"', "odd one"),
    )
    assert "S_" not in repr(printable_recipe(Recipe(steps), CORES, assign_roles(CORES)))
