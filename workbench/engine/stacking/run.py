"""One stacking run, from table to result."""

import time

import numpy as np

from workbench.engine.arrays import Ints
from workbench.engine.data.problem import Problem, pose_problem
from workbench.engine.data.table import Table
from workbench.engine.evaluation.folds import assign_folds, separable_parts
from workbench.engine.evaluation.scores import accuracy
from workbench.engine.progress import Progress
from workbench.engine.stacking.level0 import predict_members
from workbench.engine.stacking.level1 import CHOICE_FOLDS, predict_metas
from workbench.engine.stacking.result import Score, StackResult
from workbench.engine.stacking.settings import StackSettings

_LEAST_PARTS = 4  # with fewer, a nested fit could be left with nothing to learn from


def run_stack(table: Table, settings: StackSettings, progress: Progress) -> StackResult:
    """Partial results are `MemberResults`, or None before the first fold is done."""
    started = time.perf_counter()
    problem = pose_problem(table)
    folds = min(settings.folds, separable_parts(problem, _LEAST_PARTS))
    row_folds = assign_folds(problem.samples.classes, problem.groups, folds, settings.seed)
    return stack_on_folds(problem, row_folds, settings, progress, started)


def stack_on_folds(
    problem: Problem, row_folds: Ints, settings: StackSettings, progress: Progress, started: float
) -> StackResult:
    classes, weights = problem.samples.classes, problem.samples.weights
    share = _level0_share(settings)
    level0 = predict_members(problem, row_folds, settings, share, progress)
    by_meta, choices = predict_metas(problem, row_folds, level0, settings, share, progress)
    predicted = by_meta[choices[row_folds], np.arange(len(classes))]
    notes = problem.notes
    if len(choices) < settings.folds:
        notes += (f"The table can only be cut into {len(choices)} folds.",)
    return StackResult(
        settings=settings,
        members=level0.results,
        metas=tuple(
            Score(learner, accuracy(labels, classes, weights), labels)
            for learner, labels in zip(settings.metas, by_meta, strict=True)
        ),
        choices=tuple(choices.tolist()),
        predicted=predicted,
        accuracy=accuracy(predicted, classes, weights),
        baseline=float(np.bincount(classes, weights).max() / weights.sum()),
        row_folds=row_folds,
        notes=notes,
        seconds=time.perf_counter() - started,
    )


def _level0_share(settings: StackSettings) -> float:
    """Level 0's part of the work, counting every fit of a fold's size as equal."""
    level0, level1 = len(settings.members), len(settings.metas)
    if settings.protocol == "nested":
        level0 *= 5
        level1 *= CHOICE_FOLDS if level1 > 1 else 1
    return level0 / (level0 + level1)
