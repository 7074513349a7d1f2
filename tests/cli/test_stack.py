import json
import os
import subprocess
import sys

import pandas as pd
import pytest

import workbench
from tests.samples import mixed_samples, table_of
from workbench import cli
from workbench.engine.data.writing import write_table


@pytest.fixture
def data(tmp_path):
    write_table(table_of(mixed_samples(90)), tmp_path / "data.csv")
    return str(tmp_path / "data.csv")


def stacked(capsys, *arguments):
    assert cli.run(["stack", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_paper_preset_gives_the_documented_keys(data, capsys):
    result = stacked(capsys, data, "--preset", "paper", "--folds", "3")
    assert set(result["base"]) == set(result["meta"]) == {"mlp", "smo", "nb", "ripper", "c45", "rf"}
    assert set(result["diversity"]) == {"df", "both_correct", "dis", "q", "rho", "kw", "k", "e"}
    best = max(member["accuracy"] for member in result["base"].values())
    assert result["gain"] == pytest.approx(result["stack"]["accuracy"] / best - 1)
    assert (result["protocol"], result["stack"]["meta"] in result["meta"]) == ("nested", True)


def test_the_default_is_the_recommended_stack(data, capsys):
    result = stacked(capsys, data)
    assert result["stack"]["meta"] == "blend"
    assert result["stack"]["accuracy"] > 0.85 > result["baseline"]["accuracy"]


@pytest.mark.slow
def test_a_pruned_stack_is_the_same_in_its_file_its_report_and_python(data, capsys, tmp_path):
    model, report = tmp_path / "small.ewmodel", tmp_path / "small.html"
    options = ["--learners=nb,c45,oner,knn", "--prune=2", f"--save={model}", f"--report={report}"]
    kept = stacked(capsys, data, *options)["kept"]
    assert len(kept) == 2
    for words in ("--prune=2", "Smaller stacks", "the best subset with at most 2 members"):
        assert words in report.read_text(encoding="utf-8")
    rows = pd.read_csv(data)
    columns, classes = rows.iloc[:, :-1], rows.iloc[:, -1]
    fitted = workbench.Stacker(learners="nb,c45,oner,knn", prune=2).fit(columns, classes)
    with pytest.warns(UserWarning, match="trained on"):
        saved = workbench.load_model(model).predict_proba(columns)
    assert fitted.predict_proba(columns) == pytest.approx(saved, abs=1e-4)


@pytest.mark.slow
def test_a_learner_can_come_twice_with_its_own_parameters(data, capsys):
    options = ["--learners", "cart,cart", "--set", "cart-2.depth=1", "--meta", "auto"]
    base = stacked(capsys, data, *options)["base"]
    assert base["cart-2"]["accuracy"] < 0.67 < base["cart"]["accuracy"]


def test_one_member_has_null_diversity(data, capsys):
    assert set(stacked(capsys, data, "--learners", "nb")["diversity"].values()) == {None}


def test_a_test_file_is_what_is_scored(data, tmp_path, capsys):
    write_table(table_of(mixed_samples(21, seed=1)), tmp_path / "test.csv")
    result = stacked(
        capsys, data, "--learners", "nb,c45", "--test-file", str(tmp_path / "test.csv")
    )
    assert sum(map(sum, result["confusion"])) == 21


def test_the_last_row_of_training_does_not_cut_the_test_file(data, tmp_path, capsys):
    write_table(table_of(mixed_samples(90, seed=1)), test := tmp_path / "test.csv")
    result = stacked(capsys, data, "--learners", "nb", "--last-row", "61", "--test-file", str(test))
    assert sum(map(sum, result["confusion"])) == 90


def test_people_get_the_verdict_and_tables(data, capsys):
    options = ["--learners", "nb,c45", "--target", "x4", "--group", "x3", "--protocol", "paper"]
    assert cli.run(["stack", data, *options]) == 0
    text = capsys.readouterr().out
    assert text.startswith("The stack is not clearly better than guessing at predicting 'x4'")
    assert all(word in text for word in ("optimistic", "Sensitivity", "Entropy"))
    assert "by group" not in text  # Its groups are too small to be sites.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--learners", "j48"], "no learner 'j48'"),
        (["--folds", "1"], "Folds must be a whole number from 2 to 100"),
        (["--set", "rf.trees=5"], "names none of the learners"),
        (["--set", "nb.trees=5"], "no parameter 'trees'"),
        (["--test", "split", "--folds", "4"], "--folds has no effect"),
        (["--target", "nothing"], "no column 'nothing'"),
        (["--test-file", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_gets_one_message(data, capsys, options, message):
    assert cli.run(["stack", data, *options]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert message in printed.err


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_help_loads_neither_qt_nor_numba(command):
    code = f"from workbench import cli; cli.run([{command!r}, '--help'])"
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", code], capture_output=True, text=True
    )
    assert "usage:" in run.stdout
    assert not [name for name in ("PySide6", "numba", "pandas") if name in run.stderr]


def test_a_label_that_the_terminal_cannot_show_is_spelled_out(tmp_path):
    (tmp_path / "a.csv").write_text("樫,kind\n1,oak\n2,elm\n", encoding="utf-8")
    command = [
        sys.executable,
        "-c",
        "from workbench.launch import main; main()",
        "inspect",
        tmp_path / "a.csv",
    ]
    run = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (run.stderr, rb"\u6a2b" in run.stdout) == (b"", True)
