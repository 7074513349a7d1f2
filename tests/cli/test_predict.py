import csv
import json
import warnings

import arff
import numpy as np
import openpyxl
import pandas as pd
import pytest

import workbench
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
    header, *rows = csv.reader((folder / "out.csv").read_text("utf-8-sig").splitlines())
    assert header == ["tag", "'=site", "size", "predicted", *(f"p({k})" for k in sorted(ODD))]
    assert [(row[0], row[3]) for row in rows] == [("007", "'=1+1"), ("012", "樫")]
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


def predicted_rows(folder, text, output="out.csv"):
    (folder / "new.csv").write_text(text, "utf-8")
    assert cli.run(["predict", "m.ewmodel", "new.csv", "--output", output]) == 0
    if output.endswith(".xlsx"):
        return list(openpyxl.load_workbook(folder / output).active.values)
    if output.endswith(".arff"):
        return arff.loads((folder / output).read_text("utf-8"))["data"]
    return list(csv.reader((folder / output).read_text("utf-8-sig").splitlines()))


TYPED = """well,version,tag,seen,count,size,=site
1E2,1.10,007,03/04/2024,1,1.50,a
1E3,1.1,012,5 May 2024,-2,<0.05,b
2E2,1.20,NA,,3,3,NA
"""


def test_the_files_own_cells_come_out_as_typed(folder, model):
    typed = [line.split(",") for line in TYPED.splitlines()[1:]]
    assert [row[:7] for row in predicted_rows(folder, TYPED)[1:]] == typed
    first, second = predicted_rows(folder, TYPED, "out.xlsx")[1:3]
    assert first[:7] == ("1E2", "1.10", "007", "03/04/2024", 1, 1.5, "a")
    assert second[4:6] == (-2, "<0.05")
    assert openpyxl.load_workbook(folder / "out.xlsx").active["F2"].number_format == "0.00"
    first, second = predicted_rows(folder, TYPED, "out.arff")[:2]
    assert first[:7] == ["1E2", "1.10", "007", "03/04/2024", 1, "1.50", "a"]
    assert second[5] == "<0.05"


def test_the_cells_of_arff_come_out_as_typed(folder, model):
    header = "@attribute day date dd/MM/yyyy\n@attribute size real\n@attribute =site {a,b}\n@data\n"
    rows = predicted_rows(folder, f"{header}03/04/2024,1.50,a,{{0}}\n?,?,b\n")
    assert [row[:3] for row in rows[1:]] == [["03/04/2024", "1.50", "a"], ["", "", "b"]]


def test_every_row_is_kept_but_totals_are_not_predicted(folder, model, capsys):
    lines = ["tag,size,=site,kind", "q1,1.04,a,=1+1", ",,,", "# 2,3.04,b,", "q3,3.04,b,樫"]
    rows = predicted_rows(folder, "\n".join([*lines, "Total,7.12,,", "Made by the lab in May"]))
    assert [row[0] for row in rows[1:]] == ["q1", "", "# 2", "q3", "Total"]
    assert rows[2] == [*[""] * 4, "(empty row)", *[""] * 4]
    printed = capsys.readouterr().out
    assert "do not count as cases: lines 4, 6" in printed and "weights" not in printed
    assert rows[3][4:] == rows[5][4:] == ["(not a case)", *[""] * 4]
    assert "for 2 rows" in printed


def test_subtotals_change_nothing_for_the_cases(folder, model):
    cases = ["q1,1.04,a", "q2,3.04,b", "q3,2.04,b", "q4,3.05,a"] * 3
    lines = ["tag,size,=site", *cases, "Subtotal,27.51,all", ",,", *cases, "Subtotal,27.51,all"]
    (folder / "totals.csv").write_text("\n".join(lines))
    (folder / "plain.csv").write_text("\n".join([lines[0], *cases, *cases]))
    saved = workbench.load_model("m.ewmodel")
    with warnings.catch_warnings(action="error"):
        classes, shares = saved.predict("totals.csv"), saved.predict_proba("totals.csv")
    others = [12, 13, 26]
    assert classes[others].tolist() == [None] * 3 and np.isnan(shares[others]).all()
    assert np.array_equal(np.delete(shares, others, axis=0), saved.predict_proba("plain.csv"))
    unknown = pd.DataFrame({"size": [1.04, None], "=site": ["a", None]})
    assert None not in saved.predict(unknown).tolist()


@pytest.mark.parametrize("command", [["stack", "--learners", "logistic"], ["prune"]])
def test_a_test_file_is_read_as_predict_and_python_read_it(folder, command, capsys):
    rows = [
        f"{1 + row % 7}.{100 + row * 11} mg;{row % 5},5;{row % 2};{'ab'[row % 7 + row % 3 > 4]}"
        for row in range(70)
    ]
    (folder / "train.csv").write_text("\n".join(["mass;b;wet;kind", *rows]))
    (folder / "new.csv").write_text("mass;b;wet;kind\n1.400 mg;2;TRUE;a\n7 g;3;FALSE;b\n")
    outputs = ["--save", "m.ewmodel", "--predictions", "tested.csv"]
    assert cli.run([*command, "train.csv", "--test-file", "new.csv", *outputs]) == 0
    assert "'mass' was converted from g to mg" in " ".join(capsys.readouterr().out.split())
    tested = workbench.read_frame("tested.csv")
    assert (tested.mass.tolist(), tested.wet.tolist()) == ([1400, 7000], [1, 0])
    assert cli.run(["predict", "m.ewmodel", "new.csv", "--output", "out.csv"]) == 0
    by_command = workbench.read_frame("out.csv")[["p(a)", "p(b)"]].to_numpy()
    model = workbench.load_model("m.ewmodel")
    np.testing.assert_allclose(model.predict_proba(tested), by_command)
    for rows in ("new.csv", workbench.read_frame("new.csv", decimal="comma")):
        with warnings.catch_warnings(action="ignore"):
            np.testing.assert_allclose(model.predict_proba(rows), by_command)


def test_the_threshold_of_a_balanced_model_is_stated_and_is_the_one_in_use(folder, capsys):
    random, ill = np.random.default_rng(0), np.arange(200) % 10 == 0
    rows = [
        f"{x:.3f},{'ill' if y else 'well'}" for x, y in zip(random.normal(ill), ill, strict=True)
    ]
    (folder / "rare.csv").write_text("\n".join(["x,state", *rows]))
    cli.run(["stack", "rare.csv", "--learners=nb,logistic", "--balance", "--save=m.ewmodel"])
    capsys.readouterr()
    cli.run(["predict", "m.ewmodel", "rare.csv", "--output=out.csv"])
    assert "the threshold of 0.100" in capsys.readouterr().out
    rows = list(csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines()))
    assert all((row["predicted"] == "ill") == (float(row["p(ill)"]) > 0.1) for row in rows)
