"""Files that releases wrote. They are never written again: every later release must open them."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

from workbench.engine.data.reading import read_table
from workbench.engine.evaluation.standings import leaderboard
from workbench.engine.learners.learner import ALL_ROWS
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.projects.files import MODEL, PROJECT
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.run import restack
from workbench.engine.storage.registry import MIGRATIONS, TYPES

FOLDER = Path(__file__).with_name("format-1")
SECOND = FOLDER.with_name("format-2")
THIRD = FOLDER.with_name("format-3")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def check_predictions(trained, name, folder=FOLDER):
    expected = json.loads((folder / "expected.json").read_text())[name]
    predicted = predict_table(trained, read_table(folder / "new.csv"), Progress())
    if "outputs" in expected:  # Each value of a continuous target, with its interval.
        np.testing.assert_allclose(predicted.outputs, expected["outputs"], rtol=1e-5)
        return
    assert predicted.classes.tolist() == expected["classes"]
    np.testing.assert_allclose(predicted.probabilities, expected["probabilities"], atol=1e-4)


@pytest.mark.parametrize("name", ["stack", "model-trees", "mlr", "pruned"])
def test_a_model_predicts_what_it_did(name):
    check_predictions(MODEL.load(FOLDER / f"{name}.ewmodel"), name)


@pytest.mark.parametrize("name", ["stack", "pruned"])
def test_a_deep_forest_predicts_what_it_did(name):
    check_predictions(MODEL.load(SECOND / f"{name}.ewmodel"), name, SECOND)


def test_a_stack_of_oner_and_adaboost_with_costs_predicts_what_it_did():
    check_predictions(MODEL.load(THIRD / "costs.ewmodel"), "costs", THIRD)


@pytest.mark.parametrize("name", ["regressors", "pruned-regressors", "selected-columns"])
def test_a_model_of_a_continuous_target_predicts_what_it_did(name):
    check_predictions(MODEL.load(THIRD / f"{name}.ewmodel"), name, THIRD)


def test_a_project_of_a_continuous_target_opens_whole():
    project = PROJECT.load(THIRD / "regression.ewproject")
    expected = json.loads((THIRD / "expected.json").read_text())
    stacked, pruned = project.runs
    scores = [run.result.score_of(run.result.main.predictions) for run in project.runs]
    assert scores == pytest.approx(expected["rmse"])
    assert "90% prediction intervals held" in stacked.result.verdict
    kept = keep_pruned(pruned.result, pruned.source, pruned.recipe, (*range(8),))
    values = predict_table(kept, read_table(THIRD / "new.csv"), Progress()).predicted
    assert values == pytest.approx([row[0] for row in expected["pruned-regressors"]["outputs"]])
    [(_, (importances, [case]))] = project.explained
    assert importances[0][1].effects[0].responses.shape[1] == 1
    assert [*case.outputs, *case.bounds] == pytest.approx(expected["regressors"]["outputs"][0])
    assert [study.result.task for study in project.studies] == ["regression"] * 2


def test_an_earlier_model_knows_the_scale_of_the_columns_that_it_reads():
    schema = MODEL.load(FOLDER / "stack.ewmodel").schema
    ranges = {
        c.name: ends.tolist() for c, ends in zip(schema.predictors, schema.ranges.T, strict=True)
    }
    known = {c.name: c.values.tolist() for c in schema.sources if len(c.values)}
    assert known and known.items() <= ranges.items()


def test_the_project_opens_whole_and_its_runs_can_be_worked_on():
    project = PROJECT.load(FOLDER / "trees.ewproject")
    assert (project.source.rows, project.source.file, len(project.settings)) == (36, "trees.csv", 2)
    assert project.recipe.edit(project.source).column("soil").labels[-1] == "樫"
    stacked, pruned = project.runs
    assert stacked.result.accuracy == EXPECTED["accuracy"]
    assert len(leaderboard(stacked.result, Progress())) == 7
    assert [[p.size, p.error] for p in pruned.result.pool.front] == EXPECTED["front"]
    check_predictions(
        keep_pruned(pruned.result, pruned.source, pruned.recipe, (*range(6),)), "pruned"
    )
    settings = stacked.result.settings
    fewer = restack(stacked.result, settings.changed(members=settings.members[:2]), Progress())
    assert len(keep_stack(fewer, stacked.source, stacked.recipe, Progress()).model.members) == 2


@pytest.mark.parametrize("path", [FOLDER / "trees.ewproject", SECOND / "studies.ewproject"])
def test_a_pruning_run_gains_a_plan_that_gives_its_own_figures(path, tmp_path):
    PROJECT.save(PROJECT.load(path), tmp_path / "again.ewproject")
    result = PROJECT.load(tmp_path / "again.ewproject").runs[-1].result
    for standing in leaderboard(result, Progress()):
        if standing.kind == "method":
            stored = result.methods[standing.key].test_error
            assert standing.estimate.mean == pytest.approx(1 - stored.mean)
            assert np.isnan(standing.scores["auc"])  # No probabilities were kept.
    assert "guessing" not in " ".join(result.notes)
    assert f"wrong on {1 - result.score.mean:.1%}" in result.verdict


def test_a_run_of_the_first_format_still_uses_every_row():
    project = PROJECT.load(FOLDER / "trees.ewproject")
    assert project.runs[1].result.settings.most_rows == ALL_ROWS > PruneSettings().most_rows
    assert project.studies == project.draft.files == ()


def test_a_project_of_studies_opens_whole():
    project = PROJECT.load(SECOND / "studies.ewproject")
    stacked, pruned = (study.result.rows for study in project.studies)
    assert [row.figures.diversity["dis"] for row in stacked[::11]] == pytest.approx([0.1, 0.3])
    assert pruned[1].noise[3].errors["mbpep"] == pytest.approx(0.18)
    assert project.source is None and project.draft.pruning.noise
    (run,) = project.runs
    check_predictions(keep_pruned(run.result, run.source, run.recipe, (0, 1, 2)), "pruned", SECOND)


def test_every_released_type_is_still_registered_or_migrated():
    held = set()
    for path in FOLDER.parent.glob("format-*/*.ew*"):
        with zipfile.ZipFile(path) as file:
            held.update(re.findall(r'"type": "([^"]+)"', file.read("contents.json").decode()))
    assert len(held) > 100 and held <= {*TYPES, *MIGRATIONS}
