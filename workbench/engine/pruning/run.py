"""One pruning run: the final pool's front, and repeated tests of the whole method."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.engine.data.problem import Problem, pose_problem
from workbench.engine.data.samples import class_shares
from workbench.engine.data.size import size_of
from workbench.engine.data.table import Table
from workbench.engine.evaluation.balancing import weighed
from workbench.engine.evaluation.folds import need_variety, separable_parts
from workbench.engine.evaluation.metrics import from_totals
from workbench.engine.evaluation.scores import Estimate, estimate_rate
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.final import describe_pool
from workbench.engine.pruning.front import Front
from workbench.engine.pruning.judging import judge_pool, split_rows
from workbench.engine.pruning.methods import methods_to_test
from workbench.engine.pruning.needs import prune_jobs
from workbench.engine.pruning.result import MethodScore, PoolSearch, PruneResult, TestedRows
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.tracking import FINAL, Tracker
from workbench.engine.pruning.trial import Outcome, Trial
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress


def run_prune(table: Table, settings: PruneSettings, progress: Progress) -> PruneResult:
    """Partial results are `PoolSearch`, or None before the search has begun.

    With a deep forest they come within `Growing`, which has the final pool's layers.
    """
    started = time.perf_counter()
    names, problem = methods_to_test(settings.methods), pose_problem(table)
    separable_parts(problem, 3)
    need_variety(problem)
    jobs = prune_jobs(size_of(problem.samples), settings)
    tracker = Tracker(settings, names, progress)
    tested: dict[int, TestedRows] = {}

    def work(repeat: int) -> dict[str, Outcome]:
        if repeat == FINAL:
            _search_final_pool(problem, settings, progress, tracker)
            return {}
        with tracker.doing(repeat):
            trial, outcomes = Trial(problem, settings, repeat, *tracker.hooks(repeat)), {}
        for name in names:
            with tracker.doing(repeat, name):
                outcomes[name] = trial.score(name)
        rows, predicted = trial.test_rows, {name: outcomes[name].predicted for name in names}
        tested[repeat] = TestedRows(
            problem.table_rows[rows], problem.samples.classes[rows], predicted
        )
        tracker.count_repeat()
        return outcomes

    with running(work, range(FINAL, settings.repeats), jobs, progress, tracker.report) as finished:
        trials = dict(finished)
    rows = len(problem.table_rows)
    estimate = partial(
        estimate_rate, test_rows=min(rows / 3, settings.most_rows), other_rows=2 * rows / 3
    )
    outcomes = {name: [trials[r][name] for r in range(settings.repeats)] for name in names}
    methods = {name: _summarise(outcomes[name], estimate) for name in names}
    by_size = np.array([outcome.by_size for outcome in outcomes["mbpep"]])
    held_out = tuple(map(estimate, by_size.T.copy()))
    assert tracker.search is not None
    seconds = time.perf_counter() - started
    notes = (
        *_guessing_notes(problem, settings, methods["mbpep"].test_error),
        *_long_table_notes(rows, settings),
        *problem.notes,
    )
    repeats = tuple(tested[repeat] for repeat in range(settings.repeats))
    return PruneResult(settings, tracker.search, held_out, methods, repeats, notes, seconds)


def search_pool(problem: Problem, settings: PruneSettings, progress: Progress) -> PoolSearch:
    """The final pool and its front, with no test."""
    separable_parts(problem, 3)
    prune_jobs(size_of(problem.samples), settings)
    tracker = Tracker(settings, (), progress)
    _search_final_pool(problem, settings, progress, tracker)
    assert tracker.search is not None
    return tracker.search


def _search_final_pool(
    problem: Problem, settings: PruneSettings, progress: Progress, tracker: Tracker
) -> None:
    def watch(front: Front, tried: Floats) -> None:
        tracker.show(PoolSearch(final, front, tried))

    with tracker.doing(FINAL):
        seed = derive_seed(settings.seed, "final")
        halves = split_rows(problem, 2, seed)
        pool = judge_pool(problem.samples, halves, settings, seed, *tracker.hooks(FINAL))
        final = describe_pool(problem, pool, settings, progress)
        pool.search(seed, progress, watch)
        assert tracker.search is not None
        margin = pool.uses_margin(tracker.search.choice, lambda: final.regions, settings)
    tracker.show(replace(tracker.search, margin=margin))


def _guessing_notes(problem: Problem, settings: PruneSettings, error: Estimate) -> list[str]:
    """A low error means nothing where one class has nearly all the rows."""
    guessing = 1 - class_shares(weighed(problem.samples, settings)).max()
    note = (
        "MBPEP is not clearly better than always guessing the commonest class, which is wrong on "
        f"{guessing:.1%}."
    )
    return [] if error.high < guessing else [note]


def _long_table_notes(rows: int, settings: PruneSettings) -> list[str]:
    trained = rows if settings.validation == "out-of-bag" else rows // 2
    note = (
        f"To save time, each member draws at most {settings.most_rows:,} of the {rows:,} rows, and "
        "a repeat tests at most as many. Raise 'Most rows' to change that."
    )
    return [note] if trained > settings.most_rows and settings.pool != "deep-forest" else []


def _summarise(outcomes: list[Outcome], estimate: Callable[[Floats], Estimate]) -> MethodScore:
    errors, sizes, consulted, counts, by_size = map(
        np.array, list(zip(*outcomes, strict=True))[:-1]
    )
    f1 = [None if np.isnan(one) else one for one in from_totals(*counts.sum(axis=0)).f1.tolist()]
    return MethodScore(
        estimate(errors),
        tuple(errors.tolist()),
        float(sizes.mean()),
        float(consulted.mean()),
        tuple(f1),
        tuple(by_size.mean(axis=0).tolist()),
    )
