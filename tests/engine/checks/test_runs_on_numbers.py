"""What the checks and a test file do to a run on a continuous target."""

import numpy as np
import pytest

from tests.small_tables import table
from tests.traps import trap
from workbench.engine.catalogue import LEARNERS_FOR
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe.columns import PredictNumber
from workbench.engine.data.task import Task
from workbench.engine.evaluation.supplied import with_test_rows
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack


def run(made, members=("ridge", "knn"), **changes):
    checked = assign_roles(made)
    learners = tuple(LEARNERS_FOR[Task.REGRESSION][name] for name in members)
    settings = preset_settings("recommended", checked)
    settings = settings.changed(members=learners, folds=4, repeats=1, jobs=1, **changes)
    return run_stack(checked, settings, Progress())


def measured(rows, seed):
    random = np.random.default_rng(seed)
    return random, {f"m{n}": random.normal(size=rows) for n in range(4)}


@pytest.mark.parametrize("kind", ["shuffled", "visits", "batches", "order"])
def test_a_stack_does_not_beat_the_mean_on_subjects_alone(kind):
    assert not run(trap(kind, 2, 160, 0.1, blur=0.1)).beats_guessing


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_verdict_names_a_near_copy_of_the_target(unit):
    random, columns = measured(120, 0)
    amounts = random.normal(size=120)
    result = run(table(columns, c=amounts + 0.1 * random.normal(size=120), y=unit * amounts))
    [finding] = result.one_column
    assert finding.columns == ("c",) and "class" not in finding.text


def test_it_is_silent_if_columns_add_up():
    _, columns = measured(120, 1)
    result = run(table(columns, y=sum(columns.values())))
    assert result.beats_guessing and not result.one_column


def test_a_test_file_loses_copies_replicates_and_rows_with_no_value():
    whole = trap("replicates", 0, 180, blur=0)
    training = assign_roles(whole.take(np.flatnonzero(np.arange(119) % 30 != 0)))
    test = whole.take(np.r_[1:11, 30, 60, 119:180])
    test.columns[-1].values[-3:] = np.nan
    problem = with_test_rows(pose_problem(training), training, test)
    np.testing.assert_array_equal(problem.samples.targets[115:], whole.columns[-1].values[120:177])
    notes = " ".join(problem.notes)
    assert "3 rows with no target value" in notes and "10 rows that the training" in notes
    assert "3 rows with replicates" in notes


def test_a_test_value_of_zero_is_scored_under_a_log_scale():
    _, columns = measured(80, 2)
    amounts = np.exp(columns["m0"] + columns["m1"])
    amounts[-2:] = 0, -1
    whole = PredictNumber("y", log_scale=True).apply(table(columns, y=amounts))
    result = run(whole.take(np.arange(60)), test="file", test_table=whole.take(np.arange(60, 80)))
    np.testing.assert_array_equal(result.main.predictions.observed, amounts[60:])
    assert np.isfinite(result.score.mean) and (result.main.predictions.predicted > 0).all()
