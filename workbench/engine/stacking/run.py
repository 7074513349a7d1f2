"""One stacking run, from table to result; and variants of it that refit no member."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data.problem import task_of
from workbench.engine.data.table import Table
from workbench.engine.evaluation.costs import refuse_free_guess
from workbench.engine.evaluation.curves import thresholded
from workbench.engine.evaluation.metrics import joined
from workbench.engine.evaluation.plan import Plan, make_plan
from workbench.engine.evaluation.result import two_classes
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.alone import decided_alone
from workbench.engine.stacking.choosing import best_members, choose_level_1, stacked
from workbench.engine.stacking.fits import needs_inner_fits
from workbench.engine.stacking.forecast import Forecast
from workbench.engine.stacking.intervals import with_intervals
from workbench.engine.stacking.level0 import (
    calibrated,
    fit_members,
    live_results,
    member_predictions,
)
from workbench.engine.stacking.level1 import fit_metas
from workbench.engine.stacking.limit import AUTO
from workbench.engine.stacking.needs import stack_jobs
from workbench.engine.stacking.result import Choice, MemberRun, Score, StackResult
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.stacking.subsets import search_fronts
from workbench.engine.stacking.tracking import Tracker

_BALANCE_WITH_COSTS = (
    "Balancing was used only in training. The probabilities were then brought back to "
    "the true class shares, so that only the costs decide how much a rare class counts."
)


def run_stack(
    table: Table, settings: StackSettings, progress: Progress, threshold: float | None = None
) -> StackResult:
    """Test a stack. Partial results are `MemberResults`, or None before the first fold is done."""
    started, settings = time.perf_counter(), settings.for_task(task_of(table))
    plan = make_plan(table, settings)
    settings = settings.judged_fairly()
    if (threshold is not None or settings.tune_threshold) and not two_classes(plan, settings):
        raise UserError("A threshold needs two classes. Leave it out, or merge labels.")
    result = stack_on_plan(table, plan, settings, progress)
    if threshold is not None:
        result = with_threshold(result, threshold)
    return replace(result, seconds=time.perf_counter() - started)


def restack(earlier: StackResult, settings: StackSettings, progress: Progress) -> StackResult:
    """Run the stack again with other settings. Members that `earlier` has stored are reused."""
    if not settings.fits_members_as(earlier.settings):
        return run_stack(earlier.table, settings, progress)
    result = stack_on_plan(earlier.table, earlier.plan, settings, progress, earlier.stored)
    viewing = {"positive": settings.positive, "jobs": settings.jobs}
    if settings.prune == AUTO:  # The training rows alone settle it.
        viewing["prune"] = AUTO
    if earlier.hindsight or settings != earlier.settings.changed(**viewing):
        return replace(result, hindsight=True)
    return result


def as_in_paper(nested: StackResult, progress: Progress) -> StackResult:
    """Return the same run under the paper's protocol. No member is refitted."""
    members = tuple(run.learner for run in nested.runs)
    settings = nested.settings.changed(protocol="paper", members=members)
    runs = [replace(run, inner=()) for run in nested.runs]
    runs = calibrated(nested.plan, runs, settings, progress)
    return stack_on_plan(nested.table, nested.plan, settings, progress, runs)


def with_threshold(result: StackResult, threshold: float) -> StackResult:
    """Return a two-class result in which a row is positive from this probability on."""
    assert result.two_classes
    stack = thresholded(result.stack, *result.two_classes, threshold)
    choices = tuple(replace(choice, threshold=threshold) for choice in result.choices)
    return replace(result, stack=stack, choices=choices, hindsight=True).scored()


def stack_on_plan(
    table: Table,
    plan: Plan,
    settings: StackSettings,
    progress: Progress,
    known: Sequence[MemberRun] = (),
) -> StackResult:
    """Test a stack on the splits of this plan. The `known` members are not fitted again."""
    started, limit = time.perf_counter(), settings.limit
    two_classes(plan, settings)  # A wrong positive class is refused before any fit.
    prices = (
        dict(zip(settings.members, limit.prices_of(settings.members), strict=True)) if limit else {}
    )
    notes = _about_costs(plan, settings)
    known = [run for run in known if run.inner or not needs_inner_fits(settings)]
    unknown = [one for one in settings.members if one not in {run.learner for run in known}]
    within_memory = settings.changed(jobs=stack_jobs(plan, settings, unknown))
    tracker = Tracker(Forecast(plan, settings, unknown), progress)
    new, failures = fit_members(plan, within_memory, known, tracker)
    new.sort(key=lambda run: settings.members.index(run.learner))  # not as they happened to finish
    timed = tracker.forecast.level0.seconds_a_row
    new = [replace(run, seconds_a_row=timed[run.learner]) for run in new]
    stored = {run.learner: run for run in (*known, *new)}
    runs = [stored[learner] for learner in settings.members if learner in stored]
    if settings.alone and not runs:
        raise UserError(f"{settings.members[0].title} failed. {next(iter(failures.values()))}")
    notes += _left_out(failures, "member", len(runs))
    # A stack whose other members have all failed has nothing to merge either.
    if alone := settings.alone or len(runs) == 1 < len(settings.members):
        metas, failures = {runs[0].learner: decided_alone(plan, runs[0], settings)}, {}
        scores = [Score(learner, joined(run.tested)) for learner, run in metas.items()]
    else:
        scores = [_member_score(plan, settings, run) for run in runs]
    members = live_results(plan, settings, scores, len(plan.splits))
    kept = [runs] * (len(plan.splits) + 1)  # The last are the saved model's.
    if not alone:
        tracker.begin_level1(members)
        if limit:
            own = [prices[run.learner] for run in runs]
            kept = search_fronts(plan, runs, own, within_memory, progress).kept(runs, limit)
        metas, failures = fit_metas(plan, kept[:-1], within_memory, tracker)
    tracker.finish()
    notes += _left_out(failures, "level-1 learner", len(metas))
    level_1, best = (
        choose_level_1(plan, metas, settings),
        best_members(plan, runs, scores, settings),
    )
    *dropped, pruned = (tuple(run.learner for run in runs if run not in some) for some in kept)
    choices = tuple(
        Choice(meta, member, threshold, own)
        for (meta, threshold), member, own in zip(level_1, best, dropped, strict=True)
    )
    return StackResult(
        table=table,
        settings=settings,
        plan=plan,
        stored=tuple(stored.values()),
        members=members,
        metas=tuple(Score(meta, joined(run.tested)) for meta, run in metas.items() if not alone),
        choices=choices,
        stack=stacked(plan, metas, level_1, settings),
        pruned=pruned,
        notes=(*plan.notes, *notes),
        seconds=time.perf_counter() - started,
    ).scored()


def _left_out(failures: dict[Learner, str], kind: str, working: int) -> list[str]:
    notes = [
        f"The {kind} {one.label} failed, and was left out. {why}" for one, why in failures.items()
    ]
    if not working:
        raise UserError(f"Every {kind} failed. {next(iter(failures.values()))}")
    return sorted(notes)


def _member_score(plan: Plan, settings: StackSettings, run: MemberRun) -> Score:
    parts = []
    for split, entries in enumerate(plan.entries):
        own = member_predictions(plan, settings, run, split, plan.rows[entries], run.outer[entries])
        parts.append(with_intervals(own, plan, [run], split))
    return Score(run.learner, joined(parts))


def _about_costs(plan: Plan, settings: StackSettings) -> list[str]:
    """Refuse costs that do not fit the table. Return what the user should know of them."""
    if not (costs := settings.mistake_costs):
        return []
    labels, present = plan.problem.target.labels, np.unique(plan.problem.samples.classes)
    refuse_free_guess(costs.matrix(labels)[np.ix_(present, present)], [labels[n] for n in present])
    return [_BALANCE_WITH_COSTS] if settings.balance else []
