from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from tests.samples import samples_of, table_of
from workbench.engine.catalogue import learners_named
from workbench.engine.data.writing import write_table
from workbench.engine.projects.files import PROJECT
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study.definition import StackOptions, Study, StudyFile
from workbench.engine.study.duels import learner_table
from workbench.engine.study.pieces import load_run
from workbench.engine.study.result import PastStudy
from workbench.engine.study.run import run_study
from workbench.engine.study.sizing import preset_for_study
from workbench.report.study_methods import study_methods
from workbench.report.views.study_gains import abbreviations
from workbench.report.views.study_learners import learners


def test_a_tree_wins_on_a_checkerboard_and_loses_on_a_slant(tmp_path):
    values = np.random.default_rng(0).normal(size=(300, 4))
    rules = {"board": values[:, 0] * values[:, 1], "slant": values.sum(axis=1)}
    for name, rule in rules.items():
        write_table(table_of(samples_of(values, 1 * (rule > 0))), tmp_path / f"{name}.arff")
    files = tuple(StudyFile(str(tmp_path / f"{name}.arff")) for name in rules)
    settings = StackSettings(members=learners_named("cart,logistic"), metas=(Blend(),), folds=5)
    study = Study(files, settings.changed(repeats=2), StackOptions(), base="logistic")
    result = run_study(study, tmp_path / "pieces", Progress())

    board, slant, totals = (list(map(str, row)) for row in learners(result).rows)
    assert (board[3][0], slant[3][0], totals[1], totals[3]) == ("W", "L", "base", "1 / 0 / 1")
    run = load_run(tmp_path / "pieces", result.rows[1]).result
    tree, line = (score.predictions.hits for score in run.members.scores)
    leads = [tree[fold].mean() - line[fold].mean() for fold in run.plan.entries]
    t = np.mean(leads) / np.sqrt((1 / 10 + 1 / 4) * np.var(leads, ddof=1))
    found = learner_table(result).lines[1].differences["cart"]
    assert found.p_value == pytest.approx(2 * stats.t.sf(abs(t), 9))

    apart = replace(result, rows=(replace(result.rows[0], comparable=False), result.rows[1]))
    assert learner_table(apart).tally("cart") == (0, 0, 1)


@pytest.mark.slow
def test_the_members_that_wide_tables_get_are_listed_and_described(tmp_path):
    shapes = {"narrow": (60, 3), "square": (70, 66), "wide": (30, 400)}
    for name, shape in shapes.items():
        values = np.random.default_rng(0).normal(size=shape)
        classes = 1 * (values[:, :3].sum(axis=1) > 0)
        write_table(table_of(samples_of(values, classes)), tmp_path / f"{name}.arff")
    files = tuple(StudyFile(str(tmp_path / f"{name}.arff")) for name in shapes)
    settings = preset_for_study("recommended").changed(folds=3)
    study = Study(files, settings, StackOptions(), sized=True, pinned=("folds",))
    result = run_study(study, tmp_path / "pieces", Progress())

    for line in learner_table(result).lines:
        run = load_run(tmp_path / "pieces", line.row).result
        assert set(line.scores) == {"stack", *(member.key for member in run.settings.members)}
    table = learners(result)
    assert str(table.rows[0][table.header.index("PLS")]) == "–" and "A dash" in table.caption
    assert "EN: Elastic net" in abbreviations(result).text
    assert "partial least squares" in str(study_methods(PastStudy("Study 1", 0.0, result)))


def test_a_study_of_a_released_format_says_why_it_has_no_such_table():
    project = PROJECT.load(Path(__file__).parents[1] / "storage/format-2/studies.ewproject")
    tables = [learners(past.result) for past in project.studies]
    assert tables and all(not t.rows and "earlier release" in t.caption for t in tables)
