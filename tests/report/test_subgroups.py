"""Scores by subgroups, and the other tables that a reviewer asks for."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import brier_score_loss, roc_auc_score

from tests.risks import cohort
from tests.small_tables import table
from workbench import cli
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.table import Role
from workbench.engine.data.writing import write_table
from workbench.engine.evaluation.subgroups import by_subgroup
from workbench.engine.runtime.progress import Progress
from workbench.report.rerun import command
from workbench.report.runs import report_on
from workbench.report.views.probabilities import calibration, decision_curve
from workbench.report.views.subgroups import subgroup_tables


def patients(seed=0, **more):
    ill, risk, row = cohort(200, seed=seed)
    return table(
        patient=[f"P{1000 * seed + n:04}" for n in row],
        marker=risk.round(4).tolist(),
        age=np.random.default_rng(seed + 9).uniform(20, 80, 200).round().tolist(),
        sex=[None if n % 67 == 0 else "fm"[n % 2] for n in row],
        site=[f"site {n % 4}" for n in row // 2],
        **more,
        state=["ill" if one else "well" for one in ill],
    )


def subgroups(run, column):
    found = by_subgroup(run.result, run.result.main.predictions, column, Progress()).subgroups
    return {one.name: one for one in found}


def test_a_test_files_subgroups_have_scikit_learns_scores(stacked):
    external = patients(1, ward=["east", "west"] * 100)
    run = stacked(patients(), test="file", test_table=external)
    own, [positive, _] = run.result.stack, run.result.two_classes
    east = run.result.plan.table_rows % 2 == 0
    sides = own.classes[east] == positive, own.probabilities[east, positive]
    found = subgroups(run, "ward")["east"]
    assert (found.rows, found.events) == (east.sum(), sides[0].sum())
    assert found.scores["auc"].mean == pytest.approx(roc_auc_score(*sides))
    assert found.scores["brier"].mean == pytest.approx(brier_score_loss(*sides))
    assert all(one.low < one.mean < one.high for one in found.scores.values())


def test_each_row_counts_once_and_numbers_come_in_bands(stacked, pruned):
    for run in (stacked(patients(), repeats=3), pruned(patients(), test="folds", folds=3)):
        bands, ages = subgroups(run, "age"), run.source.column("age").values
        cut = np.quantile(ages, 0.25, method="lower")
        assert len(bands) == 4 and sum(one.rows for one in bands.values()) == 200
        assert bands[f"up to {cut:.0f}"].rows == (ages <= cut).sum()


def test_a_subgroup_that_is_one_group_gets_the_interval_of_its_rows(stacked):
    by_site = Recipe((SetRole(("site",), Role.GROUP),))
    run = stacked(patients(), by_site, folds=4, repeats=3)
    site = subgroups(run, "site")["site 0"]
    accuracy = site.scores["accuracy"]
    wilson = binomtest(round(accuracy.mean * 50), 50).proportion_ci(method="wilson")
    assert site.one_group and site.rows == 50
    assert 0.97 < (accuracy.high - accuracy.low) / (wilson.high - wilson.low) < 1.4


def test_sentences_say_what_cannot_be_scored(stacked):
    ill = cohort(200)[0]
    ward = np.where((ill == 0) & (np.arange(200) < 40), "well ones", "mixed").tolist()
    run = stacked(patients(ward=ward), Recipe((SetRole(("ward",), Role.LEFT_OUT),)))
    sex, ward = subgroup_tables(run.result, ("sex", "ward"), Progress())
    assert "'(missing)' has fewer than 10 rows" in sex.caption
    assert "'well ones' has only one class" in ward.caption
    [row] = (row for row in ward.rows if str(row[0]) == "well ones")
    assert row[2].value == 0 and str(row[ward.header.index("AUC")]) == "–"


@pytest.mark.parametrize("role", [Role.IDENTIFIER, Role.LEFT_OUT, Role.GROUP])
def test_a_report_names_no_subject(stacked, role):
    run = stacked(patients(), Recipe((SetRole(("patient",), role),)))
    report = report_on([replace(run, subgroups=("patient",))], Progress())
    printed = " ".join(
        str(cell)
        for _, part in report.walk()
        for row in [*getattr(part, "rows", ()), [getattr(part, "caption", "")]]
        for cell in row
    )
    assert "Subgroup 1" in printed and "The other 180" in printed and "P0" not in printed


def test_balancing_leaves_a_stack_calibrated_and_warns_of_votes(stacked, pruned):
    stack, votes = (run(patients(), balance=True).result for run in (stacked, pruned))
    assert abs(calibration(stack).rows[0][3].value) < 0.25
    vote = stack.entrant(("vote", "vote"))
    for view in (calibration, decision_curve):
        assert "not risks" not in view(stack).caption
        assert "not risks" in view(votes).caption and "not risks" in view(stack, vote).caption


def test_the_rerun_command_gives_the_subgroups(stacked, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_table(patients(), "patients.csv")
    run = replace(stacked(read_table("patients.csv")), subgroups=("sex", "age"))
    assert cli.run([*command(run)[1:], "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert list(printed["subgroups"]) == ["sex", "age"]
    women = printed["subgroups"]["sex"][0]
    assert women["auc"]["value"] == subgroups(run, "sex")[women["name"]].scores["auc"].mean
    assert printed["intervals"]["accuracy"]["interval"] == printed["stack"]["interval"]
    for name, words in (("gender", "has no column 'gender'"), ("state", "is the target")):
        assert cli.run(["prune", "patients.csv", "--subgroups", name]) != 0
        assert words in capsys.readouterr().err
