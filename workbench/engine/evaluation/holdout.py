"""Fits learners on some rows and predicts others: the expensive part of every evaluation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.data.samples import LearnedStep, Samples, preprocess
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

    @classmethod
    def leaving_out(cls, name: str, samples: Samples, test: Bools) -> "Holdout":
        return cls(name, samples, np.flatnonzero(~test), np.flatnonzero(test))

    def prepared(self, steps: Sequence[LearnedStep]) -> list[Samples]:
        """The training rows and the test rows, after steps fitted on the first."""
        return preprocess(steps, self.samples.take(self.training), self.samples.take(self.test))


class _Task(NamedTuple):
    learners: tuple[int, ...]
    holdouts: tuple[Holdout, ...]


def predict_holdouts(
    learners: Sequence[Learner],
    stages: Sequence[Sequence[Holdout]],
    steps: Sequence[LearnedStep],
    seed: int,
    jobs: int,
    progress: Progress,
    receive: Callable[[int, Holdout, Floats], None],
) -> None:
    """Call `receive(learner's position, holdout, probabilities)` on this thread as fits end.

    The holdouts of an earlier stage start first.
    """

    def work(task: _Task) -> list[tuple[int, Holdout, Floats]]:
        parts = [holdout.prepared(steps) for holdout in task.holdouts]
        outcomes = []
        for position in task.learners:
            learner = learners[position]
            seeds = [derive_seed(seed, learner.name, holdout.name) for holdout in task.holdouts]
            models = learner.fit_batch([training for training, _ in parts], seeds, progress)
            for holdout, model, (_, test) in zip(task.holdouts, models, parts, strict=True):
                outcomes.append((position, holdout, model.probabilities(test.values)))
        return outcomes

    tasks = [task for stage in stages if stage for task in _tasks(learners, stage)]
    with running(work, tasks, jobs, progress) as finished:
        for _, outcomes in finished:
            for outcome in outcomes:
                receive(*outcome)


def _tasks(learners: Sequence[Learner], holdouts: Sequence[Holdout]) -> list[_Task]:
    """Batches first, as they take longest; then one task a holdout, which copies its rows once."""
    sizes = [learner.batch_size(holdouts[0].samples) for learner in learners]
    tasks = [
        _Task((position,), tuple(holdouts[index] for index in batch))
        for position, size in enumerate(sizes)
        if size > 1
        for batch in np.array_split(range(len(holdouts)), -(-len(holdouts) // size))
    ]
    singly = tuple(position for position, size in enumerate(sizes) if size == 1)
    return tasks + [_Task(singly, (holdout,)) for holdout in holdouts if singly]
