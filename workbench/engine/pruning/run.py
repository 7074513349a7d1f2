"""One pruning run: the final pool's front, and a test of the whole method."""

import time
from dataclasses import replace

import numpy as np

from workbench.engine.data.problem import Problem, task_of
from workbench.engine.data.size import size_of
from workbench.engine.data.table import Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.folds import separable_parts
from workbench.engine.evaluation.metrics import Predictions, by_class, joined
from workbench.engine.evaluation.plan import Plan, final_rows, make_plan
from workbench.engine.evaluation.result import two_classes
from workbench.engine.evaluation.uncertainty import Estimate, estimate
from workbench.engine.pruning.errors import as_error, error_of, errors_of_sums
from workbench.engine.pruning.final import describe_pool
from workbench.engine.pruning.front import Front
from workbench.engine.pruning.needs import prune_jobs
from workbench.engine.pruning.result import MethodScore, PoolSearch, PruneResult
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.tracking import FINAL, Tracker
from workbench.engine.pruning.trial import Outcome, Trial, final_seed, rows_and_seed
from workbench.engine.pruning.validation import PoolRows, pool_rows, train_pool
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress


def run_prune(table: Table, settings: PruneSettings, progress: Progress) -> PruneResult:
    """Prune a pool, and test the methods.

    Partial results are `PoolSearch`, or None before the search has begun. With a deep forest they
    come within `Growing`, which has the final pool's layers.
    """
    started, settings = time.perf_counter(), settings.for_task(task_of(table))
    names, plan = settings.tested_methods, make_plan(table, settings)
    two_classes(plan, settings)  # It refuses a wrong positive class before any work is done.
    tested = [len(split.test) for split in plan.splits]
    jobs = prune_jobs(size_of(plan.problem.samples), settings, tested)
    tracker = Tracker(settings, names, len(tested), progress)
    # The pools share the sorting of the table. The result gets the plan that holds none of that.
    problem = replace(plan.problem, samples=plan.problem.samples.remembering())
    sharing = replace(plan, problem=problem)

    def work(split: int) -> dict[str, Outcome]:
        if split == FINAL:
            rows = rows_and_seed(plan, settings, FINAL)[0]
            _search_final_pool(problem, rows, settings, progress, tracker)
            return {}
        with tracker.doing(split):
            trial, outcomes = Trial(sharing, settings, split, *tracker.hooks(split)), {}
        for name in names:
            with tracker.doing(split, name):
                outcomes[name] = trial.test(name)
        tracker.count_split()
        return outcomes

    with running(work, range(FINAL, len(tested)), jobs, progress, tracker.report) as finished:
        trials = dict(finished)
    test = plan.problem.samples.without_values(plan.rows)
    predictions, methods, by_size = {}, {}, {}
    for name in names:
        progress.check()
        outcomes = [trials[split].pop(name) for split in range(len(tested))]
        whole = joined(outcome.predictions for outcome in outcomes)
        predictions[name] = replace(whole, observed=test.observed, weights=test.weights)
        by_size[name] = errors_of_sums(plan, [one.by_size for one in outcomes], settings)
        methods[name] = _summarise(plan, settings, whole, outcomes, by_size[name])
    assert tracker.search is not None
    result = PruneResult(
        table=table,
        settings=settings,
        plan=plan,
        pool=tracker.search,
        predictions=predictions,
        held_out=by_size["mbpep"],
        methods=methods,
        notes=(*_long_table_notes(len(final_rows(plan, settings)), settings), *plan.notes),
        seconds=0.0,
    )
    return replace(result.scored(), seconds=time.perf_counter() - started)


def search_pool(problem: Problem, settings: PruneSettings, progress: Progress) -> PoolSearch:
    """Train the final pool and search for its front, without testing anything."""
    settings = settings.for_task(problem.samples.task)
    separable_parts(problem, 3)
    prune_jobs(size_of(problem.samples), settings, ())
    tracker = Tracker(settings, (), 0, progress)
    rows = pool_rows(problem, np.arange(len(problem.table_rows)), settings, final_seed(settings))
    _search_final_pool(problem, rows, settings, progress, tracker)
    assert tracker.search is not None
    return tracker.search


def _search_final_pool(
    problem: Problem, rows: PoolRows, settings: PruneSettings, progress: Progress, tracker: Tracker
) -> None:
    def watch(front: Front, tried: Floats) -> None:
        tracker.show(PoolSearch(final, front, tried))

    with tracker.doing(FINAL):
        seed = final_seed(settings)
        pool = train_pool(
            problem.samples, rows, settings, seed, *tracker.hooks(FINAL), problem.table_length
        )
        final = describe_pool(problem, pool, settings, progress)
        pool.search(seed, progress, watch)
        assert tracker.search is not None
        margin = pool.uses_margin(tracker.search.choice, lambda: final.regions, settings)
    tracker.show(replace(tracker.search, margin=margin))


def _long_table_notes(rows: int, settings: PruneSettings) -> list[str]:
    trained = rows if settings.validation == "out-of-bag" else rows // 2
    note = (
        f"To save time, each member draws at most {settings.most_rows:,} of the {rows:,} rows. "
        "Raise 'Maximum rows' to change that."
    )
    return [note] if trained > settings.most_rows and settings.pool != "deep-forest" else []


def _summarise(
    plan: Plan,
    settings: PruneSettings,
    predictions: Predictions,
    outcomes: list[Outcome],
    by_size: tuple[Estimate, ...],
) -> MethodScore:
    has_classes = predictions.task is Task.CLASSIFICATION
    f1 = by_class(predictions.confusion).f1.tolist() if has_classes else []
    return MethodScore(
        as_error(settings, estimate(plan, settings.plain_metric, predictions)),
        tuple(error_of(settings, predictions.take(entries)) for entries in plan.repeats),
        float(np.mean([outcome.size for outcome in outcomes])),
        float(np.mean([outcome.consulted for outcome in outcomes])),
        tuple(None if np.isnan(score) else score for score in f1),
        tuple(error.mean for error in by_size),
    )
