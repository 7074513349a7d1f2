"""The level-1 learners' predictions, and what each split's training rows choose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.evaluation.decision import predictions_of
from workbench.engine.evaluation.folds import inner_folds
from workbench.engine.evaluation.holdout import Holdout, Watch, predict_holdouts
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Floats, Ints, Outputs
from workbench.engine.runtime.parallel import worker_count
from workbench.engine.stacking.encoding import MemberOutput, encode
from workbench.engine.stacking.fits import TRIAL_FOLDS, encoding_of, needs_trials
from workbench.engine.stacking.intervals import with_intervals
from workbench.engine.stacking.level0 import seen_by_level_1
from workbench.engine.stacking.result import MemberRun, split_decision_weights
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.stacking.tracking import Tracker

_CELLS_AT_ONCE = 10_000_000


@dataclass(frozen=True, eq=False)
class MetaRun:
    """One level-1 learner, split by split."""

    tested: list[Predictions]
    tried: list[Predictions]
    """On the training rows, by folds within them. Only where something is to be chosen."""


def level1_holdout(plan: Plan, runs: Sequence[MemberRun], split: int, encoding: str) -> Holdout:
    """Return the table that level 1 learns from and is tested on in one split."""
    name, training, test = plan.splits[split]
    outputs = [
        MemberOutput(run.learner, seen_by_level_1(plan, run, split), run.calibrations[split])
        for run in runs
    ]
    rows = np.concatenate((training, test))
    table = plan.problem.samples.without_values(rows).with_values(*encode(outputs, encoding))
    table = replace(table, log_scale=False)  # The members predict in the target's own units.
    places = np.arange(len(rows))
    return Holdout(f"level 1 {name}", table, places[: len(training)], places[len(training) :])


def fit_metas(
    plan: Plan, kept: Sequence[Sequence[MemberRun]], settings: StackSettings, tracker: Tracker
) -> tuple[dict[Learner, MetaRun], dict[Learner, str]]:
    """Fit the level-1 learners, on the members that each split has `kept`.

    Return the runs of those that worked, and why any failed.
    """
    splits, samples = range(len(plan.splits)), plan.problem.samples
    outputs = {
        meta: [samples.no_outputs(len(training) + len(test)) for _, training, test in plan.splits]
        for meta in settings.metas
    }
    failures: dict[Learner, str] = {}
    split_of: dict[Holdout, int] = {}
    progress, watch = tracker.progress, Watch(tracker.forecast.level1, tracker.report)

    def receive(meta: Learner, holdout: Holdout, found: Floats) -> None:
        outputs[meta][split_of[holdout]][holdout.test] = found
        tracker.report()

    # Level 1 sees calibrated members and the true class shares, so its probabilities are true too.
    plain = settings.changed(steps=(), balance=False)
    cells = len(plan.problem.table_rows) * max(map(len, kept)) * samples.output_count
    at_once = max(_CELLS_AT_ONCE // cells, worker_count(settings.jobs))
    for encoding in dict.fromkeys(encoding_of(meta, settings) for meta in outputs):
        metas = [meta for meta in outputs if encoding_of(meta, settings) == encoding]
        for first in splits[::at_once]:
            split_of.clear()
            for split in splits[first : first + at_once]:
                progress.check()
                holdouts = _holdouts(plan, kept[split], split, encoding, settings)
                split_of |= dict.fromkeys(holdouts, split)
            failures |= predict_holdouts(metas, [list(split_of)], plain, progress, receive, watch)
    worked = [meta for meta in outputs if meta not in failures]
    return {meta: _decided(plan, kept, outputs[meta], settings) for meta in worked}, failures


def _holdouts(
    plan: Plan, runs: Sequence[MemberRun], split: int, encoding: str, settings: StackSettings
) -> list[Holdout]:
    whole, rows = level1_holdout(plan, runs, split, encoding), plan.splits[split].training
    return [whole, *(trial_holdouts(plan, whole, rows, settings) if needs_trials(settings) else ())]


def trial_holdouts(
    plan: Plan, whole: Holdout, rows: Ints, settings: StackSettings
) -> Iterator[Holdout]:
    """Yield folds of the level-1 table's first rows, which stand for these rows of the samples."""
    places = np.empty(len(plan.problem.table_rows), np.int64)
    places[rows] = np.arange(len(rows))
    for part, sides in enumerate(inner_folds(plan.problem, rows, TRIAL_FOLDS, settings.seed)):
        yield Holdout(f"{whole.name} part {part}", whole.samples, *(places[one] for one in sides))


def _decided(
    plan: Plan, kept: Sequence[Sequence[MemberRun]], outputs: list[Outputs], settings: StackSettings
) -> MetaRun:
    rows_of, run = plan.problem.samples.without_values, MetaRun([], [])
    for split, ((_, training, test), own) in enumerate(zip(plan.splits, outputs, strict=True)):
        factors = split_decision_weights(plan, training, settings)
        tested = predictions_of(rows_of(test), own[len(training) :], factors)
        run.tested.append(with_intervals(tested, plan, kept[split], split, own))
        if needs_trials(settings):
            run.tried.append(predictions_of(rows_of(training), own[: len(training)], factors))
    return run
