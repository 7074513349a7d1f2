from dataclasses import replace

import numpy as np
import pytest

from tests.engine.predicting.test_unlike_training import trained_on
from tests.small_tables import table
from tests.traps import trap
from workbench.engine.catalogue import LEARNERS
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import RenameColumn, SetRole
from workbench.engine.data.recipe.new_columns import TakePart
from workbench.engine.evaluation.uncertainty import wilson
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings


def samples(numbers, replicates, pattern="S{:02}_{}"):
    """Each sample has its own random class and measurements, which its replicates nearly share."""
    rows = [(number, turn) for number in numbers for turn in replicates]
    own = np.random.default_rng(0).normal(size=(100, 5))[[number for number, _ in rows]]
    cells = own[:, :4] + np.random.default_rng(replicates).normal(0, 0.02, (len(rows), 4))
    return table(
        {"sample": [pattern.format(*row) for row in rows]},
        **dict(zip("abcd", cells.T, strict=True)),
        y=np.where(own[:, 4] > 0, "ill", "well").tolist(),
    )


@pytest.mark.parametrize("pattern", ["S{:02}_{}", "run{1} S{0}", "P{0}"])
def test_replicates_of_training_samples_are_no_test(pattern, tmp_path):
    MODEL.save(trained_on(samples(range(60), [1, 2], pattern), "knn"), tmp_path / "a")
    trained = MODEL.load(tmp_path / "a")
    same, mixed, new = (
        predict_table(trained, samples(numbers, [3], pattern), Progress())
        for numbers in (range(60), range(40, 90), range(60, 90))
    )
    assert "same groups by 'sample', so this is not a test" in same.verdict
    assert "leave out 20 rows" in mixed.verdict and len(mixed.scored.classes) == 30
    assert "trained on" not in new.verdict and same.notes == new.notes == ()


@pytest.mark.parametrize("kind", ["names", "replicates", "first-row"])
def test_the_interval_counts_samples_and_not_their_replicates(kind):
    trained, new = trained_on(trap(kind, 0, 90)), trap(kind, 1, 120)
    if kind != "replicates":
        names = new.column({"names": "sample", "first-row": "Patient"}[kind])
        names = replace(names, labels=tuple(label.replace("P", "Q") for label in names.labels))
        new = replace(new, columns=tuple(names if c.name == names.name else c for c in new.columns))
    predicted = predict_table(trained, new, Progress())
    low, high = wilson(predicted.scored.hits.mean(), 40)
    assert f"{low:.1%} to {high:.1%}" in predicted.verdict


@pytest.mark.parametrize("rows", [1, 3, 60])
def test_a_file_of_one_class_or_one_row_is_scored(rows):
    trained, new = trained_on(trap("replicates", 0, 90)), trap("replicates", 1, 150)
    new = new.take(np.flatnonzero(new.column("class").values == 1)[:rows])
    assert f"Of the {rows} whose class" in predict_table(trained, new, Progress()).verdict


@pytest.mark.parametrize(
    ("step", "pattern"),
    [
        (TakePart("sample", separator="-", name="plant"), "P{:02}-leaf-r{}"),
        (RenameColumn("sample", "plant"), "P{0}"),
    ],
)
def test_a_group_that_the_recipe_makes_is_made_of_new_rows_too(step, pattern):
    source, recipe = (
        samples(range(60), [1, 2], pattern),
        Recipe((step, SetRole(("plant",), "group"))),
    )
    settings = StackSettings(members=(LEARNERS["knn"],), metas=(METAS["mean"],), folds=3)
    result = run_stack(assign_roles(recipe.edit(source)), settings, Progress())
    trained = keep_stack(result, source, recipe, Progress())
    mixed = predict_table(trained, samples(range(40, 90), [3, 4], pattern), Progress())
    assert "leave out 40 rows, as the model was trained on the same groups" in mixed.verdict
    low, high = wilson(mixed.scored.hits.mean(), 30)
    assert f"{low:.1%} to {high:.1%}" in mixed.verdict
