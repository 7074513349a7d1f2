"""Prediction intervals in a stack. Each split fits its rules on its own training rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.conformal import IntervalRule, fit_interval_rule
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.runtime.arrays import Floats, Ints, Outputs
from workbench.engine.stacking.level0 import seen_by_level_1
from workbench.engine.stacking.result import MemberRun


def interval_rule(
    plan: Plan, runs: Sequence[MemberRun], split: int, count: int, merged: Outputs | None = None
) -> IntervalRule:
    """Fit a rule on the first `count` rows that level 1 sees in a split.

    `merged` has level 1's held-out predictions for them. Without it, the rule is for one member.
    """
    rows: Ints = np.concatenate(plan.splits[split][1:])[:count]
    members = _members(plan, runs, split)[:count]
    predicted = (members if merged is None else merged)[:count, 0].astype(np.float64)
    return fit_interval_rule(plan.problem.samples.without_values(rows), predicted, members)


def with_intervals(
    tested: Predictions,
    plan: Plan,
    runs: Sequence[MemberRun],
    split: int,
    merged: Outputs | None = None,
) -> Predictions:
    """Return a split's predictions, with their intervals if the target is continuous."""
    if tested.task is Task.CLASSIFICATION:
        return tested
    count = len(plan.splits[split].training)
    rule = interval_rule(plan, runs, split, count, merged)
    outputs = rule.outputs(tested.predicted, _members(plan, runs, split)[count:])
    return replace(tested, predicted=outputs[:, 0].copy(), bounds=outputs[:, 1:].copy())


def _members(plan: Plan, runs: Sequence[MemberRun], split: int) -> Floats:
    return np.hstack([seen_by_level_1(plan, run, split) for run in runs], dtype=np.float64)
