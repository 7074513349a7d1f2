import json

from workbench.cli import run


def test_columns_target_and_notes(tmp_path, capsys):
    path = tmp_path / "plots.csv"
    path.write_text(
        "id;n;kind\n" + "".join(f"P{n};{n % 3},5;{n % 2}\n" for n in range(30)) + "Q;;1"
    )
    assert run(["inspect", str(path), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["rows"], found["target"]) == (31, "kind")
    assert found["columns"][1] == {
        "name": "n",
        "kind": "numeric",
        "role": "predictor",
        "missing": 1,
    }
    assert "decimal mark" in found["notes"][1] and "Identifiers" in found["notes"][-1]
    assert run(["inspect", str(path), "--target", "n"]) == 0
    assert "The class is 'n'" in capsys.readouterr().out
    assert run(["inspect", str(path), "--target", "absent"]) == 2


def test_a_continuous_last_column_is_predicted_as_a_number(tmp_path, capsys):
    path = tmp_path / "plots.csv"
    path.write_text("a,yield\n" + "".join(f"{n % 4},{n * 1.37}\n" for n in range(40)))
    assert run(["inspect", str(path), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["target"], found["task"]) == ("yield", "regression")
    for options, task in (
        (["--task", "classification"], "classification"),
        (["--target", "a"], "classification"),
        (["--target", "a", "--task", "regression"], "regression"),
    ):
        assert run(["inspect", str(path), "--json", *options]) == 0
        assert json.loads(capsys.readouterr().out)["task"] == task
    assert run(["inspect", str(path), "--log-scale"]) == 0
    assert "0 or less in 1 row" in capsys.readouterr().out
    assert run(["inspect", str(path), "--log-scale", "--task", "classification"]) == 2
