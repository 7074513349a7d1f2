"""One set of a study: from its file to the figures of its row."""

import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.checksum import checksum
from workbench.engine.data.findings import serious
from workbench.engine.data.privacy import without_ids
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.roles import class_problem, guess_roles
from workbench.engine.data.samples import Samples
from workbench.engine.data.table import Role, Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.result import RunResult
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.run import as_in_paper, run_stack
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study.definition import PruneOptions, Study
from workbench.engine.study.duels import duels_of
from workbench.engine.study.files import prepare_file
from workbench.engine.study.noise import run_noise, takes_noise
from workbench.engine.study.pieces import key_of
from workbench.engine.study.result import PruneFigures, Stacked, StackFigures, StudyRow
from workbench.engine.study.sizing import settings_for
from workbench.engine.study.targets import other_kind_problem


@dataclass(frozen=True, eq=False)
class OpenSet:
    study: Study
    row: StudyRow
    """With what the file itself tells."""
    source: Table
    recipe: Recipe
    table: Table
    keys: dict[float | None, str]
    """Of its pieces: None for the run, and the variance for each noise level."""

    def compute(
        self, variance: float | None, jobs: int, progress: Progress
    ) -> tuple[StudyRow, PastRun[Any] | None]:
        """Compute the run or one noise level. Return its figures, and the full run if any."""
        started, settings = time.perf_counter(), settings_for(self.study, self.table)
        if variance is not None:
            noisy = _noise_settings(self.study).changed(jobs=jobs)
            level = run_noise(self.table, noisy, variance, progress)
            return replace(self.row, noise=(level,)), None
        result: Any
        figures: StackFigures | PruneFigures
        if isinstance(settings, StackSettings):
            result = run_stack(self.table, settings.changed(jobs=jobs), progress)
            figures = _stack_figures(result, progress.silent())
        else:
            result = run_prune(self.table, settings.changed(jobs=jobs), progress)
            scores = {name: replace(score, by_size=()) for name, score in result.methods.items()}
            figures = PruneFigures(scores)
        result = replace(result, settings=settings)  # its share of the cores is of no further use
        row = replace(
            self.row,
            figures=figures,
            notes=(*self.row.notes, *result.notes),
            findings=tuple(serious(result.findings)),
            headline=result.sentences[0],
            beats_guessing=result.beats_guessing,
            duels=duels_of(self.study, result, progress),
            comparable=_is_comparable(result),
            seconds=time.perf_counter() - started,
        )
        return row, PastRun(row.name, time.time(), self.source, self.recipe, result)


def open_set(study: Study, row: StudyRow, progress: Progress) -> OpenSet:
    """Read a set's file, apply the study's recipe and roles, and work out its pieces' keys."""
    source, recipe, table = prepare_file(row.file, study.recipe, progress)
    table = _with_roles(table, study.task)
    problem, contents = pose_problem(table, recipe.learned_steps), checksum(source)
    others = list(map(checksum, recipe.other_tables))
    data = contents, source.name, source.file, source.notes, source.read_options, recipe, others
    key = key_of(data, settings_for(study, table).changed(jobs=0))
    keys: dict[float | None, str] = {None: key}
    if isinstance(study.options, PruneOptions) and study.options.noise and takes_noise(problem):
        noisy = _noise_settings(study).changed(jobs=0)
        keys |= {variance: key_of(data, noisy, variance) for variance in study.options.variances}
    row = StudyRow(
        row.file,
        row.name,
        target=problem.target.name,
        rows=len(problem.table_rows),
        columns=len(problem.predictors),
        classes=len(np.unique(problem.samples.classes)) if problem.target.labels else 0,
        spread=_spread(problem.samples),
        checksum=contents,
        key=key,
        notes=tuple(without_ids(table.notes, table)),
    )
    return OpenSet(study, row, source, recipe, table, keys)


def _with_roles(table: Table, task: Task) -> Table:
    target = guess_roles(table).with_role(Role.CLASS)[0]
    if problem := class_problem(target):  # The advice of `assign_roles` is for a single table.
        raise UserError(f"{problem} Choose another column to predict for this file.")
    if problem := other_kind_problem(target.name, target.task, task):
        raise UserError(problem)
    return assign_roles(table)


def _spread(samples: Samples) -> float:
    if samples.targets is None:
        return 1.0
    squares = (samples.targets - samples.mean_outputs) ** 2
    return float(np.sqrt(np.average(squares, weights=samples.weights))) or 1.0


def _is_comparable(result: RunResult) -> bool:
    """Whether the methods' scores say anything about the methods.

    Testing a group makes its class rarer in training. With no signal, a method that follows the
    class sizes then scores near 0, and one that ignores them near chance. The rivals count too, or
    the sets on which only the main method fails would be dropped in its favour.
    """
    if result.plan.rows_per_unit == 1 or result.beats_guessing:
        return True
    return any(
        result.against_guessing(result.fair_metric, rival.predictions).won
        for rival in result.rivals.values()
    )


def _noise_settings(study: Study) -> PruneSettings:
    assert isinstance(study.settings, PruneSettings) and isinstance(study.options, PruneOptions)
    return study.settings.changed(
        steps=study.recipe.learned_steps, repeats=study.options.noise_repeats
    )


def _stack_figures(result: StackResult, progress: Progress) -> StackFigures:
    results = [result]
    if (
        result.settings.protocol == "nested"
        and result.settings.tests_every_row
        and not result.alone
    ):
        results.append(as_in_paper(result, progress))

    def stacked(one: StackResult) -> Stacked:
        r2 = one.score_of(one.stack, one.metrics["r2"]) if "r2" in one.metrics else None
        return Stacked("" if one.alone else one.meta.label, one.score.mean, one.gain, r2)

    return StackFigures(
        result.members.diversity.values,
        result.best_member.learner.label,
        result.score_of(result.best_member.predictions),
        {one.settings.protocol: stacked(one) for one in results},
    )
