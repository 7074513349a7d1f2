"""Fits learners on some rows and predicts others: the expensive part of every evaluation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import LearnedStep, Preprocessing, Samples, fit_steps
from workbench.engine.data.size import Size, size_of
from workbench.engine.evaluation.balancing import weighed
from workbench.engine.evaluation.meter import Meter
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners.learner import Learner, Model
from workbench.engine.native.random import derive_seed
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.errors import Stopped, UserError, reason_for
from workbench.engine.runtime.memory import Need, jobs_that_fit
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress, Update
from workbench.engine.runtime.workload import Workload


@dataclass(frozen=True, eq=False)
class Holdout:
    name: str
    """Unique within a run. With the run's seed and the learner, it decides the fit's seed."""
    samples: Samples
    training: Ints
    test: Ints

    def prepared(self, settings: RunSettings, progress: Progress) -> tuple[Preprocessing, Samples]:
        """Fit the learned steps, and return them with the training rows as learners get them."""
        training = weighed(self.samples.take(self.training), settings)
        return fit_steps(settings.steps, training, progress)

    def seed(self, learner: Learner, settings: RunSettings) -> int:
        return derive_seed(settings.seed, learner.key, self.name)


class _Task(NamedTuple):
    learners: tuple[Learner, ...]
    holdouts: tuple[Holdout, ...]


class Watch(NamedTuple):
    """How a run follows its fits."""

    meter: Meter
    meanwhile: Callable[[], None] = lambda: None
    """Called now and then on the run's thread."""
    hear: Callable[[Learner, Holdout, Update], None] = lambda *_: None
    """What a learner says of its own fit, on that fit's thread."""
    chose: Callable[[Learner, Holdout, Learner], None] = lambda *_: None
    """A tuned learner, and the same with the values that it chose, on that fit's thread."""


def predict_holdouts(
    learners: Sequence[Learner],
    stages: Sequence[Sequence[Holdout]],
    settings: RunSettings,
    progress: Progress,
    receive: Callable[[Learner, Holdout, Floats], None],
    watch: Watch | None = None,
) -> dict[Learner, str]:
    """Call `receive(learner, holdout, outputs)` on this thread as the fits end.

    The holdouts of an earlier stage start first. A learner that fails is not tried again; the
    result says why each such learner failed.
    """
    failures: dict[Learner, str] = {}
    meter, meanwhile, hear, chose = watch or Watch(Meter(Workload(), (), ()))

    # The holdouts of one table share what is worked out from its cells, until this call ends.
    wholes = {one.samples: one.samples.remembering() for stage in stages for one in stage}

    def fit(learner: Learner, task: _Task, tables: Sequence[Samples]) -> Sequence[Model]:
        def listen(update: Update) -> None:
            piece.fraction = update.fraction
            hear(learner, task.holdouts[0], update)

        seeds = [holdout.seed(learner, settings) for holdout in task.holdouts]
        with meter.fitting(learner, [len(table.classes) for table in tables]) as piece:
            if not learner.tuned:
                return learner.fit_batch(tables, seeds, progress.for_fit(listen))
            chosen, model = learner.fit_tuned(tables[0], seeds[0], progress.for_fit(listen))
            chose(learner, task.holdouts[0], chosen)
            return [model]

    def predict(learner: Learner, model: Model, test: Samples) -> Floats:
        with meter.predicting(learner, len(test.classes)):
            width = size_of(test).inputs + test.output_count
            return _finite(in_blocks(model.outputs, test.values, width, progress))

    def work(task: _Task) -> list[tuple[Learner, Holdout, Floats]]:
        tables, tests = [], []
        outcomes: list[tuple[Learner, Holdout, Floats]] = []
        for holdout in task.holdouts:
            with meter.preparing(len(holdout.training)):
                shared = replace(holdout, samples=wholes[holdout.samples])
                steps, training = shared.prepared(settings, progress)
                tables.append(training.remembering())
                tests.append(steps.apply(holdout.samples.take(holdout.test)))
        for learner in (learner for learner in task.learners if learner not in failures):
            progress.check()
            try:
                # No name holds a model, so that it is freed before the next learner's fit.
                shares = list(map(partial(predict, learner), fit(learner, task, tables), tests))
                outcomes += zip(repeat(learner), task.holdouts, shares, strict=False)
            except Stopped:
                raise
            except Exception as error:
                failures[learner] = reason_for(error, learner)
                meter.cancel(learner)
        return outcomes

    tasks = [task for stage in stages if stage for task in _tasks(learners, stage)]
    with running(work, tasks, settings.jobs, progress, meanwhile) as finished:
        for _, outcomes in finished:
            for outcome in outcomes:
                receive(*outcome)
    return failures


def fit_jobs(learners: Sequence[Learner], training: Samples, jobs: int = 0) -> int:
    """Return how many fits can run at once. Refuse a fit that is too large for memory alone."""
    size = size_of(training)
    needs = {one: one.peak_bytes(size) for one in learners}
    largest = max(needs, key=lambda one: needs[one])
    advice = f"Use another learner, or {size.savings}."
    return jobs_that_fit(Need(0, needs[largest]), jobs, f"Fitting {largest.label}", advice)


def task_bytes(
    learner: Learner, training: Size, tested: int, fits: int, steps: Sequence[LearnedStep]
) -> float:
    """Estimate the peak memory of one `predict_holdouts` task, if the learner makes `fits`."""
    copies = (8 * training.copied_columns(steps) + 16) * (training.rows + tested)
    a_fit = copies + learner.peak_bytes(training.after(steps))
    return min(learner.fits_at_once(training), fits) * a_fit


def _finite(outputs: Floats) -> Floats:
    if not np.isfinite(outputs).all():
        raise UserError("Its numbers overflowed on this table.")
    return outputs


def _tasks(learners: Sequence[Learner], holdouts: Sequence[Holdout]) -> list[_Task]:
    """Batches first, as they take longest; then one task a holdout, which copies its rows once."""
    table = size_of(holdouts[0].samples)
    sizes = {learner: learner.fits_at_once(table) for learner in learners}
    tasks = [
        _Task((learner,), tuple(holdouts[index] for index in batch))
        for learner, size in sizes.items()
        if size > 1
        for batch in np.array_split(range(len(holdouts)), -(-len(holdouts) // size))
    ]
    singly = tuple(learner for learner, size in sizes.items() if size == 1)
    return tasks + [_Task(singly, (holdout,)) for holdout in holdouts if singly]
