"""About how long a run will take, from one small trial fit of each member."""

import time
from contextlib import suppress

import numpy as np

from workbench.engine.data.table import Table
from workbench.engine.errors import UserError
from workbench.engine.evaluation.holdout import Holdout
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.learners.learner import Learner, at_most
from workbench.engine.parallel import running, worker_count
from workbench.engine.progress import Progress
from workbench.engine.stacking.level0 import inner_fits, outer_fits
from workbench.engine.stacking.level1 import TRIAL_FOLDS, needs_trials
from workbench.engine.stacking.settings import StackSettings

_TRIAL_CELLS = 40_000
_TRIAL_ROWS = (40, 1500)


def forecast_seconds(table: Table, settings: StackSettings, progress: Progress) -> float:
    plan = make_plan(table, settings)
    samples, fits = plan.problem.samples, [*outer_fits(plan), *inner_fits(plan, settings)]
    small = at_most(
        int(np.clip(_TRIAL_CELLS // len(samples.label_counts), *_TRIAL_ROWS)), samples, 0
    )
    rows = np.arange(len(small.classes))
    steps, training = Holdout("trial", small, rows, rows).prepared(settings)
    tested = steps.of(small.values[:: max(len(fits[-1].training) // len(fits[-1].test), 1)])

    def seconds(learner: Learner) -> float:
        started = time.thread_time()
        with suppress(UserError):  # the run will leave it out
            # A learner's first use also loads its code, which the other fits will not have to.
            learner.fit(at_most(10, training, 0), 0, progress).probabilities(tested[:1])
            started = time.thread_time()
            learner.fit(training, 0, progress).probabilities(tested)
        once = time.thread_time() - started
        sizes = np.array([learner.rows_used(len(fit.training)) for fit in fits])
        growth = ((sizes / learner.rows_used(len(rows))) ** learner.growth).sum()
        return float(once * growth / min(learner.batch_size(samples), len(fits)))

    with running(seconds, settings.members, settings.jobs, progress) as finished:
        level0 = sum(cost for _, cost in finished)
    # A level-1 fit is taken to cost as much as a member's; the votes and the blend cost nothing.
    level1 = sum(not meta.encoding for meta in settings.metas) * len(plan.splits)
    level1 *= TRIAL_FOLDS if needs_trials(settings) else 1
    total = level0 * (1 + level1 / (len(fits) * len(settings.members)))
    return total / min(worker_count(settings.jobs), worker_count(0), len(fits))
