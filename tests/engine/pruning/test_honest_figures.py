import numpy as np
import pytest

from tests.samples import samples_of, table_of
from workbench.engine.data.recipe.learned import Discretise, SelectBest, Standardise
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.runtime.progress import Progress

QUICK = PRESETS["recommended"].changed(pool_size=12, repeats=1)


@pytest.mark.slow
def test_one_repeats_interval_allows_for_the_groups():
    subjects, covered = np.arange(900) // 30, 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        values = random.normal(size=(30, 5))[subjects] + 0.3 * random.normal(size=(900, 5))
        table = table_of(samples_of(values, random.integers(2, size=30)[subjects]), subjects)
        error = run_prune(table, QUICK, Progress()).methods["mbpep"].test_error
        covered += error.low <= 0.5 <= error.high
    assert covered >= 35


@pytest.mark.parametrize("pool", ["mixed", "deep-forest"])
def test_members_are_not_validated_on_rows_that_selected_their_columns(pool):
    settings, accuracies = QUICK.changed(pool=pool, steps=(SelectBest(count=10),)), []
    for seed in range(8):
        values = np.random.default_rng(seed).normal(size=(90, 1000))
        result = run_prune(table_of(samples_of(values, np.arange(90) % 2)), settings, Progress())
        accuracies.append(result.pool.final.scores.mean())
    assert np.mean(accuracies) < 0.55


def test_steps_that_ignore_the_class_leave_every_row_for_validation():
    table = table_of(samples_of(np.random.default_rng(0).random((90, 4)), np.arange(90) % 2))
    settings = QUICK.changed(steps=(Standardise(), Discretise(method="equal-width")))
    assert len(run_prune(table, settings, Progress()).pool.final.table_rows) == 90
