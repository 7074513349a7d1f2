"""The members' predictions on rows that they did not learn from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.evaluation.decision import decide, predictions_of
from workbench.engine.evaluation.diversity import diversity_of
from workbench.engine.evaluation.holdout import Holdout, Watch, predict_holdouts
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.result import cost_weights
from workbench.engine.evaluation.uncertainty import score_of_test
from workbench.engine.learners.calibration import Calibration, fit_calibration, unchanged
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Floats, Ints, Outputs
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress, Update
from workbench.engine.stacking.fits import inner_fits, outer_fits
from workbench.engine.stacking.result import MemberResults, MemberRun, Score
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.stacking.tracking import Tracker

_MOST_LIVE_UPDATES = 20


def fit_members(
    plan: Plan, settings: StackSettings, known: Sequence[MemberRun], tracker: Tracker
) -> tuple[list[MemberRun], dict[Learner, str]]:
    """Fit the members that are not yet `known`. Return their runs, and why any failed."""
    samples, splits, entries = plan.problem.samples, plan.splits, plan.entries
    outer = {run.learner: run.outer for run in known if run.learner in settings.members}
    new, progress = [one for one in settings.members if one not in outer], tracker.progress
    if not new:
        return [], {}
    tests = {holdout: index for index, holdout in enumerate(outer_fits(plan))}
    served = {}
    for holdout, serves in inner_fits(plan, settings):
        progress.check()
        served[holdout] = serves

    def room(rows: Ints) -> Outputs:
        return samples.no_outputs(len(rows))

    outer |= {learner: room(plan.blocks) for learner in new}
    inner = {learner: tuple(room(split.training) for split in splits if served) for learner in new}
    finished: defaultdict[int, int] = defaultdict(int)
    chosen: dict[tuple[Learner, Holdout], Learner] = {}
    members, by_cost = settings.members, cost_weights(plan, settings)
    tracker.message = "Testing the learner" if settings.alone else "Testing the members"

    def receive(learner: Learner, holdout: Holdout, outputs: Floats) -> None:
        for index, part in served.get(holdout, ()):
            places = np.searchsorted(splits[index].training, holdout.test[part])
            inner[learner][index][places] = outputs[part]
        if holdout in tests:
            outer[learner][entries[tests[holdout]]] = outputs
            finished[tests[holdout]] += 1
            done = [index for index in finished if finished[index] == len(new)]
            news = len(done) - (tracker.members.folds_done if tracker.members else 0)
            if news > len(splits) // _MOST_LIVE_UPDATES or (news and len(done) == len(splits)):
                tested = np.r_[tuple(entries[index] for index in done)]
                scores = [score_of(plan, one, outer[one], tested, by_cost) for one in members]
                ended = tuple(splits[index] for index in done)
                so_far = replace(plan, splits=ended, blocks=plan.blocks[tested])
                tracker.members = live_results(so_far, settings, scores, len(splits))
            if len(done) == len(splits) and served:
                tracker.message = "Predicting the training rows by inner folds"
                if not settings.alone:
                    tracker.message = "Making the predictions that level 1 learns from"
        tracker.remark = ""
        tracker.report()

    def hear(learner: Learner, holdout: Holdout, update: Update) -> None:
        tracker.remark = f"{learner.title}: {update.message}"
        if holdout in tests and isinstance(update.partial, tuple) and update.partial:
            tracker.layers[learner, holdout] = update.partial

    def chose(learner: Learner, holdout: Holdout, settled: Learner) -> None:
        chosen[learner, holdout] = settled

    def run_of(learner: Learner) -> MemberRun:
        layers = filter(None, (tracker.layers.get((learner, holdout)) for holdout in tests))
        settled = tuple(chosen[learner, holdout] for holdout in tests if learner.tuned)
        return MemberRun(learner, outer[learner], inner[learner], (), tuple(layers), settled)

    watch = Watch(tracker.forecast.level0, tracker.report, hear, chose)
    failures = predict_holdouts(
        new, [list(tests), list(served)], settings, progress, receive, watch
    )
    runs = [run_of(learner) for learner in new if learner not in failures]
    return calibrated(plan, runs, settings, progress), failures


def seen_by_level_1(plan: Plan, run: MemberRun, split: int) -> Outputs:
    """Return a member's outputs for the split's training rows and then its test rows."""
    if run.inner:
        return np.concatenate((run.inner[split], run.outer[plan.entries[split]]))
    # The paper's protocol: the training rows' predictions come from fits that saw the test rows.
    count = len(plan.problem.table_rows)
    repeat = slice(split // plan.folds * count, (split // plan.folds + 1) * count)
    by_row: Outputs = run.outer[repeat][np.argsort(plan.rows[repeat])]
    return by_row.take(np.concatenate((plan.splits[split].training, plan.splits[split].test)), 0)


def calibrated(
    plan: Plan, runs: list[MemberRun], settings: StackSettings, progress: Progress
) -> list[MemberRun]:
    """Return the runs with a calibration for each split.

    Balancing shifts every learner's probabilities towards the rare classes, and this undoes it.
    """
    samples = plan.problem.samples

    def calibrate(run: MemberRun, split: int) -> Calibration:
        has_rows = run.inner or settings.protocol == "paper"  # A learner alone may have none.
        if not (has_rows and (run.learner.needs_calibration or settings.balance)):
            return unchanged(samples.output_count)
        progress.check()
        rows = plan.splits[split].training
        seen = seen_by_level_1(plan, run, split)[: len(rows)]
        classes, weights = samples.classes[rows], samples.weights[rows]
        return fit_calibration(seen, classes, weights, settings.balance, progress)

    def work(run: MemberRun) -> tuple[Calibration, ...]:
        return tuple(calibrate(run, split) for split in range(len(plan.splits)))

    with running(work, runs, settings.jobs, progress) as finished:
        return [replace(run, calibrations=fitted) for run, fitted in finished]


def score_of(
    plan: Plan, learner: Learner, raw: Outputs, entries: Ints | slice, by_cost: Floats | None = None
) -> Score:
    """Return a learner's predictions for these entries, from its outputs for all of them."""
    rows = plan.problem.samples.without_values(plan.rows[entries])
    return Score(learner, predictions_of(rows, raw[entries], by_cost))


def member_predictions(
    plan: Plan, settings: StackSettings, run: MemberRun, split: int, rows: Ints, raw: Outputs
) -> Predictions:
    """Return what a member alone predicts for these rows, from its `raw` output in that split.

    The probabilities are calibrated. The classes are its own, unless costs choose them.
    """
    samples, shares = plan.problem.samples.without_values(rows), run.calibrations[split].of(raw)
    by_cost = cost_weights(plan, settings, plan.splits[split].training)
    predictions = predictions_of(samples, shares, by_cost)
    if by_cost is not None or shares is raw:
        return predictions
    return replace(predictions, predicted=decide(raw, None))


def live_results(
    so_far: Plan, settings: StackSettings, scores: Sequence[Score], splits: int
) -> MemberResults:
    """As `member_results`, with figures to show. `so_far` has the splits that have ended."""
    metric = settings.metric_for(so_far.problem.target.labels)
    figures = tuple(score_of_test(so_far, metric, score.predictions) for score in scores)
    return replace(member_results(scores, len(so_far.splits), splits), so_far=figures)


def member_results(scores: Sequence[Score], done: int, splits: int) -> MemberResults:
    """Collect the members' scores and their diversity, after `done` of the splits."""
    diversity = diversity_of([score.predictions for score in scores])
    return MemberResults(tuple(scores), diversity, done, splits)
