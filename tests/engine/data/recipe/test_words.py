import zipfile

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from tests.small_tables import column, table, text
from workbench.engine.checks.examine import assign_roles, examine
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import RenameColumn
from workbench.engine.data.recipe.learned import SelectBest
from workbench.engine.data.recipe.words import WORD, Words
from workbench.engine.data.samples import fit_steps
from workbench.engine.evaluation.history import PastRun
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.predicting.predict import predict_table, typed_case
from workbench.engine.projects.files import MODEL, PROJECT
from workbench.engine.projects.project import Project
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack
from workbench.report.data_summary import data_parts
from workbench.report.methods import run_methods

FILLERS = [
    "the",
    "leaf",
    "was",
    "seen",
    "near",
    "a",
    "Köln",
    "path",
    "in",
    "2021",
    "with",
    "CD4",
    "and",
    "moss",
    "on",
    "it",
]
NOTES = [
    f"{' '.join(np.random.default_rng(row).choice(FILLERS, 6))}, "
    f"{('Green', 'wilted')[row % 2]}. Zebulon{row}"
    for row in range(60)
]


def notes(make=text):
    return table(note=make("note", NOTES), state=["well", "ill"] * 30)


def test_words_agree_with_scikit_learn():
    samples = pose_problem(assign_roles(notes()), [Words("note")]).samples
    steps, _ = fit_steps([Words("note")], samples.take(np.arange(8)))
    peer = CountVectorizer(binary=True, min_df=2, token_pattern=WORD.pattern).fit(NOTES[:8])
    assert steps.steps[0].words == tuple(peer.get_feature_names_out())
    np.testing.assert_array_equal(steps.of(samples.values), peer.transform(NOTES).toarray())


def test_the_commonest_words_are_kept_and_an_empty_cell_has_none():
    cells = ["aa bb cc", "cc bb bb bb", "CC aa", "cc aa dd", None]
    made = table(note=text("note", cells), y=list("ababa"))
    steps = [Words("note", 2)]
    fitted, rows = fit_steps(steps, pose_problem(assign_roles(made), steps).samples)
    assert fitted.steps[0].words == ("aa", "cc")
    assert rows.values.tolist() == [[1, 1], [0, 1], [1, 1], [1, 1], [0, 0]]


@pytest.mark.parametrize("make", [text, column])
@pytest.mark.parametrize("kind", ["stack", "prune"])
def test_a_model_reads_new_texts_and_holds_no_old_ones(kind, make, tmp_path):
    source, recipe = notes(make), Recipe((SelectBest(3), Words("n"), RenameColumn("note", "n")))
    edited, steps = assign_roles(recipe.edit(source)), recipe.learned_steps
    if kind == "stack":
        settings = preset_settings("recommended", edited).changed(steps=steps, folds=2)
        result = run_stack(edited, settings, Progress())
    else:
        result = run_prune(edited, PruneSettings(pool_size=5, repeats=1, steps=steps), Progress())
    project = Project(source, recipe, (), (PastRun("run", 0.0, source, recipe, result),))
    PROJECT.save(project, tmp_path / "a.ewproject")
    [run] = PROJECT.load(tmp_path / "a.ewproject").runs
    assert "from 1 predictor" in run_methods(run).parts[0].text
    assert "not used" not in repr(list(data_parts(source, edited, recipe)))
    if kind == "stack":
        kept = keep_stack(run.result, source, recipe, Progress())
    else:
        kept = keep_pruned(run.result, source, recipe)
    MODEL.save(kept, tmp_path / "a.ewmodel")
    assert b"zebulon" not in zipfile.ZipFile(tmp_path / "a.ewmodel").read("contents.json").lower()
    model = MODEL.load(tmp_path / "a.ewmodel")
    for typed, state in (("All WILTED today!", "ill"), ("quite green", "well")):
        predicted = predict_table(model, typed_case(model.schema, {"note": typed}), Progress())
        assert predicted.labels[predicted.classes[0]] == state


def test_a_text_column_is_offered_its_words_and_is_unused_without_them():
    examined = examine(notes())
    [advice] = [one for one in examined.advice if one.kind == "text"]
    assert not advice.serious and next(iter(advice.fixes.values())) == Words("note")
    with pytest.raises(UserError, match="Words of a text"):
        pose_problem(examined.table)
