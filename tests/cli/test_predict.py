import csv
import json

import arff
import openpyxl
import pytest

from workbench import cli

ODD = ["<b>x</b>", "=1+1", "50%_a", "樫"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    rows = [f"{row % 4 + row / 1000},{'ab'[row % 3 == 0]},{ODD[row % 4]}" for row in range(80)]
    (tmp_path / "train.csv").write_text("\n".join(["size,=site,kind", *rows]), encoding="utf-8")
    (tmp_path / "new.csv").write_text("tag,=site,size\n007,a,1.04\n012,b,3.04\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def model(folder):
    assert cli.run(["stack", "train.csv", "--learners", "c45,nb", "--save", "m.ewmodel"]) == 0


@pytest.mark.parametrize("command", [["stack"], ["prune", "--repeats", "1"]])
def test_a_saved_run_predicts_a_new_file(folder, command, capsys):
    assert cli.run([*command, "train.csv", "--save", "m.ewmodel"]) == 0
    assert ("holds rows of your table" in capsys.readouterr().out) == (command == ["stack"])
    assert cli.run(["predict", "m.ewmodel", "new.csv", "--output", "out.csv"]) == 0
    header, *rows = csv.reader((folder / "out.csv").read_text(encoding="utf-8").splitlines())
    assert header == ["tag", "=site", "size", "predicted", *(f"p({k})" for k in sorted(ODD))]
    assert [(row[0], row[3]) for row in rows] == [("007", "=1+1"), ("012", "樫")]
    assert sum(map(float, rows[0][4:])) == pytest.approx(1)


def test_text_stays_text_in_a_workbook_and_in_arff(folder, model):
    for name in ("out.xlsx", "out.arff"):
        assert cli.run(["predict", "m.ewmodel", "new.csv", "--output", name]) == 0
    header, first, _ = openpyxl.load_workbook(folder / "out.xlsx").active.rows
    assert [(cell.value, cell.data_type) for cell in (header[1], *first[:4])] == [
        ("=site", "s"),
        ("007", "s"),
        ("a", "s"),
        (1.04, "n"),
        ("=1+1", "s"),
    ]
    written = arff.loads((folder / "out.arff").read_text(encoding="utf-8"))
    assert [row[3] for row in written["data"]] == ["=1+1", "樫"]


def test_given_classes_are_scored(model, capsys):
    capsys.readouterr()
    assert cli.run(["predict", "m.ewmodel", "train.csv", "--output", "out.csv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["scores"]["accuracy"] == 1


def test_a_missing_column_says_how_to_map_it(folder, model, capsys):
    (folder / "other.csv").write_text("=site,length\na,1.04\nb,2\n")
    command = ["predict", "m.ewmodel", "other.csv", "--output", "out.csv"]
    assert cli.run(command) == 2
    assert "--map 'size' NAME" in capsys.readouterr().err
    assert cli.run([*command, "--map", "size", "length"]) == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("predict m.ewmodel new.csv --output new.csv", "would be overwritten"),
        ("predict m.ewmodel new.csv --output out.doc", "must end in"),
        ("predict train.csv new.csv --output out.csv", "not an Ensemble Workbench model"),
        ("stack train.csv --save nowhere/m.ewmodel", "cannot be written"),
    ],
)
def test_bad_paths_are_refused_before_any_work(model, capsys, command, message):
    assert cli.run(command.split()) == 2
    assert message in capsys.readouterr().err
