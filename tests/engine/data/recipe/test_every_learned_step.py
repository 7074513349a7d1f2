"""What every learned step must do. A new step is tested here without being named."""

from dataclasses import astuple, replace

import numpy as np
import pytest

from tests.small_tables import table, text
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.catalogue import LEARNED_STEPS
from workbench.engine.data.recipe.words import WordMarks
from workbench.engine.data.roles import choose_role
from workbench.engine.data.samples import fit_steps
from workbench.engine.data.size import size_of
from workbench.engine.data.table import Role
from workbench.engine.evaluation.holdout import Holdout
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings
from workbench.report.citations import WORKS

pytestmark = pytest.mark.parametrize("kind", LEARNED_STEPS, ids=lambda kind: kind.key)

ROWS, TRAINING, TEST = 80, np.arange(60), np.arange(60, 80)
NAIVE_BAYES = StackSettings(members=(LEARNERS["nb"],), metas=(METAS["nb"],), folds=5, jobs=1)


def noise(seed=0, test_seed=None, width=20):
    """Amounts with zeros and gaps, an age, labels and texts, none of which tells the class."""

    def drawn(random):
        cells = random.gamma(2, size=(ROWS, width + 1)).round(1)
        cells[random.random(cells.shape) < 0.02] = np.nan
        words = random.integers(10 * width, size=(ROWS, 30))
        return cells, words, random.integers(2, size=(ROWS, 2))

    cells, words, codes = drawn(np.random.default_rng(seed))
    if test_seed:
        other = drawn(np.random.default_rng(test_seed))
        cells[TEST], words[TEST], codes[TEST] = other[0][TEST] / 50, other[1][TEST] % 7, 1
    made = table(
        {"age": cells[:, 0], "site": [("north", "south")[code] for code in codes[:, 0]]},
        **{f"nm_{400 + place}": cells[:, 1 + place] for place in range(width)},
        note=text("note", [" ".join(f"w{word}" for word in row) for row in words]),
        y=codes[:, 1],
    )
    return choose_role(made, ("y",), Role.CLASS)


def step_for(kind, made):
    return kind().suited_to(made, [c for c in made.columns if c.name[:3] in ("nm_", "not")])


def fitted(kind, made):
    step = step_for(kind, made)
    samples = pose_problem(made, [step]).samples
    holdout = Holdout("", samples, TRAINING, TEST)
    return samples, *holdout.prepared(NAIVE_BAYES.changed(steps=(step,)), Progress())


def test_other_test_rows_change_nothing_that_is_fitted(kind):
    (_, one, rows), (_, other, same_rows) = (fitted(kind, noise(0, seed)) for seed in (None, 9))
    np.testing.assert_array_equal(rows.values, same_rows.values)
    for mine, theirs in zip(one.steps, other.steps, strict=True):
        if isinstance(mine, WordMarks):  # Its marks only look up the words of each text.
            mine, theirs = replace(mine, marks=None), replace(theirs, marks=None)
        np.testing.assert_equal(astuple(mine), astuple(theirs))


def test_noise_stays_at_chance(kind):
    scores = []
    for seed in range(3):
        made = noise(seed, width=300)
        result = run_stack(made, NAIVE_BAYES.changed(steps=(step_for(kind, made),)), Progress())
        scores.append(result.members.scores[0].predictions.hits.mean())
    assert np.mean(scores) < 0.62


def test_a_row_is_transformed_alone_and_without_its_class(kind):
    samples, steps, _ = fitted(kind, noise())
    before = samples.values.copy()
    together = steps.apply(samples)
    np.testing.assert_allclose(steps.of(samples.values[70:71])[0], together.values[70], atol=1e-12)
    np.testing.assert_array_equal(samples.values, before)
    assert together.values.flags.c_contiguous and not together.columns
    together.check()


def test_it_describes_its_output(kind):
    made = noise()
    samples, steps, after = fitted(kind, made)
    np.testing.assert_array_equal(steps.check_step(samples.label_counts, 2), after.label_counts)
    columns = [scaled.column for scaled in steps.columns_after(samples.columns)]
    assert [len(column.labels) for column in columns] == after.label_counts.tolist()
    assert len({column.name for column in columns}) == len(columns)
    assert size_of(samples).after([step_for(kind, made)]).columns >= len(columns)
    assert step_for(kind, made).citation in ("", *WORKS)


def test_an_output_depends_only_on_the_columns_behind_it(kind):
    samples, steps, after = fitted(kind, noise())
    for output in (0, 2, len(after.label_counts) - 1):
        if output < len(after.label_counts):
            behind = steps.columns_behind(np.array([output]))
            behind, values = slice(None) if behind is None else behind, samples.values * np.nan
            values[:, behind] = samples.values[:, behind]
            np.testing.assert_allclose(steps.of(values)[TRAINING, output], after.values[:, output])


def test_a_saved_model_predicts_new_rows_as_the_run_did(kind, tmp_path):
    made, new = noise(), noise(1)
    recipe = Recipe((step_for(kind, made),))
    settings = NAIVE_BAYES.changed(steps=recipe.learned_steps, test="file", test_table=new)
    result = run_stack(made, settings, Progress())
    MODEL.save(keep_stack(result, made, recipe, Progress()), tmp_path / "a.ewmodel")
    predicted = predict_table(MODEL.load(tmp_path / "a.ewmodel"), new, Progress())
    np.testing.assert_allclose(predicted.probabilities, result.stack.probabilities, atol=2e-6)


def test_stop_is_heard(kind):
    made, progress = noise(), Progress()
    steps = [step_for(kind, made)]
    progress.stop()
    with pytest.raises(Stopped):
        fit_steps(steps, pose_problem(made, steps).samples, progress)
