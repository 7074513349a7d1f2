"""One pruning run: the final pool's front, and repeated tests of the whole method."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.data.problem import Problem, pose_problem
from workbench.engine.data.samples import Samples, preprocess
from workbench.engine.data.table import Table
from workbench.engine.evaluation.folds import assign_folds, separable_parts
from workbench.engine.evaluation.scores import Estimate, accuracy, estimate_rate
from workbench.engine.learners.bagging import bag_carts
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.learners.trees.model import Trees
from workbench.engine.native.random import derive_seed
from workbench.engine.parallel import running
from workbench.engine.progress import Progress
from workbench.engine.pruning.ballot import Ballot, count_votes, make_ballot
from workbench.engine.pruning.margin import consulted_members, vote_of
from workbench.engine.pruning.pareto import draw_search, search_front
from workbench.engine.pruning.result import MethodScore, PoolSearch, PruneResult
from workbench.engine.pruning.settings import PruneSettings

_FINAL = -1


@dataclass(frozen=True, eq=False)
class _Trial:
    """One repeat's figures on its test rows."""

    methods: dict[str, tuple[float, float, float]]
    """(error, size, members consulted)"""
    by_size: Floats


def run_prune(table: Table, settings: PruneSettings, progress: Progress) -> PruneResult:
    """Partial results are `PoolSearch`, or None before the search has begun."""
    started = time.perf_counter()
    problem = pose_problem(table)
    separable_parts(problem, 3)
    trials: dict[int, _Trial] = {}
    latest: PoolSearch | None = None

    def report(search: PoolSearch | None = None) -> None:
        nonlocal latest
        latest = search or latest
        message = f"Testing on held-out rows: {len(trials)} of {settings.repeats} repeats done"
        fraction = len(trials) / (settings.repeats + 1)
        progress.report(fraction, message if trials else "Searching for good subsets", latest)

    def work(repeat: int) -> _Trial | None:
        if repeat == _FINAL:
            _search_final_pool(problem, settings, progress, report)
            return None
        return _try_once(problem, settings, repeat, progress)

    progress.report(0, "Growing the pool")
    with running(work, range(_FINAL, settings.repeats), settings.jobs, progress) as finished:
        for repeat, trial in finished:
            if trial:
                trials[repeat] = trial
                report()
    assert latest is not None
    in_order = [trials[repeat] for repeat in range(settings.repeats)]
    rows = len(problem.table_rows)

    def estimate(errors: Floats) -> Estimate:
        return estimate_rate(errors, rows / 3, 2 * rows / 3)

    methods = {}
    for name in in_order[0].methods:
        errors, sizes, consulted = np.array([trial.methods[name] for trial in in_order]).T
        methods[name] = MethodScore(estimate(errors), float(sizes.mean()), float(consulted.mean()))
    held_out = tuple(map(estimate, np.array([trial.by_size for trial in in_order]).T))
    seconds = time.perf_counter() - started
    return PruneResult(settings, latest, held_out, methods, problem.notes, seconds)


def _parts(problem: Problem, settings: PruneSettings, count: int, repeat: int) -> list[Samples]:
    """Training rows, validation rows and, if there are three parts, test rows."""
    seed = derive_seed(settings.seed, "split", repeat)
    folds = assign_folds(problem.samples.classes, problem.groups, count, seed)
    # Folds come out in a pattern (the largest group is always in the first), so shuffle their uses.
    uses = np.random.default_rng(seed).permutation(count)
    return preprocess(settings.steps, *(problem.samples.take(folds == fold) for fold in uses))


def _grow_pool(
    training: Samples, validation: Samples, settings: PruneSettings, repeat: int, progress: Progress
) -> tuple[Trees, Ballot]:
    seed = derive_seed(settings.seed, "pool", repeat)
    pool = bag_carts(training, settings.pool_size, seed, progress)
    votes = pool.votes(validation.values)
    return pool, make_ballot(votes, validation.classes, validation.weights, validation.class_count)


def _vote_error(votes: Ints, members: Ints, rows: Samples) -> float:
    predicted = count_votes(votes, members, rows.class_count).argmax(axis=0)
    return 1 - accuracy(predicted, rows.classes, rows.weights)


def _search_final_pool(
    problem: Problem,
    settings: PruneSettings,
    progress: Progress,
    report: Callable[[PoolSearch], None],
) -> None:
    training, validation = _parts(problem, settings, 2, _FINAL)
    pool, ballot = _grow_pool(training, validation, settings, _FINAL, progress)
    hits: Bools = ballot.votes == ballot.classes
    search = PoolSearch(
        front=(),
        member_accuracies=np.average(hits, axis=1, weights=validation.weights),
        member_leaves=np.add.reduceat(pool.nodes["branches"] == 0, pool.roots),
        whole_pool_error=_vote_error(ballot.votes, np.arange(settings.pool_size), validation),
    )
    draws = draw_search(settings.pool_size, derive_seed(settings.seed, "search", _FINAL))
    search_front(ballot, draws, progress, lambda front: report(replace(search, front=front)))


def _try_once(problem: Problem, settings: PruneSettings, repeat: int, progress: Progress) -> _Trial:
    training, validation, test = _parts(problem, settings, 3, repeat)
    pool, ballot = _grow_pool(training, validation, settings, repeat, progress)
    size = settings.pool_size
    draws = draw_search(size, derive_seed(settings.seed, "search", repeat))
    front = search_front(ballot, draws, progress)
    votes = pool.votes(test.values)
    regions, _ = nearest_rows(validation, test.values, settings.neighbours, progress)

    by_size = np.empty(size)
    for position, point in enumerate(front):
        members = np.array(point.members)
        consulted = consulted_members(ballot, members, regions, settings.threshold)
        predicted = vote_of(votes[members], consulted, test.class_count)
        error = 1 - accuracy(predicted, test.classes, test.weights)
        by_size[point.size - 1 if position else 0 :] = error
    methods: dict[str, tuple[float, float, float]] = {
        "mbpep": (error, point.size, float(consulted.sum(axis=1).mean())),
        "pareto": (_vote_error(votes, members, test), point.size, point.size),
        "bagging": (_vote_error(votes, np.arange(size), test), size, size),
    }
    return _Trial(methods, by_size)
