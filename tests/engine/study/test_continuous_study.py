import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tests.studies import number_study, write_numbers, write_set
from workbench.engine.catalogue import REGRESSORS, learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.task import Scale, Task
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.run import run_stack
from workbench.engine.storage.archive import FileKind
from workbench.engine.study import comparison, gains
from workbench.engine.study.definition import PruneOptions, StackOptions, Study, StudyFile
from workbench.engine.study.duels import learner_table, learner_titles
from workbench.engine.study.pieces import load_run
from workbench.engine.study.result import StudyResult
from workbench.engine.study.run import run_study
from workbench.engine.study.sizing import _blank_table, preset_for_study, settings_for
from workbench.engine.study.targets import settled_task, tasks_among
from workbench.engine.study.verdict import verdict

CLASSES, NUMBERS = Task
STACK = preset_for_study("recommended", NUMBERS).changed(
    members=learners_named("ridge,cart", REGRESSORS), folds=3, jobs=1
)
PRUNE = PruneSettings(pool_size=6, repeats=2, jobs=1).for_task(NUMBERS)
NOISE = PruneOptions(noise=True, noise_levels="0, 0.5", noise_repeats=2)


def files_in(folder, units=(1, 1)):
    folder.mkdir(exist_ok=True)
    paths = (write_numbers(folder / f"{n}.csv", n, unit=unit) for n, unit in enumerate(units))
    return tuple(StudyFile(str(path)) for path in paths)


def table_in(file):
    return assign_roles(read_table(file.path))


def test_most_of_the_usable_files_decide_the_task_and_a_tie_is_for_classes(tmp_path):
    numbers, classes = files_in(tmp_path), StudyFile(str(write_set(tmp_path / "c.csv", 0)))
    gone = StudyFile(str(tmp_path / "gone.csv"))

    def ranked(*files):
        return tasks_among(files, Recipe(), Progress())

    assert ranked(classes, gone, gone, *numbers) == [NUMBERS, CLASSES]
    assert ranked(numbers[0], classes) == ranked(gone) == [CLASSES, NUMBERS]
    assert ranked(replace(numbers[0], target="soil")) == [CLASSES]
    assert ranked(replace(classes, target="height")) == [NUMBERS]


def test_the_task_is_settled_once_the_unread_files_cannot_change_it():
    assert [settled_task([NUMBERS] * 2, unread) for unread in (1, 2)] == [NUMBERS, None]
    assert [settled_task([CLASSES] * 2, unread) for unread in (2, 3)] == [CLASSES, None]


def test_a_stacking_study_equals_single_runs_and_refuses_only_the_file_of_classes(tmp_path):
    files = [replace(file, task=NUMBERS) for file in files_in(tmp_path)]
    files = (*files, StudyFile(str(write_set(tmp_path / "c.csv", 0))))
    result = run_study(Study(files, STACK, StackOptions()), tmp_path / "pieces", Progress())
    *rows, failed = result.rows
    assert "'kind' holds labels" in failed.message and "another target" in failed.message
    for row in rows:
        alone, stacked = run_stack(table_in(row.file), STACK, Progress()), row.figures.stacked
        observed, residuals = alone.stack.observed, alone.stack.residuals
        assert (stacked["nested"].score, stacked["nested"].gain) == (alone.score.mean, alone.gain)
        assert stacked["nested"].r2 == pytest.approx(1 - np.mean(residuals**2) / observed.var())
        assert row.spread == pytest.approx(observed.std()) and "paper" in stacked
    kind = FileKind("study", "", StudyResult)
    kind.save(result, tmp_path / "stored")
    assert repr(kind.load(tmp_path / "stored")) == repr(result)
    mean = gains.gain_table(result).mean
    assert math.isnan(mean["stack_score"]) and math.isnan(mean["member_score"])
    assert mean["r2"] == pytest.approx(np.mean([r.figures.stacked["nested"].r2 for r in rows]))


def test_a_file_can_be_on_a_log_scale_and_one_learner_is_summed_up_by_r2(tmp_path):
    files = (replace(files_in(tmp_path)[0], log_scale=True),)
    study = Study(files, STACK.with_learners(STACK.members[:1], ()), StackOptions())
    result = run_study(study, tmp_path / "pieces", Progress())
    run = load_run(tmp_path / "pieces", result.rows[0])
    assert run.result.plan.problem.samples.log_scale
    assert run.recipe.edit(run.source).column("mass").scale is Scale.LOG
    assert f"mean R² of {result.rows[0].figures.stacked['nested'].r2:.3f}" in verdict(result)


def test_pruning_equals_single_runs_and_so_does_no_noise(tmp_path):
    [row] = run_study(Study(files_in(tmp_path)[:1], PRUNE, NOISE), tmp_path, Progress()).rows
    alone = run_prune(table_in(row.file), PRUNE, Progress()).methods
    errors = {name: score.test_error.mean for name, score in alone.items()}
    assert {name: s.test_error.mean for name, s in row.figures.methods.items()} == errors
    clean, noisy = row.noise
    assert clean.errors == pytest.approx(errors) and noisy.errors["bagging"] > errors["bagging"]


@pytest.mark.slow
@pytest.mark.parametrize(("settings", "options"), [(STACK, StackOptions()), (PRUNE, NOISE)])
def test_nothing_across_sets_depends_on_their_units(tmp_path, settings, options):
    def across_sets(name, units):
        study = Study(files_in(tmp_path / name, units), settings, options)
        result = run_study(study, tmp_path / "pieces", Progress())
        if study.kind == "stack":
            figures = list(gains.gain_table(result).mean.values())
        else:
            table = comparison.method_table(result)
            ranks = comparison.ranking(table).mean_ranks.values()
            figures = [*table.mean_errors, *ranks, *comparison.noise_table(result).errors.flat]
        learners = learner_table(result)
        return verdict(result), list(map(learners.tally, learners.titles)), figures

    # These are about 1e-12 and 1e9. Powers of 2 change no digit, and so no split of a tree.
    plain, scaled = across_sets("a", (1, 1)), across_sets("b", (2.0**-40, 2.0**30))
    assert plain[:2] == scaled[:2] and plain[2] == pytest.approx(scaled[2], nan_ok=True)


def test_ratios_are_averaged_geometrically_and_survive_a_perfect_fit():
    errors = np.array([[0.2, 0.4, 0.0], [0.8, 0.4, 0.1]])
    assert comparison.mean_error(errors, NUMBERS) == pytest.approx([0.4, 0.4, 0.01])
    assert comparison.mean_error(errors, CLASSES) == pytest.approx([0.5, 0.4, 0.05])


def test_the_gain_is_regressed_on_the_measures_that_have_no_units():
    table = gains.gain_table(number_study("stack", 12).result)
    links, fits = gains.correlations(table), gains.regressions(table, 0)
    assert list(links) == ["error_correlation", "ambiguity_share"]
    assert links["ambiguity_share"].r == pytest.approx(1)
    assert [(fit.model, fit.sets) for fit in fits] == [("linear", 12), ("m5", 12)] * 2
    assert "0.1 Ā/Ē" in fits[0].equations[0] and fits[0].rrse < 0.01


@pytest.mark.parametrize("task", Task)
def test_every_member_of_a_sized_stack_can_be_compared(task):
    study = Study((), preset_for_study("recommended", task), StackOptions(), sized=True)
    for shape in product((40, 400, 1400, 5000, 20_000), (2, 20, 200)):
        members = settings_for(study, _blank_table(*shape, task)).members
        assert {member.key for member in members} <= learner_titles(study).keys(), shape


def test_what_is_only_for_votes_is_refused_before_any_work(tmp_path):
    with pytest.raises(UserError, match="is for classes"):
        Study((), PRUNE, PruneOptions(ablation=True))
    study = Study(files_in(tmp_path), PRUNE.changed(methods=("mcp",)), PruneOptions())
    with pytest.raises(UserError, match="not for a continuous target"):
        run_study(study, tmp_path, Progress())
