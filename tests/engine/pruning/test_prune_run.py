import numpy as np
import pytest

from tests.samples import mixed_samples, samples_of, table_of
from workbench.engine.errors import Stopped, UserError
from workbench.engine.progress import Progress
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PRESETS

QUICK = PRESETS["paper"].changed(pool_size=30, repeats=5)
TABLE = table_of(mixed_samples(300, noise=0.6))


def test_prunes_with_a_live_front_and_about_baggings_error():
    updates = []
    result = run_prune(TABLE, QUICK, Progress(updates.append))
    fronts = [update.partial.front for update in updates if update.partial]
    assert len(set(fronts)) > 1
    assert fronts[-1] == result.pool.front
    assert (np.diff([point.size for point in fronts[-1]]) > 0).all()
    assert (np.diff([point.error for point in fronts[-1]]) < 0).all()
    pruned, whole = result.methods["mbpep"], result.methods["bagging"]
    assert pruned.consulted <= pruned.size < whole.size == 30
    assert pruned.test_error.mean == pytest.approx(whole.test_error.mean, abs=0.04)
    assert result.held_out[-1] == pruned.test_error


def test_any_number_of_cores_gives_one_result():
    one, three = (run_prune(TABLE, QUICK.changed(jobs=jobs), Progress()) for jobs in (1, 3))
    assert (one.methods, one.pool.front) == (three.methods, three.pool.front)


def test_on_noise_only_the_search_error_beats_chance():
    random = np.random.default_rng(0)
    noise = table_of(samples_of(random.random((300, 8)), np.arange(300) % 2))
    result = run_prune(noise, QUICK, Progress())
    assert result.pool.front[-1].error < 0.42
    assert result.methods["mbpep"].test_error.mean > 0.44


def test_groups_stay_out_of_each_others_splits():
    random, subjects = np.random.default_rng(0), np.arange(600) // 6
    twins = samples_of(random.random((100, 8))[subjects], subjects % 2)
    leaky, grouped = (run_prune(table_of(twins, g), QUICK, Progress()) for g in (None, subjects))
    assert leaky.methods["bagging"].test_error.mean < 0.2
    assert grouped.methods["bagging"].test_error.mean > 0.4


def test_stops_when_asked():
    progress = Progress(lambda update: update.partial and progress.stop())
    with pytest.raises(Stopped):
        run_prune(TABLE, QUICK.changed(repeats=1000), progress)


def test_three_rows_are_enough_and_two_are_refused():
    assert run_prune(table_of(samples_of([1, 2, 3], [0, 1, 0])), QUICK, Progress()).pool.front
    with pytest.raises(UserError, match="at least 3 rows"):
        run_prune(table_of(samples_of([1, 2], [0, 1])), QUICK, Progress())
