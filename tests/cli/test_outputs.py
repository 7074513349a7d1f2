"""No output replaces what it should not, and none that fails takes the result with it."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.studies import write_set
from workbench import cli
from workbench.cli import one_file
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe, save_recipe
from workbench.engine.data.writing import write_table
from workbench.engine.projects.files import MODEL
from workbench.engine.study import sets

STACK = "stack a.csv --learners nb --folds 2"
PRUNE = "prune a.csv --pool-size 5 --repeats 1"
STUDY = "study stack a.csv other.csv --learners nb,c45 --folds 2 --output out"
ALL = "--save m.ewmodel --predictions rows.csv --report r.xlsx"

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_set(Path("a.csv"), 0)
    write_table(read_table(write_set(Path("other.csv"), 1)), "book.xlsx")
    save_recipe(Recipe(), "recipe.json")
    Path("paper.pdf").write_bytes(b"%PDF-1.4 the user's own")
    Path("page.html").write_text("<!doctype html><p>Made with Ensemble Workbench</p>")
    Path("link.csv").symlink_to("a.csv")
    Path("link.ewmodel").symlink_to("other.csv")
    Path("here").symlink_to(".")
    os.link("a.csv", "hard.csv")


@pytest.fixture
def fail_to_write(monkeypatch):
    """Call it with a pattern. The disk is then full for the files that match."""
    replace = Path.replace

    def arm(pattern):
        def failing(draft, path):
            if path.match(pattern):
                raise OSError(28, "No space left on device")
            return replace(draft, path)

        monkeypatch.setattr(Path, "replace", failing)

    return arm


def run(command):
    return cli.run(command.split())


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"{STACK} --save a.csv", "is an input"),
        (f"{STACK} --predictions link.csv", "is an input"),
        (f"{STACK} --predictions hard.csv", "is an input"),
        (f"{PRUNE} --predictions here/a.csv", "is an input"),
        (f"{STACK} --test-file other.csv --predictions other.csv", "is an input"),
        (f"{STACK} --recipe recipe.json --save recipe.json", "is an input"),
        ("convert link.csv hard.csv", "is an input"),
        ("study stack book.xlsx --output out --report here/book.xlsx", "is an input"),
        (f"{STACK} --save other.csv", "is a table of data"),
        (f"{PRUNE} --save link.ewmodel", "is a table of data"),
        (f"{STACK} --save recipe.json", "is another kind of file"),
        (f"{STACK} --predictions other.csv", "is a table of data"),
        ("predict m.ewmodel a.csv --output book.xlsx", "is a table of data"),
        (f"{STACK} --report book.xlsx", "is a table of data"),
        (f"{STACK} --report paper.pdf", "is another kind of file"),
        (f"{STUDY} --report page.html", "is another kind of file"),
        (f"{STACK} --save here", "is a folder"),
        (f"{STACK} --save a.csv/m.ewmodel", "cannot be written"),
        (f"{STACK} --report new.xlsx --predictions here/New.xlsx", "named twice"),
    ],
)
def test_a_loss_is_refused_before_any_work(capsys, monkeypatch, command, message):
    monkeypatch.delattr(one_file, "compute")
    before = contents()
    assert run(command) == 2
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out
    assert contents() == before


@pytest.mark.parametrize(
    "command",
    [
        f"{STACK} --save model --predictions rows.csv --report r.xlsx",
        f"{STACK} --threshold 0.4 --predictions rows.xlsx --report r.html",
        f"{STACK} --threshold 0.4 --predictions rows.csv",
        pytest.param(f"{PRUNE} --predictions rows.arff --report r.pdf", marks=pytest.mark.slow),
        f"{STUDY} --report out/r.xlsx",
        *(f"predict m.ewmodel a.csv --output p.{form}" for form in ("csv", "xlsx", "arff")),
        "convert a.csv b.xlsx",
        "convert held.csv held.arff",
    ],
)
def test_an_earlier_output_of_the_same_kind_is_replaced(command):
    assert run(f"{STACK} --save m.ewmodel --predictions held.csv") == 0
    assert [run(command), run(command)] == [0, 0]


def test_outputs_are_told_apart_by_content_and_an_empty_file_is_no_loss(capsys):
    Path("m.csv").touch()
    assert run(f"{STACK} --save m.csv --report r.xlsx --predictions rows.xlsx") == 0
    for command, message in {
        "convert a.csv m.csv": "is a saved model",
        "convert a.csv r.xlsx": "is a report",
        f"{STACK} --report rows.xlsx": "is a table of predictions",
    }.items():
        assert run(command) == 2
        assert message in capsys.readouterr().err


@pytest.mark.parametrize("failing", ALL.split()[1::2])
def test_a_failed_output_leaves_the_result_and_the_others(capsys, fail_to_write, failing):
    fail_to_write(failing)
    failure = f"'{failing}' cannot be written: No space left on device."
    assert run(f"{STACK} {ALL} --json") == 2
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert failure in result["notes"] and printed.err.strip() == failure
    assert [name for name in ALL.split()[1::2] if not Path(name).exists()] == [failing]
    assert run(f"{STACK} {ALL}") == 2
    assert capsys.readouterr().out.startswith(result["verdict"])


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [(MemoryError, 2, "'m.ewmodel' was not written"), (KeyboardInterrupt, 130, "Stopped")],
)
def test_the_result_outlives_any_end_of_saving(capsys, monkeypatch, error, code, message):
    def failing(*_):
        raise error

    monkeypatch.setattr(type(MODEL), "save", failing)
    assert run(f"{PRUNE} --save m.ewmodel --json") == code
    printed = capsys.readouterr()
    assert "mbpep" in json.loads(printed.out)["methods"] and message in printed.err


def test_predict_prints_its_scores_though_its_file_fails(capsys, fail_to_write):
    assert run(f"{STACK} --save m.ewmodel") == 0
    capsys.readouterr()
    fail_to_write("p.csv")
    assert run("predict m.ewmodel other.csv --output p.csv --json") == 2
    assert json.loads(capsys.readouterr().out)["scores"]["accuracy"] > 0.5


@pytest.mark.parametrize(
    "failing", ["*.ewrun", "*.ewpiece", "stack-gain.csv", ".stack-tables.txt", "r.xlsx"]
)
def test_a_failed_write_does_not_end_a_study(capsys, fail_to_write, failing):
    fail_to_write(failing)
    assert run(f"{STUDY} --report r.xlsx --json") == 2
    printed = capsys.readouterr()
    study = json.loads(printed.out)
    assert [one["stack"]["accuracy"] > 0.5 for one in study["datasets"]] == [True, True]
    assert study["notes"] == printed.err.splitlines() and "No space left" in printed.err
    for path in map(Path, ("out/stack-gain.csv", "out/stack-verdicts.csv", "r.xlsx")):
        assert path.exists() != path.match(failing)


def test_a_study_knows_its_tables_without_its_pieces_and_in_an_earlier_releases_folder():
    assert run(STUDY) == 0
    shutil.rmtree("out/pieces")
    assert run(STUDY) == 0
    Path("out/.stack-tables.txt").rename("out/pieces/stack-tables.txt")
    assert run(STUDY) == 0


def test_a_study_refuses_the_users_own_table_before_any_work(capsys, monkeypatch):
    monkeypatch.delattr(sets, "run_stack")
    Path("out").mkdir()
    Path("out/stack-gain.csv").write_text("mine")
    assert run(STUDY) == 2
    assert "is not from a study" in capsys.readouterr().err
    assert Path("out/stack-gain.csv").read_text() == "mine"
