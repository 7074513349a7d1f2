import json

import pytest

from tests.shared import SHARED, needs_shared
from tests.traps import trap
from workbench.cli import run as main
from workbench.engine.data.writing import write_table
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.progress import Progress

QUICK = {"stack": ["--learners=knn,rf,nb"], "prune": ["--pool-size=20", "--repeats=5"]}
NO_SIGNAL = {
    **dict.fromkeys(("replicates-no-id", "replicates-numbered", "rows-twice"), ("groups", [])),
    "replicates-in-names": ("groups", ["sample_id"]),
    "subject-on-first-row": ("groups", ["Patient"]),
    "eight-tanks": ("groups", ["tank"]),
    **dict.fromkeys(("dated-batches", "sorted-with-date"), ("order", ["measured"])),
    "sorted-with-run-number": ("order", ["run_order"]),
    "class-copied": ("giveaway", ["treated"]),
    "class-in-gaps": ("giveaway", ["dose_after"]),
}
SIGNAL = {
    "useful-labels": 0.7,
    "sorted-dose": 0.8,
    "trace": 0.8,
    "class-spellings": 0.88,
    "clean": 0.88,
}


@pytest.fixture(params=["stack", "prune", "study stack", "study prune"])
def answer(request, capsys, tmp_path):
    words = request.param.split()

    def run(path, *options):
        own = [f"--output={tmp_path / 'study'}"] if words[1:] else []
        main([*words, str(path), *QUICK[words[-1]], *own, *options, "--json"])
        found = json.loads(capsys.readouterr().out)
        return found["datasets"][0] if words[1:] else found

    return run


def accuracy(found):
    return sum(row[place] for place, row in enumerate(found["confusion"])) / sum(
        map(sum, found["confusion"])
    )


def test_a_command_groups_replicates_unless_told_that_they_are_independent(answer, tmp_path):
    write_table(trap("replicates", 0, 120), tmp_path / "a.csv", Progress())
    grouped, flattered = answer(tmp_path / "a.csv"), answer(tmp_path / "a.csv", "--independent")
    assert accuracy(grouped) < 0.65 and accuracy(flattered) > 0.8
    for found, kind in ((grouped, "groups"), (flattered, "ungrouped")):
        assert found["target"] == "class"
        assert (found["findings"][0]["kind"], found["findings"][0]["serious"]) == (kind, True)


def test_the_finding_reaches_the_terminal_the_report_and_the_model(tmp_path, capsys):
    write_table(trap("names", 0, 120), tmp_path / "a.csv", Progress())
    outputs = [f"--save={tmp_path / 'a.ewmodel'}", f"--report={tmp_path / 'a.html'}"]
    main(["stack", str(tmp_path / "a.csv"), "--learners=nb", *outputs])
    [finding] = MODEL.load(tmp_path / "a.ewmodel").findings
    assert (
        f"{finding.text} If the rows are independent cases, pass --independent."
        in capsys.readouterr().out
    )
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.count("share their stems") == 2  # Beside the verdict, and in the methods.
    assert "P01" not in page


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", NO_SIGNAL)
def test_a_trap_is_named_and_is_no_better_than_guessing(answer, name):
    found = answer(SHARED / f"traps/{name}.csv")
    assert (found["findings"][0]["kind"], found["findings"][0]["columns"]) == NO_SIGNAL[name]
    assert found["findings"][0]["serious"]
    assert not found["over_guessing"]["interval"][0] > 0


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", SIGNAL)
def test_a_real_signal_is_kept(answer, name):
    assert accuracy(answer(SHARED / f"traps/{name}.csv")) > SIGNAL[name]


def test_a_study_gives_each_sets_verdict_and_findings(tmp_path, capsys):
    write_table(trap("date", 0, 120), tmp_path / "a.csv", Progress())
    outputs = [f"--output={tmp_path / 'out'}", f"--report={tmp_path / 'a.html'}"]
    main(["study", "stack", str(tmp_path / "a.csv"), "--learners=nb,c45", *outputs])
    printed = capsys.readouterr().out
    assert printed.startswith("On 'a', the model is not clearly better than guessing.")
    for output in (printed, (tmp_path / "a.html").read_text(encoding="utf-8")):
        assert "the classes come in blocks" in output and "at predicting" in output


def test_predict_leads_with_the_rare_rows_that_are_found(tmp_path, capsys):
    rows, model = tmp_path / "a.csv", tmp_path / "a.ewmodel"
    rows.write_text(
        "x,fate\n" + "".join(f"{n % 2},{'lived' if n // 2 % 10 else 'died'}\n" for n in range(100))
    )
    main(["stack", str(rows), "--learners=nb", f"--save={model}"])
    capsys.readouterr()
    main(["predict", str(model), str(rows), f"--output={tmp_path / 'b.csv'}"])
    printed = capsys.readouterr().out
    assert printed.startswith("Predicted 'fate' for 100 rows. It finds 0 of the 10 rows of class")
    assert "against 90.0% for guessing" in printed
