import json
import zipfile

import pandas as pd
import pytest

from tests.genes import expression, save_workbook, turned
from tests.models import STACK
from tests.small_tables import cells, roles, table
from tests.tables import contents
from workbench.cli import run
from workbench.engine.catalogue import learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.checks.orientation import samples_in_columns, suggested_turn
from workbench.engine.data.matching import MissingColumns
from workbench.engine.data.reading import (
    Reading,
    ReadOptions,
    read_new_rows,
    read_source,
    read_table,
)
from workbench.engine.data.recipe import Recipe, load_recipe, save_recipe
from workbench.engine.data.recipe.append import Append, suggested_role
from workbench.engine.data.recipe.columns import RemoveColumns
from workbench.engine.data.recipe.file import recipe_from_json, recipe_to_json
from workbench.engine.data.recipe.join import Join, suggested_join
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.turn import Turn
from workbench.engine.evaluation.supplied import prepared
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.projects.files import MODEL, PROJECT
from workbench.engine.projects.project import Project
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.run import run_stack

BY_SHEET = Recipe((Turn("probe"), Join(OtherTable("", {"sheet": "samples"}), "sample", "sample")))


def pasted(text):
    return read_source(text, Reading())


def held(**columns):
    return OtherTable("other.csv", table=table(columns))


def typed(path, columns=()):
    return read_new_rows(path, columns, ReadOptions(), Progress())


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def workbook(tmp_path):
    genes, about = expression()
    return save_workbook(tmp_path / "genes.xlsx", expression=genes, samples=about)


@pytest.fixture
def train(tmp_path):
    def saved_model(source, recipe):
        recipe = recipe.holding_tables(source)
        settings = STACK.changed(members=learners_named("nb"), folds=2)
        result = run_stack(assign_roles(recipe.edit(source)), settings, Progress())
        kept = keep_stack(result, source, recipe, Progress(), settings.members[0])
        MODEL.save(kept, tmp_path / "kept.ewmodel")
        with zipfile.ZipFile(tmp_path / "kept.ewmodel") as file:
            return MODEL.load(tmp_path / "kept.ewmodel"), file.read("contents.json").decode()

    return saved_model


def test_turning_and_joining_agree_with_pandas(workbook):
    genes, about = expression()
    expected = turned(genes).merge(about, how="left").to_dict("list")
    assert list(contents(BY_SHEET.edit(read_table(workbook))).items()) == list(expected.items())


@pytest.mark.parametrize("places", [(0, 1), (0, 7), (12, 13), (3, 9)])
@pytest.mark.parametrize("samples", [8, 250])
def test_rows_of_labels_become_columns_wherever_they_stand(places, samples):
    classes, sexes = ["ill", "well"] * (samples // 2), ["f", "f", *["m"] * (samples - 2)]
    rows = [[f"g{row}", *(f"{row}.5{at}" for at in range(samples))] for row in range(12)]
    rows.insert(places[0], ["class", *classes])
    rows.insert(places[1], ["sex", *sexes])
    header = ["name", *(f"S{at}" for at in range(samples))]
    source = pasted("\n".join(map(",".join, [header, *rows])))
    assert samples_in_columns(source)
    result = Turn("name").apply(source)
    assert list(roles(result)) == ["sample", *(f"g{row}" for row in range(12)), "sex", "class"]
    assert (cells(result, "class"), cells(result, "sex")) == (classes, sexes)
    assert cells(result, "g11")[1] == "11.51"


def test_a_column_of_descriptions_is_left_out_by_name_and_repeated_names_are_numbered():
    source = table(gene=["a", "a", None], about=["x", "y", "z"], p=[1, 2, 3], q=[4, None, 6])
    turn = suggested_turn(source)
    assert "without 'about'" in turn.describe()
    assert contents(turn.apply(source)) == {
        "sample": ["p", "q"],
        "a": [1, 4],
        "a_2": [2, None],
        "row_3": [3, 6],
    }


def test_turning_is_offered_only_for_samples_in_columns(write):
    genes, about = expression()
    assert samples_in_columns(read_table(write("a.csv", genes)))
    assert samples_in_columns(read_table(write("a.csv", genes.rename(columns={"probe": "x"}))))
    assert not samples_in_columns(read_table(write("b.csv", turned(genes))))
    assert not samples_in_columns(read_table(write("c.csv", turned(genes).merge(about))))


def test_a_join_keeps_every_row_once_and_counts_what_did_not_match():
    own = table(id=["Oak ", "007", "elm", None, "oak"], mass=[1.5, 2, 3, 4, 5])
    other = held(name=["oak", "7", "ash", None, "oak"], mass=[10, 20, 30, 40, 10])
    join = suggested_join(own, other)
    assert (join.column, join.other_column) == ("id", "name")
    joined = join.apply(own)
    assert contents(joined)["mass (other)"] == [10, 20, None, None, 10]
    assert "match: 3 of 5." in joined.notes[-1]
    assert "matched nothing: 2 of 5." in joined.notes[-1]


def test_a_join_is_refused_if_a_key_has_different_rows_or_nothing_matches():
    own = table(id=["a", "b"], x=[1, 2])
    with pytest.raises(UserError, match="'a' in several rows"):
        Join(held(id=["a", "a", "b"], y=[1, 2, 3]), "id", "id").apply(own)
    with pytest.raises(UserError, match="No value of 'id'"):
        Join(held(id=["c"], y=[1]), "id", "id").apply(own)


def test_a_class_stays_last_after_a_join():
    own = table(site=["a", "b"] * 2, fate=["lost", "lost", "won", "won"])
    joined = Join(held(site=["a", "b"], rain=[1, 2]), "site", "site").apply(own)
    assert list(roles(joined)) == ["site", "rain", "fate"]


def test_appended_files_are_read_in_the_units_and_labels_of_the_first(write):
    first = read_table(write("north.csv", "mass (g),kind\n1.5,oak\n2,elm\n"))
    write("south.csv", "Kind;mass (mg);note\nash;2500,5;x\n;;\nOak;1000;y\n")
    write("west.csv", "mass (g),kind\n7,yew\n8,ash\n")
    whole = Append((OtherTable("south.csv"), OtherTable("west.csv")), role="group").apply(first)
    assert contents(whole) == {
        "file": ["north", "north", "south", "south", "west", "west"],
        "mass (g)": [1.5, 2, 2.5005, 1, 7, 8],
        "kind": ["oak", "elm", "ash", "oak", "yew", "ash"],
    }
    assert roles(whole)["file"] == "group"
    assert any("left out: 'note'" in note for note in whole.notes)
    write("west.csv", "kind,x\nyew,1\n")
    with pytest.raises(UserError, match=r"'west' cannot be appended.*lacks 1 column"):
        Append((OtherTable("west.csv"),)).apply(first)


def test_appended_files_are_turned_as_the_first_was(write):
    first, second = expression("A")[0], expression("B", seed=1)[0]
    write("b.csv", second)
    recipe = Recipe((Turn("probe"), Append((OtherTable("b.csv"),))))
    whole = contents(recipe.edit(read_table(write("a.csv", first))))
    del whole["file"]
    assert whole == pd.concat(map(turned, (first, second))).to_dict("list")


@pytest.mark.parametrize(
    ("columns", "role"),
    [
        ({"x": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]}, "class"),
        ({"fate": list("aaabbb")}, "left-out"),
        ({"fate": list("abaaba")}, "group"),
        ({"patient": list("pqrpqr"), "fate": list("abaaba")}, "left-out"),
    ],
)
def test_what_the_files_stand_for_is_suggested(columns, role):
    assert suggested_role(table({"file": list("mmmnnn"), **columns}), "file") == role


def test_reshaping_comes_before_other_edits():
    assert Recipe((RemoveColumns(("a",)), Turn("b"))).steps == (Turn("b"), RemoveColumns(("a",)))


def test_a_recipe_finds_a_file_beside_itself_and_takes_no_absolute_path(tmp_path, write):
    (tmp_path / "data").mkdir()
    source = read_table(write("data/a.csv", "id,x\np,1.5\nq,2.5\n"))
    other = OtherTable.at(write("b.csv", "id,y\nq,3\np,4\n"), source, {})
    assert other.file == "../b.csv"
    save_recipe(Recipe((Join(OtherTable("b.csv"), "id", "id"),)), tmp_path / "recipe.json")
    assert contents(load_recipe(tmp_path / "recipe.json").edit(source))["y"] == [4, 3]
    absolute = Recipe((Join(OtherTable(str(tmp_path / "b.csv")), "id", "id"),))
    with pytest.raises(UserError, match="'other' is missing or wrong"):
        recipe_from_json(recipe_to_json(absolute))


def test_a_project_holds_the_other_table_and_no_path(workbook, tmp_path):
    source = read_table(workbook)
    recipe = BY_SHEET.holding_tables(source)
    PROJECT.save(Project(source, recipe, (), ()), tmp_path / "p.ewproject")
    workbook.unlink()
    project = PROJECT.load(tmp_path / "p.ewproject")
    assert project.source.origin is None
    assert contents(project.recipe.edit(project.source)) == contents(recipe.edit(source))


def test_a_model_takes_either_orientation_and_holds_no_ids(workbook, train, write, tmp_path):
    model, stored = train(read_table(workbook), BY_SHEET)
    assert not model.holds_rows
    assert "S07" not in stored
    genes, about = expression("N", 6, seed=2)
    book = save_workbook(tmp_path / "new.xlsx", expression=genes, samples=about)
    for path in (write("a.csv", genes), write("b.csv", turned(genes)), book):
        predicted = predict_table(model, typed(path, model.schema.sources), Progress())
        assert cells(predicted.table, "predicted") == ["well", "ill"] * 3
        assert cells(predicted.table, "sample")[:2] == ["N00", "N01"]
        assert bool(predicted.scored) == (path is book)


def test_a_model_looks_up_only_the_joined_columns_that_it_uses(train, write):
    rows = "".join(f"{'abcd'[n % 4]},{n * 7 % 11}.5,{'xxyy'[n % 4]}\n" for n in range(40))
    source = read_table(write("own.csv", f"site,mass,fate\n{rows}"))
    write("sites.csv", "site,rain,owner\na,1.5,Ann\nb,2.5,Ann\nc,8.5,Bo\nd,9.5,Bo\ne,9,Cy\n")
    join = Join(OtherTable("sites.csv"), "site", "site")
    model, stored = train(source, Recipe((join, RemoveColumns(("site", "owner")))))
    assert model.holds_rows
    assert "Ann" not in stored
    predicted = predict_table(model, typed(write("n.csv", "site,mass\ne,3\nz,3\n")), Progress())
    assert cells(predicted.table, "rain") == ["9", ""]
    assert any("1 row found no match" in note for note in predicted.notes)
    own_rain = predict_table(model, typed(write("n.csv", "rain,mass\n2,3\n9,3\n")), Progress())
    assert cells(own_rain.table, "predicted") == ["x", "y"]
    with pytest.raises(MissingColumns):
        predict_table(model, typed(write("n.csv", "site,mass\nz,3\n")), Progress())
    assert not train(source, Recipe((join, RemoveColumns(("rain", "owner")))))[0].holds_rows


def test_a_model_holds_nothing_of_appended_files(train, write):
    write("ill.csv", turned(expression("B", seed=1)[0]))
    source = read_table(write("well.csv", turned(expression("A")[0])))
    model, stored = train(source, Recipe((Append((OtherTable("ill.csv"),), role="class"),)))
    assert model.schema.target.labels == ("well", "ill")
    assert "B07" not in stored
    assert not model.holds_rows


def test_a_test_file_is_reshaped_with_its_own_sheet(workbook, tmp_path):
    source = read_table(workbook)
    recipe = BY_SHEET.holding_tables(source)
    genes, about = expression("S", 6, seed=2)
    about = about.assign(diagnosis="ill")
    book = save_workbook(tmp_path / "test.xlsx", expression=genes, samples=about)
    test = prepared(typed(book), source, recipe, assign_roles(recipe.edit(source)))
    assert contents(test) == turned(genes).merge(about).to_dict("list")


@pytest.mark.slow
def test_the_command_line_reshapes_and_reports(workbook, tmp_path, write, capsys):
    genes, about = expression()
    source, other = write("genes.csv", genes), write("about.csv", about)
    join = Join(OtherTable("about.csv"), "sample", "sample")
    save_recipe(Recipe((Turn("probe"), join)), tmp_path / "recipe.json")
    given = [str(source), f"--recipe={tmp_path / 'recipe.json'}"]
    report = tmp_path / "report.html"
    assert not run(["stack", *given, "--learners=nb", f"--report={report}", "--json"])
    assert json.loads(capsys.readouterr().out)["target"] == "diagnosis"
    text = report.read_text(encoding="utf-8")
    for words in (
        "--recipe=recipe.json",
        "about.csv",
        "Rows with a match: 24 of 24",
        "urn the table",
    ):
        assert words in text
    assert run(["convert", given[0], str(other), given[1]]) == 2
    assert other.read_text(encoding="utf-8") == about.to_csv(index=False)
