"""Files that release 0.1.0 wrote. They are never written again: every release must open them."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

from workbench.engine.data.reading import read_table
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.progress import Progress
from workbench.engine.stacking.run import restack
from workbench.engine.stacking.standings import leaderboard
from workbench.engine.storage.files import MODEL, PROJECT
from workbench.engine.storage.names import TYPES

FOLDER = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def check_predictions(trained, name):
    predicted = predict_table(trained, read_table(FOLDER / "new.csv"), Progress())
    assert predicted.classes.tolist() == EXPECTED[name]["classes"]
    np.testing.assert_allclose(predicted.probabilities, EXPECTED[name]["probabilities"], atol=1e-4)


@pytest.mark.parametrize("name", ["stack", "model-trees", "mlr", "pruned"])
def test_a_model_predicts_what_it_did(name):
    check_predictions(MODEL.load(FOLDER / f"{name}.ewmodel"), name)


def test_the_project_opens_whole_and_its_runs_can_be_worked_on():
    project = PROJECT.load(FOLDER / "trees.ewproject")
    assert (project.source.rows, project.source.file, len(project.settings)) == (36, "trees.csv", 3)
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


def test_the_files_hold_every_type():
    held = set()
    for path in FOLDER.glob("*.ew*"):
        with zipfile.ZipFile(path) as file:
            held.update(re.findall(r'"type": "([^"]+)"', file.read("contents.json").decode()))
    assert held == set(TYPES)
