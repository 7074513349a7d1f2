import numpy as np
import pytest

from tests.samples import mixed_samples, samples_of, table_of
from workbench.engine.catalogue import learners_named
from workbench.engine.data.recipe import Recipe
from workbench.engine.predicting.keeping import keep_pruned
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings


def stack(table, **changes):
    usual = {"members": learners_named("nb"), "metas": metas_named("mean"), "jobs": 1}
    return run_stack(table, StackSettings(**usual | changes), Progress())


def prune(table, **changes):
    return run_prune(table, PruneSettings(pool_size=8, jobs=1, **changes), Progress())


def rare_table(shift):
    classes = (np.arange(400) < 12).astype(int)
    values = np.random.default_rng(0).normal(size=(400, 2)) + shift * classes[:, None]
    return table_of(samples_of(values, classes))


def test_a_high_accuracy_is_not_the_headline_of_a_model_that_finds_nothing():
    result = stack(rare_table(0))
    assert result.accuracy == pytest.approx(0.97)
    assert result.sentences[0] == (
        "The stack finds 0 of the 12 rows of class '1', and is not clearly better than guessing at "
        "predicting 'class'."
    )
    assert "AUC" in result.sentences[1] and "balanced accuracy is 50.0%" in result.sentences[1]


@pytest.mark.parametrize("run", [stack, prune])
def test_rows_are_counted_once_however_often_they_are_tested(run):
    result = run(rare_table(20), repeats=4)
    assert (
        "12 of the 12 rows of class '1'" in result.sentences[0] and "'class'" in result.sentences[0]
    )
    assert result.beats_guessing and "raises 0 false alarms" in result.verdict


def test_a_good_ranking_that_finds_nothing_is_said_to_be_both():
    result = stack(rare_table(1.2))
    assert not result.beats_guessing
    assert "does rank the rows better than chance" in result.verdict


@pytest.mark.parametrize("margin", ["never", "always"])
def test_prune_gives_one_size_and_error_and_says_what_was_run(margin):
    table = table_of(mixed_samples(noise=0.6))
    result = prune(table, margin=margin)
    model, choice = keep_pruned(result, table, Recipe()), result.pool.choice
    error = np.mean(~result.main.predictions.hits)
    assert f"({choice.size} of 8 members)" in result.sentences[0]
    assert f"{error:.1%}" in result.sentences[0] and model.summary.startswith(result.verdict)
    assert model.scores["accuracy"] == pytest.approx(1 - error)
    assert result.expected_error(choice).mean == pytest.approx(error)
    assert ("MBPEP" in result.verdict + model.title) == (margin == "always")
    assert "the whole pool" in result.verdict


@pytest.mark.parametrize(("groups", "size"), [(8, 20), (30, 5), (70, 3)])
def test_few_groups_with_no_signal_are_seldom_called_better_than_guessing(groups, size):
    results, rows = [], np.repeat(np.arange(groups), size)
    for seed in range(20):
        random = np.random.default_rng(seed)
        classes = np.r_[0, 0, 1, 1, random.integers(2, size=groups - 4)]
        values = random.normal(size=(groups, 5))[rows] + random.normal(0, 0.2, (len(rows), 5))
        table = table_of(samples_of(values, classes[rows]), rows)
        results.append(stack(table, metric="balanced-accuracy", seed=seed))
    assert sum(result.beats_guessing for result in results) <= 1
    assert sum(result.score.low <= 0.5 <= result.score.high for result in results) >= 18
