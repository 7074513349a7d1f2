"""The members' predictions on rows that they did not learn from."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from workbench.engine.arrays import Floats, Ints, Singles
from workbench.engine.diversity import measure_diversity
from workbench.engine.evaluation.calibration import Calibration, fit_calibration, unchanged
from workbench.engine.evaluation.folds import inner_folds
from workbench.engine.evaluation.holdout import Holdout, predict_holdouts
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.learner import Learner
from workbench.engine.parallel import running
from workbench.engine.progress import Progress
from workbench.engine.stacking.result import MemberResults, MemberRun, Score
from workbench.engine.stacking.settings import StackSettings

_SHARED_FITS = range(5, 21)  # with fewer folds the inner fits starve; with more they are too many
_INNER_FOLDS = 5
_MOST_LIVE_UPDATES = 20


def outer_fits(plan: Plan) -> list[Holdout]:
    return [Holdout(name, plan.problem.samples, *rows) for name, *rows in plan.splits]


def inner_fits(plan: Plan, settings: StackSettings) -> dict[Holdout, list[tuple[int, slice]]]:
    """Each fit, and which of its predictions serve which split."""
    samples, splits = plan.problem.samples, plan.splits
    fits: dict[Holdout, list[tuple[int, slice]]] = {}
    if settings.protocol != "nested":
        return fits
    if plan.folds in _SHARED_FITS:
        # The fit without folds i and j predicts j for outer fold i, and i for outer fold j.
        for first in range(0, len(splits), plan.folds):
            for i, j in combinations(range(first, first + plan.folds), 2):
                test, size = np.concatenate((splits[i].test, splits[j].test)), len(splits[i].test)
                training = np.delete(np.arange(len(samples.classes)), test)
                holdout = Holdout(f"{splits[i].name} and {splits[j].name}", samples, training, test)
                fits[holdout] = [(j, slice(size)), (i, slice(size, None))]
        return fits
    for index, split in enumerate(splits):
        parts = inner_folds(plan.problem, split.training, _INNER_FOLDS, settings.seed)
        for part, rows in enumerate(parts):
            fits[Holdout(f"{split.name} part {part}", samples, *rows)] = [(index, slice(None))]
    return fits


def fit_members(
    plan: Plan,
    settings: StackSettings,
    known: Sequence[MemberRun],
    share: float,
    progress: Progress,
) -> tuple[list[MemberRun], dict[Learner, str]]:
    """Those members that are not yet `known`, and why any failed. `share` is of the progress."""
    samples, splits, entries = plan.problem.samples, plan.splits, plan.entries
    outer = {run.learner: run.outer for run in known if run.learner in settings.members}
    new = [learner for learner in settings.members if learner not in outer]
    if not new:
        return [], {}
    tests = {holdout: index for index, holdout in enumerate(outer_fits(plan))}
    served = inner_fits(plan, settings)

    def room(rows: Ints) -> Singles:
        return np.zeros((len(rows), samples.class_count), np.float32)

    outer |= {learner: room(plan.blocks) for learner in new}
    inner = {learner: tuple(room(split.training) for split in splits if served) for learner in new}
    finished: defaultdict[int, int] = defaultdict(int)
    live, fits_done, fits = None, 0, len(new) * (len(tests) + len(served))

    def receive(learner: Learner, holdout: Holdout, probabilities: Floats) -> None:
        nonlocal live, fits_done
        fits_done += 1
        for index, part in served.get(holdout, ()):
            places = np.searchsorted(splits[index].training, holdout.test[part])
            inner[learner][index][places] = probabilities[part]
        if holdout in tests:
            outer[learner][entries[tests[holdout]]] = probabilities
            finished[tests[holdout]] += 1
            done = [index for index in finished if finished[index] == len(new)]
            news = len(done) - (live.folds_done if live else 0)
            if news > len(splits) // _MOST_LIVE_UPDATES or (news and len(done) == len(splits)):
                tested = np.r_[tuple(entries[index] for index in done)]
                scores = [score_of(plan, one, outer[one], tested) for one in settings.members]
                live = member_results(scores, len(done), len(splits))
        message = "Making the predictions that level 1 learns from"
        if sum(finished.values()) < len(new) * len(splits):
            message = "Testing the members"
        progress.report(share * fits_done / fits, message, live)

    failures = predict_holdouts(new, [list(tests), list(served)], settings, progress, receive)
    runs = [MemberRun(one, outer[one], inner[one], ()) for one in new if one not in failures]
    return _calibrated(plan, runs, settings, progress), failures


def seen_by_level_1(plan: Plan, run: MemberRun, split: int) -> Singles:
    """(the split's training rows and then its test rows, classes)"""
    if run.inner:
        return np.concatenate((run.inner[split], run.outer[plan.entries[split]]))
    # The paper's protocol: the training rows' predictions come from fits that saw the test rows.
    count = len(plan.problem.table_rows)
    repeat = slice(split // plan.folds * count, (split // plan.folds + 1) * count)
    by_row: Singles = run.outer[repeat][np.argsort(plan.rows[repeat])]
    return by_row.take(np.concatenate((plan.splits[split].training, plan.splits[split].test)), 0)


def _calibrated(
    plan: Plan, runs: list[MemberRun], settings: StackSettings, progress: Progress
) -> list[MemberRun]:
    """Balancing bends every learner's probabilities towards the rare classes; this undoes it."""
    samples = plan.problem.samples

    def calibrate(run: MemberRun, split: int) -> Calibration:
        if not (run.learner.needs_calibration or settings.balance):
            return unchanged(samples.class_count)
        progress.check()
        rows = plan.splits[split].training
        seen = seen_by_level_1(plan, run, split)[: len(rows)]
        return fit_calibration(seen, samples.classes[rows], samples.weights[rows], settings.balance)

    def work(run: MemberRun) -> tuple[Calibration, ...]:
        return tuple(calibrate(run, split) for split in range(len(plan.splits)))

    with running(work, runs, settings.jobs, progress) as finished:
        return [MemberRun(run.learner, run.outer, run.inner, fitted) for run, fitted in finished]


def score_of(plan: Plan, learner: Learner, raw: Singles, entries: Ints | slice) -> Score:
    rows, samples = plan.rows[entries], plan.problem.samples
    shares = raw[entries]
    predictions = Predictions(
        samples.classes[rows], samples.weights[rows], shares.argmax(1), shares
    )
    return Score(learner, predictions)


def member_results(scores: Sequence[Score], done: int, splits: int) -> MemberResults:
    hits = np.array([score.predictions.hits for score in scores])
    diversity = measure_diversity(hits, scores[0].predictions.weights)
    return MemberResults(tuple(scores), diversity, done, splits)
