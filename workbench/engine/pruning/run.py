"""One pruning run: the final pool's front, and repeated tests of the whole method."""

import time
from collections.abc import Callable
from dataclasses import replace
from threading import Lock
from typing import cast

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.data.problem import Problem, pose_problem
from workbench.engine.data.table import Table
from workbench.engine.evaluation.balancing import balanced, class_shares
from workbench.engine.evaluation.folds import need_variety, separable_parts
from workbench.engine.evaluation.scores import Estimate, estimate_rate
from workbench.engine.native.random import derive_seed
from workbench.engine.parallel import running
from workbench.engine.progress import Growing, Progress, Update
from workbench.engine.pruning.final import describe_pool
from workbench.engine.pruning.front import Front
from workbench.engine.pruning.judging import judge_pool, split_rows
from workbench.engine.pruning.methods import methods_to_test
from workbench.engine.pruning.result import MethodScore, PoolSearch, PruneResult, TestedRows
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.trial import Outcome, Trial

_FINAL = -1


def run_prune(table: Table, settings: PruneSettings, progress: Progress) -> PruneResult:
    """Partial results are `PoolSearch`, or None before the search has begun.

    With a deep forest they come within `Growing`, which has the final pool's layers.
    """
    started = time.perf_counter()
    names, problem = methods_to_test(settings.methods), pose_problem(table)
    separable_parts(problem, 3)
    need_variety(problem)
    tracker = _Tracker(settings, progress)

    tested: dict[int, TestedRows] = {}

    def work(repeat: int) -> dict[str, Outcome]:
        if repeat == _FINAL:
            _search_final_pool(problem, settings, progress, tracker)
            return {}
        trial = Trial(problem, settings, repeat, *tracker.for_pool(repeat))
        outcomes = {name: trial.score(name) for name in names}
        rows, predicted = trial.test_rows, {name: outcomes[name].predicted for name in names}
        tested[repeat] = TestedRows(
            problem.table_rows[rows], problem.samples.classes[rows], predicted
        )
        tracker.count_repeat()
        return outcomes

    with running(work, range(_FINAL, settings.repeats), settings.jobs, progress) as finished:
        trials = dict(finished)
    rows = len(problem.table_rows)
    outcomes = {name: [trials[r][name] for r in range(settings.repeats)] for name in names}
    methods = {name: _summarise(outcomes[name], rows) for name in names}
    by_size = np.array([outcome.by_size for outcome in outcomes["mbpep"]])
    held_out = tuple(_estimate(errors, rows) for errors in by_size.T.copy())
    assert tracker.search is not None
    seconds = time.perf_counter() - started
    notes = (*_guessing_notes(problem, settings, methods["mbpep"].test_error), *problem.notes)
    repeats = tuple(tested[repeat] for repeat in range(settings.repeats))
    return PruneResult(settings, tracker.search, held_out, methods, repeats, notes, seconds)


def search_pool(problem: Problem, settings: PruneSettings, progress: Progress) -> PoolSearch:
    """The final pool and its front, with no test."""
    separable_parts(problem, 3)
    tracker = _Tracker(settings, progress)
    _search_final_pool(problem, settings, progress, tracker)
    assert tracker.search is not None
    return tracker.search


class _Tracker:
    """Reports for all the threads. Training the members is most of the work."""

    def __init__(self, settings: PruneSettings, progress: Progress) -> None:
        self.search: PoolSearch | None = None
        self._progress, self._lock, self._repeats = progress, Lock(), settings.repeats
        pools = 1 + settings.repeats * (1 if settings.pool == "cart" else 2)
        self._total = 1.1 * pools * settings.pool_size
        self._members = self._repeats_done = 0
        self._settings = settings
        self._cascades: dict[int, Update] = {}
        self._report()

    def for_pool(self, repeat: int) -> tuple[Progress, Callable[[], None]]:
        """What training one pool reports to. A deep forest's members all come at its end."""
        if self._settings.pool != "deep-forest":
            return self._progress, self._count_member

        def follow(update: Update) -> None:
            with self._lock:
                self._cascades[repeat] = update
                self._report()

        return self._progress.for_fit(follow), self._count_member

    def _count_member(self) -> None:
        with self._lock:
            self._members += 1
            if self._members % 10 == 0:
                self._report()

    def count_repeat(self) -> None:
        with self._lock:
            self._repeats_done += 1
            self._report()

    def show(self, search: PoolSearch) -> None:
        with self._lock:
            self.search = search
            self._report()

    def _report(self) -> None:
        message = f"Testing on held-out rows: {self._repeats_done} of {self._repeats} repeats done"
        done, partial = self._members / self._total, cast(object, self.search)
        final = self._cascades.get(_FINAL)
        if not self.search:
            message = final.message if final else "Training the pool"
        if self._cascades:
            done = sum(one.fraction for one in self._cascades.values()) / (1 + self._repeats) / 1.1
        if final:
            partial = Growing((cast(tuple[float, ...], final.partial),), self.search)
        self._progress.report(done + 0.09 * self._repeats_done / self._repeats, message, partial)


def _search_final_pool(
    problem: Problem, settings: PruneSettings, progress: Progress, tracker: _Tracker
) -> None:
    seed = derive_seed(settings.seed, "final")
    halves = split_rows(problem, 2, seed)
    pool = judge_pool(problem.samples, halves, settings, seed, *tracker.for_pool(_FINAL))
    final = describe_pool(problem, pool, settings, progress)

    def watch(front: Front, tried: Floats) -> None:
        tracker.show(PoolSearch(final, front, tried))

    pool.search(seed, progress, watch)
    assert tracker.search is not None
    margin = pool.uses_margin(tracker.search.choice, lambda: final.regions, settings)
    tracker.show(replace(tracker.search, margin=margin))


def _guessing_notes(problem: Problem, settings: PruneSettings, error: Estimate) -> list[str]:
    """A low error means nothing where one class has nearly all the rows."""
    samples = balanced(problem.samples) if settings.balance else problem.samples
    guessing = 1 - class_shares(samples).max()
    note = (
        "MBPEP is not clearly better than always guessing the commonest class, which is wrong on "
        f"{guessing:.1%}."
    )
    return [] if error.high < guessing else [note]


def _estimate(errors: Floats, rows: int) -> Estimate:
    return estimate_rate(errors, rows / 3, 2 * rows / 3)


def _summarise(outcomes: list[Outcome], rows: int) -> MethodScore:
    errors, sizes, consulted, counts, by_size = map(
        np.array, list(zip(*outcomes, strict=True))[:-1]
    )
    f1 = [
        2 * right / (given + true) if given + true else None
        for right, given, true in counts.sum(axis=0).T.tolist()
    ]
    return MethodScore(
        _estimate(errors, rows),
        tuple(errors.tolist()),
        float(sizes.mean()),
        float(consulted.mean()),
        tuple(f1),
        tuple(by_size.mean(axis=0).tolist()),
    )
