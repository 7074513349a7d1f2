import csv
import json
from pathlib import Path

import pytest

from tests.samples import mixed_samples, table_of
from tests.studies import write_numbers
from workbench import cli
from workbench.engine.data.writing import write_table
from workbench.engine.study import sets

STACK = "--learners nb,c45 --folds 3"
PRUNE = "--preset paper --pool-size 7 --repeats 2 --methods kappa"


@pytest.fixture(autouse=True)
def _data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    for seed, name in enumerate(["=1+1.csv", "b.arff"]):
        write_table(table_of(mixed_samples(60, seed, noise=1)), tmp_path / "data" / name)
    Path("data/empty.csv").touch()


def printed(capsys, command):
    assert cli.run(command.split()) == 0
    return capsys.readouterr().out


def as_json(capsys, command):
    return json.loads(printed(capsys, f"{command} --json"))


def rows_of(path):
    return list(csv.reader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        f"stack {{}} {STACK}",
        "stack {} --folds 2 --set boosting.depth=1 --seed 3",
        f"prune {{}} {PRUNE}",
    ],
)
def test_each_set_has_the_object_of_a_single_run(capsys, command):
    study = as_json(capsys, f"study {command.format('data')} --output out")
    assert [one["name"] for one in study["datasets"]] == ["=1+1", "b", "empty"]
    *run, failed = study["datasets"]
    assert "is empty" in failed["error"]
    for one in run:
        alone = as_json(capsys, command.format(one["file"]))
        assert alone | {"seconds": 0} == {key: one[key] for key in alone} | {"seconds": 0}


def test_a_stacking_study_writes_its_tables_and_resumes(capsys):
    first = as_json(capsys, f"study stack data {STACK} --output out")
    _, *lines, mean = rows_of("out/stack-gain.csv")
    gains = {one["name"]: one["gains"]["nested"] for one in first["datasets"][:2]}
    assert {line[0]: float(line[-1]) for line in lines} == {"'=1+1": gains["=1+1"], "b": gains["b"]}
    assert float(mean[-1]) == first["mean"]["gain"]
    text = printed(capsys, f"study stack data {STACK} --output out --jobs 1 --report out/r.html")
    assert text.startswith(first["verdict"]) and "Too few sets" in text and "earlier run: 2" in text
    assert first["verdict"][:30] in Path("out/r.html").read_text(encoding="utf-8")


def test_a_pruning_study_with_ablation_and_noise(capsys):
    options = "--ablation --noise-levels 0,0.3 --noise-repeats 2 --report out/r.xlsx"
    study = as_json(capsys, f"study prune data {PRUNE} --output out {options}")
    first = study["datasets"][0]
    assert "pareto+mcp+rrc" in first["methods"]
    ranked = {"mbpep", "bagging", "pareto", "random", "best", "kappa"}  # and not their twins
    assert set(study["ranking"]["mean_ranks"]) == ranked
    assert [level["variance"] for level in first["noise"]] == [0, 0.3]
    assert sum(study["wins"]["kappa"][key] for key in ("wins", "ties", "losses")) == 2
    written = {path.name for path in Path("out").iterdir()}
    assert written >= {"prune-errors.csv", "prune-ablation.csv", "prune-noise.csv", "r.xlsx"}


def test_only_a_studys_own_tables_are_replaced_or_removed(capsys):
    command = f"study stack data {STACK} --output out"
    printed(capsys, command)
    assert rows_of("out/stack-left-out.csv")[1][0] == "empty"
    Path("data/empty.csv").unlink()
    printed(capsys, command)
    assert not Path("out/stack-left-out.csv").exists()
    Path("out/stack-left-out.csv").write_text("mine")
    printed(capsys, command)
    Path("data/empty.csv").touch()
    assert cli.run(command.split()) == 2
    assert "would be overwritten" in capsys.readouterr().err
    assert rows_of("out/stack-left-out.csv") == [["mine"]]


@pytest.mark.parametrize("file", ["b", "b.arff", "./data/b.arff"])
def test_one_file_can_have_its_own_class(capsys, file):
    study = as_json(capsys, f"study stack data {STACK} --output out --target-of {file} x4")
    assert [one["target"] for one in study["datasets"][:2]] == ["class", "x4"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("stack data --output data", "holds the data"),
        ("stack data --output data/b.arff", "cannot be kept in"),
        ("stack data --output out --report data/b.arff", "would be overwritten"),
        ("stack data --output out --report r.doc", "must end in"),
        ("stack data --output out --target-of c x4", "not one of the study's files"),
        ("stack data --output out --test file", "cannot serve many tables"),
        ("stack data --output out --learners nb --set svm.cost=2", "names none of the learners"),
        ("stack data/empty.csv gone.csv --output out --learners nb", "No file could be run"),
        ("stack . --output out", "holds no table"),
        ("prune data --output out --methods best-ever", "There is no method"),
        ("stack data --output out --task-of b ranking", "There is no task"),
        ("stack data --output out --metric rmse", "no metric for classes"),
        ("prune data --output out --noise-levels loud", "noise level"),
    ],
)
def test_bad_input_gets_one_message(capsys, command, message):
    assert cli.run(["study", *command.split()]) == 2
    out, error = capsys.readouterr()
    assert message in error and not out


@pytest.fixture
def _numbers():
    """They outnumber the two tables of classes."""
    for seed in range(3):
        write_numbers(Path(f"data/n{seed}.csv"), seed)


@pytest.mark.slow
@pytest.mark.usefixtures("_numbers")
@pytest.mark.parametrize(
    "command", ["stack {} --learners ridge,cart --folds 3", "prune {} --pool-size 5 --repeats 2"]
)
def test_a_study_of_continuous_targets_has_the_objects_of_single_runs(capsys, command):
    command += " --jobs 1"
    study = as_json(capsys, f"study {command.format('data')} --output out --log-scale-of n2")
    *failed, _, _, logged = study["datasets"]
    assert study["task"] == logged["task"] == "regression" and "holds labels" in failed[0]["error"]
    alone = as_json(capsys, f"{command.format(logged['file'])} --log-scale")
    assert alone | {"seconds": 0} == {key: logged[key] for key in alone} | {"seconds": 0}
    assert "accuracy" not in json.dumps(study)


@pytest.mark.usefixtures("_numbers")
def test_continuous_tables_among_those_of_classes_change_no_figure(capsys):
    """Naive Bayes suits only classes, so it does not matter that they are the fewer."""
    mixed = as_json(capsys, f"study stack data {STACK} --output out")
    pure = as_json(capsys, f"study stack data/=1+1.csv data/b.arff {STACK} --output other")
    assert (mixed["mean"], mixed["learners"]) == (pure["mean"], pure["learners"])
    assert "'mass' is a continuous measurement" in mixed["datasets"][-1]["error"]


def test_codes_can_be_predicted_as_numbers(capsys):
    options = "--learners ridge --folds 3 --task-of b regression --output out"
    assert as_json(capsys, f"study stack data/b.arff {options}")["task"] == "regression"


@pytest.mark.parametrize("fault", ["read-only", "a file"])
def test_a_folder_of_pieces_that_takes_no_file_is_refused_before_any_work(
    capsys, monkeypatch, fault
):
    """As on Windows, nothing but a real attempt shows that the folder is read-only."""
    pieces, touch = Path("out/pieces"), Path.touch

    def guarded(path, *arguments, **options):
        if path.parent == pieces:
            raise PermissionError(13, "Permission denied")
        touch(path, *arguments, **options)

    pieces.parent.mkdir()
    pieces.touch() if fault == "a file" else pieces.mkdir()
    monkeypatch.setattr(Path, "touch", guarded)
    monkeypatch.delattr(sets, "run_stack")
    assert cli.run(f"study stack data {STACK} --output out".split()) == 2
    assert f"cannot be kept in '{pieces}'" in capsys.readouterr().err


def test_learners_are_tested_against_the_chosen_base_with_no_new_run(capsys):
    command = "study stack data --learners nb,cart,discriminant --folds 5 --repeats 2 --output out"
    usual = as_json(capsys, command)["learners"]
    study = as_json(capsys, f"{command} --base cart")
    table = study["learners"]
    assert (usual["base"], table["base"], study["reused"]) == ("stack", "cart", 2)
    for name, cells in table["datasets"].items():
        stack, turned = cells["stack"], usual["datasets"][name]["cart"]
        assert stack["lead"] == pytest.approx(stack["score"] - cells["cart"]["score"])
        assert (stack["lead"], stack["p"]) == (-turned["lead"], turned["p"])
    outcomes = [cells["nb"]["outcome"] for cells in table["datasets"].values()]
    counts = [outcomes.count(outcome) for outcome in ("win", "tie", "loss")]
    assert list(table["totals"]["nb"].values()) == counts
    header, *_, last = rows_of("out/stack-learners.csv")
    assert header[:2] == ["Data set", "CART"]
    assert last[header.index("NB")] == " / ".join(map(str, counts))
    assert "Wins / ties / losses" in printed(capsys, command)
    assert cli.run(f"{command} --base j48".split()) != 0
    assert "Use stack, nb, cart, discriminant" in capsys.readouterr().err
