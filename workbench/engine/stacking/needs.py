"""The memory that a stacking run needs."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.size import Size, size_of
from workbench.engine.evaluation.holdout import task_bytes
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.calibration import unchanged
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.tree_memory import kept_rank_bytes
from workbench.engine.runtime.memory import Need, jobs_that_fit
from workbench.engine.stacking.encoding import MemberOutput, encode
from workbench.engine.stacking.fits import (
    encoding_of,
    member_fit_sizes,
    meta_fit_sizes,
    needs_inner_fits,
)
from workbench.engine.stacking.settings import StackSettings


def stack_jobs(plan: Plan, settings: StackSettings, new: Sequence[Learner]) -> int:
    """Return how many fits can run at once. Refuse a run in which not even one can."""
    need, advice = stack_need(plan, settings, new)
    return jobs_that_fit(need, settings.jobs, "This stack", advice)


def stack_need(plan: Plan, settings: StackSettings, new: Sequence[Learner]) -> tuple[Need, str]:
    """Return the memory for the `new` members and level 1, and the change that would save most."""
    size, fits = size_of(plan.problem.samples), member_fit_sizes(plan, settings)
    shares, entries = plan.problem.samples.no_outputs(1).nbytes, len(plan.blocks)
    trained = sum(len(split.training) for split in plan.splits)
    kept = (
        len(new) * shares * (entries + trained * needs_inner_fits(settings))
        + 8 * sum(map(sum, fits))
        + kept_rank_bytes(size)
        # Each learner's scores; then level 1's probabilities on its training rows too.
        + (len(settings.members) + 2 * len(settings.metas) + 3) * (shares + 24) * entries
        + len(settings.metas) * (shares + 24) * trained
    )
    most_tested = max(test for _, test in fits)
    waiting = len(new) * 2 * shares * most_tested
    training = size.with_rows(max(rows for rows, _ in fits))
    remedy = "Use another learner than" if settings.alone else "Leave out the member"
    tasks = {
        f"{remedy} {one.label}": waiting
        + task_bytes(one, training, most_tested, len(fits), settings.steps)
        for one in new
    }
    rows, tested = max(meta_fit_sizes(plan, settings))
    for meta in settings.metas:
        table = _level1_size(size.with_rows(rows), settings, meta)
        whole = 8 * (rows + tested) * table.columns
        task = whole + task_bytes(meta, table, tested, len(plan.splits), ())
        change = "Use fewer members" if meta.encoding else f"Replace {meta.label} at level 1"
        tasks[change] = max(task, tasks.get(change, 0))
    change = max(tasks, key=lambda one: tasks[one], default="")  # A variant may fit nothing.
    need = Need(kept, tasks.get(change, 1))
    if kept > need.each:
        change = "Use fewer folds, repeats or members"
    return need, f"{change}, or {size.savings}."


def _level1_size(size: Size, settings: StackSettings, meta: Learner) -> Size:
    nothing = np.zeros((1, size.classes), np.float32), unchanged(size.classes)
    outputs = [MemberOutput(member, *nothing) for member in settings.members]
    return size._replace(label_counts=encode(outputs, encoding_of(meta, settings))[1])
