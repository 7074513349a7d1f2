"""Refits the models that a run tested, each with rows that it has not seen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.result import Entrant
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.alone import own_calibration
from workbench.engine.stacking.combiners import MajorityVote, MeanVote
from workbench.engine.stacking.fits import encoding_of, outer_fits
from workbench.engine.stacking.model import Member, StackModel, alone, fit_learners, fit_level1
from workbench.engine.stacking.result import StackResult

_MOST_SPLITS = 10
_LEAST_ROWS = 60
_LENT_UNITS = 3
_LARGE_GROUP = 20
_VOTES = {Task.CLASSIFICATION: MajorityVote(), Task.REGRESSION: MeanVote()}


class Tested(NamedTuple):
    model: StackModel
    rows: Ints
    """Test rows of its split."""
    donors: Ints
    """The rows whose values those may be given. A model can know a training row by heart."""


def tested_splits(plan: Plan, most_rows: int, random: np.random.Generator) -> list[int]:
    """Choose splits of the first repeat. Of many tiny ones, enough for some dozens of rows."""
    chosen: list[int] = []
    rows = 0
    for split in random.permutation(max(plan.folds, 1)).tolist():
        if rows < most_rows and (len(chosen) < _MOST_SPLITS or rows < _LEAST_ROWS):
            chosen.append(split)
            rows += len(plan.splits[split].test)
    return chosen


def units_of(plan: Plan) -> Ints:
    """Each row's group, or its own number if the rows are independent."""
    groups = plan.problem.groups
    return np.arange(len(plan.problem.samples.classes)) if groups is None else groups


def refit(
    result: StackResult,
    entrant: Entrant,
    split: int,
    random: np.random.Generator,
    progress: Progress,
) -> Tested:
    """Fit the entrant as it was tested in that split.

    If one row or one small group was tested, a few others are kept from the members, as donors.
    """
    holdout, units = outer_fits(result.plan)[split], units_of(result.plan)
    test = donors = holdout.test
    classes = np.unique(holdout.samples.classes[test])
    if len(np.unique(units[test])) == 1 and (len(test) < _LARGE_GROUP or len(classes) == 1):
        others = np.unique(units[holdout.training])
        lent = random.permutation(others)[: np.clip(len(others) // 5, 1, _LENT_UNITS)]
        is_lent = np.isin(units[holdout.training], lent)
        donors = holdout.training[is_lent]
        holdout = replace(holdout, training=holdout.training[~is_lent])

    runs = result.runs if entrant.kind == "vote" else result.kept(split)
    if entrant.kind == "member":
        runs = [run for run in result.runs if run.learner.key == entrant.key]
    steps, models = fit_learners([run.learner for run in runs], holdout, result, progress)
    members = tuple(Member(*models[r.learner], r.calibrations[split]) for r in runs)
    if result.alone:
        calibration = own_calibration(
            result.plan, runs[0], split, holdout.training, result.settings
        )
        members = (replace(members[0], calibration=calibration),)
    if entrant.kind == "member":
        return Tested(alone(steps, members[0]), test, donors)
    meta = _VOTES[result.task] if entrant.kind == "vote" else result.choices[split].meta
    if entrant.kind == "meta":
        meta = next(score.learner for score in result.metas if score.learner.key == entrant.key)
    level1, encoding = fit_level1(result, meta, progress, split), encoding_of(meta, result.settings)
    unweighted = np.ones(holdout.samples.output_count)
    return Tested(StackModel(steps, members, encoding, level1.model, unweighted), test, donors)
