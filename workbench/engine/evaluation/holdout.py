"""Fits learners on some rows and predicts others: the expensive part of every evaluation."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.data.samples import Preprocessing, Samples, fit_steps
from workbench.engine.errors import Stopped, UserError
from workbench.engine.evaluation.balancing import balanced
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners.learner import Learner
from workbench.engine.native.random import derive_seed
from workbench.engine.parallel import running
from workbench.engine.progress import Progress


@dataclass(frozen=True, eq=False)
class Holdout:
    name: str
    """Unique within a run. With the run's seed and the learner, it decides the fit's seed."""
    samples: Samples
    training: Ints
    test: Ints

    def prepared(self, settings: RunSettings) -> tuple[Preprocessing, Samples]:
        """The fitted steps, and the training rows as the learners get them."""
        training = self.samples.take(self.training)
        return fit_steps(settings.steps, balanced(training) if settings.balance else training)

    def seed(self, learner: Learner, settings: RunSettings) -> int:
        return derive_seed(settings.seed, learner.key, self.name)


class _Task(NamedTuple):
    learners: tuple[Learner, ...]
    holdouts: tuple[Holdout, ...]


def predict_holdouts(
    learners: Sequence[Learner],
    stages: Sequence[Sequence[Holdout]],
    settings: RunSettings,
    progress: Progress,
    receive: Callable[[Learner, Holdout, Floats], None],
) -> dict[Learner, str]:
    """Call `receive(learner, holdout, probabilities)` on this thread as the fits end.

    The holdouts of an earlier stage start first. A learner that fails is not tried again; the
    result says why each such learner failed.
    """
    failures: dict[Learner, str] = {}

    def work(task: _Task) -> list[tuple[Learner, Holdout, Floats]]:
        fitted, tables = zip(
            *(holdout.prepared(settings) for holdout in task.holdouts), strict=True
        )
        tests = [
            steps.of(h.samples.values[h.test])
            for steps, h in zip(fitted, task.holdouts, strict=True)
        ]
        outcomes = []
        for learner in (learner for learner in task.learners if learner not in failures):
            seeds = [holdout.seed(learner, settings) for holdout in task.holdouts]
            try:
                models = learner.fit_batch(tables, seeds, progress)
                for holdout, model, values in zip(task.holdouts, models, tests, strict=True):
                    outcomes.append((learner, holdout, _finite(model.probabilities(values))))
            except Stopped:
                raise
            except Exception as error:
                failures[learner] = _reason(learner, error)
        return outcomes

    tasks = [task for stage in stages if stage for task in _tasks(learners, stage)]
    with running(work, tasks, settings.jobs, progress) as finished:
        for _, outcomes in finished:
            for outcome in outcomes:
                receive(*outcome)
    return failures


def _finite(probabilities: Floats) -> Floats:
    if not np.isfinite(probabilities).all():
        raise UserError("Its numbers overflowed on this table.")
    return probabilities


def _reason(learner: Learner, error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    logging.getLogger(__name__).info("%s failed", learner, exc_info=error)
    if isinstance(error, MemoryError):
        return "It ran out of memory."
    return f"It met an unexpected problem ({type(error).__name__})."


def _tasks(learners: Sequence[Learner], holdouts: Sequence[Holdout]) -> list[_Task]:
    """Batches first, as they take longest; then one task a holdout, which copies its rows once."""
    sizes = {learner: learner.batch_size(holdouts[0].samples) for learner in learners}
    tasks = [
        _Task((learner,), tuple(holdouts[index] for index in batch))
        for learner, size in sizes.items()
        if size > 1
        for batch in np.array_split(range(len(holdouts)), -(-len(holdouts) // size))
    ]
    singly = tuple(learner for learner, size in sizes.items() if size == 1)
    return tasks + [_Task(singly, (holdout,)) for holdout in holdouts if singly]
