"""The level-1 learners' predictions, and what each split's training rows choose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.engine.evaluation.decision import decide
from workbench.engine.evaluation.folds import inner_folds
from workbench.engine.evaluation.holdout import Holdout, Watch, predict_holdouts
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Floats, Ints, Singles
from workbench.engine.runtime.parallel import worker_count
from workbench.engine.stacking.encoding import MemberOutput, encode
from workbench.engine.stacking.fits import TRIAL_FOLDS, encoding_of, needs_trials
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
    places = np.arange(len(rows))
    return Holdout(f"level 1 {name}", table, places[: len(training)], places[len(training) :])


def fit_metas(
    plan: Plan, kept: Sequence[Sequence[MemberRun]], settings: StackSettings, tracker: Tracker
) -> tuple[dict[Learner, MetaRun], dict[Learner, str]]:
    """Fit the level-1 learners, on the members that each split has `kept`.

    Return the runs of those that worked, and why any failed.
    """
    splits, classes = range(len(plan.splits)), plan.problem.samples.class_count
    shares = {
        meta: [
            np.zeros((len(training) + len(test), classes), np.float32)
            for _, training, test in plan.splits
        ]
        for meta in settings.metas
    }
    failures: dict[Learner, str] = {}
    split_of: dict[Holdout, int] = {}
    progress, watch = tracker.progress, Watch(tracker.forecast.level1, tracker.report)

    def receive(meta: Learner, holdout: Holdout, probabilities: Floats) -> None:
        shares[meta][split_of[holdout]][holdout.test] = probabilities
        tracker.report()

    # Level 1 sees calibrated members and the true class shares, so its probabilities are true too.
    plain = settings.changed(steps=(), balance=False)
    cells = len(plan.problem.table_rows) * max(map(len, kept)) * classes
    at_once = max(_CELLS_AT_ONCE // cells, worker_count(settings.jobs))
    for encoding in dict.fromkeys(encoding_of(meta, settings) for meta in shares):
        metas = [meta for meta in shares if encoding_of(meta, settings) == encoding]
        for first in splits[::at_once]:
            split_of.clear()
            for split in splits[first : first + at_once]:
                progress.check()
                holdouts = _holdouts(plan, kept[split], split, encoding, settings)
                split_of |= dict.fromkeys(holdouts, split)
            failures |= predict_holdouts(metas, [list(split_of)], plain, progress, receive, watch)
    worked = [meta for meta in shares if meta not in failures]
    return {meta: _decided(plan, shares[meta], settings) for meta in worked}, failures


def _holdouts(
    plan: Plan, runs: Sequence[MemberRun], split: int, encoding: str, settings: StackSettings
) -> list[Holdout]:
    whole, rows = level1_holdout(plan, runs, split, encoding), plan.splits[split].training
    holdouts = [whole]
    if needs_trials(settings):
        for part, sides in enumerate(inner_folds(plan.problem, rows, TRIAL_FOLDS, settings.seed)):
            training, test = (np.searchsorted(rows, side) for side in sides)
            holdouts.append(Holdout(f"{whole.name} part {part}", whole.samples, training, test))
    return holdouts


def _decided(plan: Plan, shares: list[Singles], settings: StackSettings) -> MetaRun:
    samples, run = plan.problem.samples, MetaRun([], [])

    def decided(rows: Ints, probabilities: Singles, factors: Floats) -> Predictions:
        predicted = decide(probabilities, factors)
        return Predictions(samples.classes[rows], samples.weights[rows], predicted, probabilities)

    for (_, training, test), probabilities in zip(plan.splits, shares, strict=True):
        factors = split_decision_weights(plan, training, settings)
        run.tested.append(decided(test, probabilities[len(training) :], factors))
        if needs_trials(settings):
            run.tried.append(decided(training, probabilities[: len(training)], factors))
    return run
