import numpy as np
import pytest

from tests.samples import samples_of, table_of
from workbench.engine.data.problem import pose_problem
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.study import noise
from workbench.engine.study.definition import PruneOptions


def problem_of(rows):
    ramp = np.linspace(0, 1, rows)
    values = np.column_stack([ramp, 1000 * ramp, np.arange(rows) % 3, np.full(rows, np.nan)])
    values[-1, 1], values[0, 0] = 1e9, np.nan
    return pose_problem(table_of(samples_of(values, np.arange(rows) % 2, [0, 0, 3, 0])))


def test_noise_has_its_variance_on_the_scale_of_the_training_rows():
    clean, training = problem_of(10_001), np.arange(0, 10_000, 2)
    added = noise.with_noise(clean, training, 0.04, 1).samples.values - clean.samples.values
    assert np.nanstd(added[training, :3], axis=0) == pytest.approx([0.2, 200, 0], rel=0.04)
    assert np.array_equal(np.isnan(added), np.isnan(clean.samples.values))
    assert not np.nan_to_num(np.delete(added, training, axis=0)).any()


@pytest.mark.parametrize(("preset", "disturbed"), [("paper", 30), ("recommended", 60)])
def test_no_test_row_is_disturbed(monkeypatch, preset, disturbed):
    clean, trials = problem_of(90), []

    class Watched(noise.Trial):
        def __init__(self, plan, settings, split, *rest):
            super().__init__(plan, settings, split, *rest)
            trials.append((plan.problem.samples.values[:, 1], plan.splits[split].test))

    monkeypatch.setattr(noise, "Trial", Watched)
    noise.run_noise(
        table_of(clean.samples),
        PRESETS[preset].changed(pool="cart", pool_size=3, repeats=2),
        0.1,
        Progress(),
    )
    assert len(trials) == 2
    for cells, tested in trials:
        changed = cells != clean.samples.values[:, 1]
        assert changed.sum() == disturbed and not changed[tested].any()


@pytest.mark.parametrize("text", ["0,0.02", "0.02 0 0.02", " 0; 0,02 ", "0, .02,", "0, 0,02"])
def test_levels_are_read_as_people_type_them(text):
    if text == "0, 0,02":
        with pytest.raises(UserError, match="decimal points"):
            PruneOptions(noise_levels=text)
    else:
        assert PruneOptions(noise_levels=text).variances == (0, 0.02)


@pytest.mark.parametrize("text", ["", "low", "-1", "nan", "11"])
def test_other_levels_are_refused(text):
    with pytest.raises(UserError, match="noise level"):
        PruneOptions(noise_levels=text)
