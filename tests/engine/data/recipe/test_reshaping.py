import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.genes import expression, save_workbook, turned
from tests.models import STACK
from tests.small_tables import cells, roles, table
from tests.tables import contents
from workbench.cli import run
from workbench.engine.catalogue import learners_named
from workbench.engine.checks.examine import assign_roles, examine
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
from workbench.engine.data.recipe.cells import correction_at
from workbench.engine.data.recipe.columns import RemoveColumns, SetRole
from workbench.engine.data.recipe.file import recipe_from_json, recipe_to_json
from workbench.engine.data.recipe.join import Join, suggested_join
from workbench.engine.data.recipe.new_columns import TakePart
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.placing import changed_columns, with_step
from workbench.engine.data.recipe.turn import Turn
from workbench.engine.data.table import EXACT, Column, Kind, Table
from workbench.engine.evaluation.supplied import prepared
from workbench.engine.explaining.cases import explain_case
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


@pytest.mark.parametrize(
    ("order", "shared"), [((0, 1, 2, 3), True), ((3, 1), True), ((0, 1, 3), False), ((2,), False)]
)
def test_turning_copies_the_cells_only_if_the_samples_are_not_evenly_spaced(order, shared):
    block = np.arange(12.0).reshape(4, 3)
    samples = [Column(f"S{row}", Kind.NUMERIC, block[row]) for row in order]
    names = Column("gene", Kind.NOMINAL, np.arange(3.0), ("a", "b", "c"))
    _, *genes = Turn("gene").apply(Table("genes", (names, *samples))).columns
    assert [gene.values.tolist() for gene in genes] == block[list(order)].T.tolist()
    assert np.shares_memory(genes[0].values, block) == shared
    made = Column("b", Kind.NUMERIC, genes[1].values, notation=EXACT)
    assert vars(replace(genes[1])) == vars(made)


def test_reading_a_joined_file_does_not_turn_the_table(workbook, monkeypatch):
    monkeypatch.setattr(Turn, "apply", lambda *_: pytest.fail("The table was turned."))
    assert BY_SHEET.holding_tables(read_table(workbook)).other_tables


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


def test_the_files_are_taken_for_classes_only_if_the_table_has_none():
    assert suggested_role(table(x=[0.1, 0.2, 0.3, 0.4, 0.5, 0.6])) == "class"
    assert suggested_role(table(fate=list("abaaba"))) == "left-out"


def test_a_file_s_name_is_no_predictor_once_another_class_is_chosen(write):
    write("fen.csv", "pH,soil\n6.5,peat\n")
    first = read_table(write("bog.csv", "pH,soil\n4.5,moss\n"))
    steps = Append((OtherTable("fen.csv"),), role="class"), SetRole(("soil",), "class")
    assert roles(Recipe(steps).edit(first))["file"] == "left-out"


def test_a_file_for_each_replicate_does_not_leak(write):
    random = np.random.default_rng(0)
    levels, fates = random.normal(size=40), random.choice(["ill", "well"], 40)
    names = [f"day{day}.csv" for day in range(5)]
    for day, name in enumerate(names):
        ids, noise = [f"P{n:02}_r{day}" for n in range(40)], random.normal(0, 0.01, 40)
        path = write(name, pd.DataFrame({"sample": ids, "level": levels + noise, "fate": fates}))
    first = read_table(path)
    step = Append(tuple(map(OtherTable, names[:-1])), role=suggested_role(first))
    assert assign_roles(step.apply(first)).groups.max() + 1 == 40
    by_day = examine(step.changed(role="group").apply(first))
    [parted] = [advice for advice in by_day.advice if advice.kind == "parted"]
    assert parted.serious
    [fix] = parted.fixes.values()
    assert assign_roles(fix.apply(step.changed(role="group").apply(first))).groups.max() + 1 == 40


def test_appending_says_what_it_replaced_and_keeps_lettered_ids(write):
    first = read_table(write("a.csv", "id,Zn,Cu\n1,1.5,2.5\n2,2.5,3.5\n"))
    write("b.csv", "id,Zn,Cu\n3,trace,-999\n3b,<0.05,1.5\n4,>100,2\n")
    whole = Append((OtherTable("b.csv"),)).apply(first)
    assert cells(whole, "id") == ["1", "2", "3", "3b", "4"]
    assert contents(whole)["Zn"] == [1.5, 2.5, 0, 0.025, 100]
    for words in ("'trace' as 0", "'<0.05' as 0.025", "'>100' as 100", "'-999' as missing"):
        assert words in " ".join(whole.notes)
    assert whole.substitutions


def test_appending_says_each_thing_once_and_the_unexpected_first(write):
    first = read_table(write("a.csv", "Zn (mg);y\n1;p\n2;q\n"))
    for name, unit in (("b", "g"), ("c", "mg"), ("d", "g")):
        write(f"{name}.csv", f"Zn ({unit});y\n3;p\n4;q\n")
    whole = Append(tuple(OtherTable(f"{name}.csv") for name in "bcd")).apply(first)
    assert whole.notes[len(first.notes) : -1] == (
        "In 'b' and 'd': 'Zn (mg)' was converted from g to mg, as in the first file.",
        "In each appended file: The columns are separated by semicolons.",
    )


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("|", "ok|redo", "||ok|redo"),
        ("|", "25/01/2024|03/02/2024", "||2024-01-25|2024-02-03"),
        ("|", "-999|2,5", "|||2.5"),
        ("<0,05|<0,05", "0,12|1,5", "0.025|0.025|0.12|1.5"),
        ("n.q.|trace", "0,12|1,5", "0|0|0.12|1.5"),
        ("n.d.|n.d.", "0,12|1,5", "||0.12|1.5"),
        ("-999|-999", "-999|1,5", "|||1.5"),
        ("<5|<5", "5 to 9|10 to 19", "<5|<5|5 to 9|10 to 19"),
        ("|", "|", "|||"),
    ],
)
def test_later_files_show_the_kind_that_the_first_leaves_open(write, first, second, expected):
    def month(name, texts):
        rows = (f"{name}{n};{text};{'pq'[n]}\n" for n, text in enumerate(texts.split("|")))
        return write(f"{name}.csv", "id;x;y\n" + "".join(rows))

    month("b", second)
    whole = Append((OtherTable("b.csv"),)).apply(read_table(month("a", first)))
    assert cells(whole, "x") == expected.split("|")


def test_a_second_workbook_never_gets_the_first_one_s_sheet(workbook, write, tmp_path):
    source, (genes, about) = read_table(workbook), expression(seed=2)
    about = about.assign(diagnosis="new")
    second = save_workbook(tmp_path / "second.xlsx", expression=genes, batch_2=about)
    recipe = Recipe((*BY_SHEET.steps, Append((OtherTable(second.name),)))).holding_tables(source)
    PROJECT.save(Project(source, recipe, (), ()), tmp_path / "p.ewproject")
    second.unlink()
    project = PROJECT.load(tmp_path / "p.ewproject")
    assert cells(project.recipe.edit(project.source), "diagnosis")[24:] == ["new"] * 24
    write("bare.csv", genes)
    with pytest.raises(UserError, match="lacks 1 column: 'diagnosis'"):
        Recipe((*BY_SHEET.steps, Append((OtherTable("bare.csv"),)))).edit(source)


def test_a_join_can_go_by_a_part_of_a_name_that_was_corrected(train, write, tmp_path):
    rows = [f"P{n}_r{r},{(n * 7 + r) % 11}.5,{'xy'[n % 2]}\n" for n in range(12) for r in (1, 2)]
    source = read_table(
        write("own.csv", "sample,mass,fate\n" + "".join(rows).replace("P3_r1", "PE_r1"))
    )
    write("ages.csv", "patient,age\n" + "".join(f"P{n},{30 + n}\n" for n in range(14)))
    join = Join(OtherTable("ages.csv"), "patient", "patient")
    recipe = Recipe((TakePart("sample", name="patient"), join)).holding_tables(source)
    mistyped = recipe.edit(source)
    assert "missing: 1 (row 7)." in mistyped.notes[-1]
    correction = correction_at(mistyped, "sample", 6, changed_columns(recipe))
    recipe = with_step(recipe, correction.changed(value="P3_r1"))
    assert contents(recipe.edit(source))["age"] == [30 + n // 2 for n in range(24)]
    assert cells(recipe.edit(source), "patient")[6] == "P3"

    model = train(source, recipe)[0]
    known = predict_table(model, typed(write("n.csv", "sample,mass\nP13_r1,3\n")), Progress())
    assert cells(known.table, "age") == ["43"]
    assert any("came from 'ages', as it was in training" in note for note in known.notes)
    with pytest.raises(MissingColumns, match="on a second sheet"):
        predict_table(model, typed(write("n.csv", "sample,mass\nP20_r1,3\n")), Progress())
    own, ages = {"sample": ["P13_r1"], "mass": [3]}, {"patient": ["P13"], "age": [77]}
    book = save_workbook(tmp_path / "n.xlsx", own=pd.DataFrame(own), ages=pd.DataFrame(ages))
    assert cells(predict_table(model, typed(book), Progress()).table, "age") == ["77"]


def test_plot_1_10_is_not_plot_1_1(write):
    source = read_table(write("own.csv", "plot,Zn\n1.1,5.5\n1.10,6.5\n1.2,7.5\n"))
    write("soils.csv", "plot,soil\n1.1,clay\n1.2,sand\n")
    join = suggested_join(source, OtherTable("soils.csv"))
    assert cells(join.apply(source), "soil") == ["clay", "", "sand"]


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


@pytest.mark.parametrize("plants", [6, 60])
def test_a_model_holds_no_names_of_which_it_uses_a_part(train, write, plants):
    fates = {"leaf": "won", "root": "lost"}
    rows = [f"Ann{n}-{part},{n % 5}.5,{fates[part]}\n" for n in range(plants) for part in fates]
    source = read_table(write("own.csv", "sample,mass,fate\n" + "".join(rows)))
    part = TakePart("sample", separator="-", position=2, name="tissue")
    roles = SetRole(("sample",), "identifier"), SetRole(("tissue",), "predictor")
    model, stored = train(source, Recipe((part, *roles)))
    assert "Ann" not in stored
    new = typed(write("n.csv", "sample,mass\nBo1-root,2\nBo1-Leaf,2\n"), model.schema.sources)
    predicted = predict_table(model, new, Progress())
    assert cells(predicted.table, "predicted") == ["lost", "won"]
    why = explain_case(model, predicted, 0, "row 1", Progress())
    assert ("part of sample", "Bo1-root", ("sample",), True) in why.contributors
