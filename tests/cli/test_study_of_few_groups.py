"""Scores far below chance must not decide a study."""

import json
from pathlib import Path

import pytest

from tests.studies import write_set
from tests.traps import trap
from workbench import cli
from workbench.engine.data.writing import write_table

OPTIONS = {
    "stack": "--learners nb,c45",
    "prune": "--pool-size 7 --repeats 3 --ablation --noise-levels 0.1 --noise-repeats 1",
}
SUMMARY = {"stack": ("mean", "protocols", "correlations"), "prune": ("wins", "ranking")}

pytestmark = [pytest.mark.usefixtures("qapp"), pytest.mark.parametrize("kind", OPTIONS)]


@pytest.fixture
def study(tmp_path, monkeypatch, capsys, kind):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate("ab"):
        write_set(Path(f"{name}.csv"), seed)
    for name in ("tanks", "batches"):
        write_table(trap(name, 2, rows=120), f"{name}.csv")

    def run(words):
        assert cli.run(f"study {kind} {words} {OPTIONS[kind]} --output out --json".split()) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_they_are_shown_and_named_but_not_compared(study, kind):
    plain, mixed = study("a.csv b.csv"), study("a.csv b.csv tanks.csv batches.csv")
    assert [one["comparable"] for one in mixed["datasets"]] == [True, True, False, False]
    assert [mixed[key] for key in SUMMARY[kind]] == [plain[key] for key in SUMMARY[kind]]
    assert mixed["verdict"].startswith(plain["verdict"][:80]) and "leave out" in mixed["verdict"]
    table = Path("out/stack-gain.csv" if kind == "stack" else "out/prune-errors.csv")
    assert all(name in table.read_text("utf-8") for name in ("tanks", "Mean of 2"))


@pytest.mark.slow
def test_a_study_of_only_such_sets_claims_nothing(study):
    verdict = study("tanks.csv batches.csv --report r.html")["verdict"]
    assert verdict.startswith("On 'tanks'") and "sign test" not in verdict


def test_independent_rows_are_always_compared(study):
    assert study("tanks.csv --independent")["datasets"][0]["comparable"]
