"""About how long a run will take: from small trial fits, and then from the run's own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.engine.data.problem import task_of
from workbench.engine.data.samples import Samples
from workbench.engine.data.table import Table
from workbench.engine.evaluation.holdout import Holdout
from workbench.engine.evaluation.meter import Meter
from workbench.engine.evaluation.plan import Plan, make_plan
from workbench.engine.learners.calibration import unchanged
from workbench.engine.learners.learner import Learner, stratified_sample
from workbench.engine.learners.linear import softmax
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.matrix_threads import ONE_MATRIX_THREAD
from workbench.engine.runtime.parallel import worker_count
from workbench.engine.runtime.progress import Progress
from workbench.engine.runtime.workload import Workload
from workbench.engine.stacking.encoding import MemberOutput, encode
from workbench.engine.stacking.fits import encoding_of, member_fit_sizes, meta_fit_sizes
from workbench.engine.stacking.needs import stack_jobs
from workbench.engine.stacking.settings import StackSettings

_TRIAL_CELLS = 1_000_000
_TRIAL_ROWS = (64, 8192)


def forecast_seconds(table: Table, settings: StackSettings, progress: Progress) -> float:
    """Estimate how long the run would take. Refuse whatever the run itself would refuse."""
    settings = settings.for_task(task_of(table))
    plan = make_plan(table, settings)
    jobs = stack_jobs(plan, settings, settings.members)
    with ONE_MATRIX_THREAD:
        seconds = Forecast(plan, settings, settings.members).try_out(progress)
    return seconds / min(jobs, worker_count(0), len(member_fit_sizes(plan, settings)))


class Forecast:
    """The work of a run that fits the `new` members."""

    def __init__(self, plan: Plan, settings: StackSettings, new: Sequence[Learner]) -> None:
        self._samples, self._settings = plan.problem.samples, settings
        self.workload = Workload()
        self.level0 = Meter(self.workload, new, member_fit_sizes(plan, settings))
        self.level1 = Meter(self.workload, settings.metas, meta_fit_sizes(plan, settings))

    def try_out(self, progress: Progress) -> float:
        """Estimate the processor seconds of the learners that have not yet been timed."""
        settings, seconds = self._settings, 0.0
        if members := self.level0.unmeasured():
            rows = self._some_rows(len(self._samples.label_counts))
            trial = partial(
                Holdout("trial", self._samples, rows, rows).prepared, settings, progress
            )
            _, table = trial()
            if settings.steps:  # A second time, as the first also loads the steps' code.
                seconds += self.level0.try_preparing(trial, len(rows))
            seconds += sum(self.level0.try_out(member, table, progress) for member in members)
        for meta in self.level1.unmeasured():
            seconds += self.level1.try_out(meta, self._level1_table(meta), progress)
        return seconds

    def _some_rows(self, width: int) -> Ints:
        return stratified_sample(
            int(np.clip(_TRIAL_CELLS // width, *_TRIAL_ROWS)), self._samples.classes, 0
        )

    def _level1_table(self, meta: Learner) -> Samples:
        """Of made-up members, which are mostly right, and tend to err on the same rows."""
        members, classes = self._settings.members, self._samples.output_count
        rows = self._samples.without_values(self._some_rows(len(members) * classes))
        random, shape = np.random.default_rng(0), (len(rows.classes), classes)
        if rows.targets is not None:
            errors = random.normal(0, rows.targets.std(), (len(rows.targets), len(members)))
            values = rows.targets[:, None] + errors
            return replace(rows, log_scale=False).with_values(values, np.zeros(len(members), "i8"))
        scores = random.normal(size=shape)
        scores[np.arange(len(scores)), rows.classes] += 1.3 + np.log(classes) ** 0.7
        as_it_is = unchanged(classes)
        outputs = [
            MemberOutput(
                one, softmax(3 * scores + random.normal(0, 2, shape)).astype("f4"), as_it_is
            )
            for one in members
        ]
        return rows.with_values(*encode(outputs, encoding_of(meta, self._settings)))
