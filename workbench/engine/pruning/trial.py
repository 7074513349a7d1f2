"""One split of the test: prune a new pool by every method, and predict rows that none has seen."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from workbench.engine.deep_forest.model import average
from workbench.engine.evaluation.folds import random_parts
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan, final_rows, split_seed
from workbench.engine.evaluation.uncertainty import count_hits
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.ballot import count_votes
from workbench.engine.pruning.front import best_of_at_most
from workbench.engine.pruning.margin import consulted_members, or_else, votes_cast
from workbench.engine.pruning.methods import METHODS, Method
from workbench.engine.pruning.pool import grow_members, supports_of, votes_of
from workbench.engine.pruning.selectors import SELECT
from workbench.engine.pruning.selectors.evidence import Evidence
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.subsets import choose_subset
from workbench.engine.pruning.tracking import FINAL
from workbench.engine.pruning.validation import PoolRows, pool_rows, train_pool
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress


class Outcome(NamedTuple):
    predictions: Predictions
    """A probability is the class's share of the votes."""
    size: int
    consulted: float
    by_size: Floats
    """The `count_hits` with 1, 2, ... members, for the methods that offer every size."""


def rows_and_seed(plan: Plan, settings: PruneSettings, split: int) -> tuple[PoolRows, int]:
    """Return the rows and the seed for the pool of one split, or for the `FINAL` one."""
    problem = plan.problem
    # A test file leaves every row to train on, so the pool that is tested is the final one.
    if split == FINAL or settings.test == "file":
        seed = final_seed(settings)
        return pool_rows(problem, final_rows(plan, settings), settings, seed), seed
    seed = split_seed(settings, split)
    if settings.test == "thirds" and not plan.folds and settings.validation == "set-aside":
        # As in Hu et al., one third trains and another validates.
        training, validation, _ = random_parts(problem, np.arange(len(problem.table_rows)), 3, seed)
        return PoolRows(training, validation, training), seed
    return pool_rows(problem, plan.splits[split].training, settings, seed), seed


def final_seed(settings: PruneSettings) -> int:
    return derive_seed(settings.seed, "final")


class Trial:
    def __init__(
        self,
        plan: Plan,
        settings: PruneSettings,
        split: int,
        progress: Progress,
        count_member: Callable[[], None],
    ) -> None:
        samples, (rows, seed) = plan.problem.samples, rows_and_seed(plan, settings, split)
        self.threshold = settings.threshold
        """MCP's threshold. It can change between methods, as nothing is trained with it."""
        self._plan, self._split, self._rows, self._settings = plan, split, rows, settings
        self._seed, self._progress, self._count_member = seed, progress, count_member
        pool = train_pool(
            samples, rows, settings, seed, progress, count_member, plan.problem.table_length
        )
        self._plain_test = test = pool.preprocessing.apply(samples.take(plan.splits[split].test))
        if pool.cascade:
            test = pool.cascade.apply(test, progress)
        self._pool, self._test = pool, test
        self._votes = votes_of(pool.members, test.values, progress)
        self._front = pool.search(seed, progress)
        self._choice = best_of_at_most(self._front, settings.most_kept)
        self._regions = cache(
            lambda: nearest_rows(pool.validation_rows, test.values, settings.neighbours, progress)
        )
        self._own_regions = cache(lambda: pool.regions(settings, progress))
        self._supports = cache(lambda: supports_of(pool.members, pool.validation_rows, progress))
        self._test_supports = cache(lambda: supports_of(pool.members, test, progress))

    def test(self, name: str) -> Outcome:
        """Prune the pool by the method of that name, and predict the test rows."""
        method, size = METHODS[name], self._settings.pool_size
        by_size: list[Ints] = []
        if name == "mbpep":
            margin = self._pool.uses_margin(self._choice, self._own_regions, self._settings)
            method = method._replace(margin=margin)
            predicted = {
                point: _winners(self._vote(np.array(point.members), method)[0])
                for point in self._front
            }
            by_size = [predicted[best_of_at_most(self._front, most + 1)] for most in range(size)]
        tally: Ints | Floats
        if name == "bagging":
            tally, consulted = self._bagging(), float(size)
        elif name == "pool" and self._pool.cascade:  # left unpruned, a last layer is averaged
            tally, consulted = average(self._pool.members, self._test.values).T, float(size)
        else:
            members, order = choose_subset(
                method.subset,
                self._pool.ballot,
                lambda: self._choice,
                self._settings.most_kept,
                self._seed,
                self._progress,
            )
            size, (tally, consulted) = len(members), self._vote(members, method)
            by_size = by_size or self._predict_along(order)
        shares = np.ascontiguousarray((tally / tally.sum(axis=0)).T, np.float32)
        predictions = Predictions(self._test.classes, self._test.weights, _winners(tally), shares)
        return Outcome(predictions, size, consulted, count_hits(self._plan, self._split, by_size))

    def _vote(self, members: Ints, method: Method) -> tuple[Ints, float]:
        """The votes for each class on each test row, and how many members vote on a row."""
        self._progress.check()
        votes = self._votes[members]
        if not (method.margin or method.selector):
            return self._tally(votes), len(members)
        ballot, (regions, distances) = self._pool.ballot.of(members), self._regions()
        consulted: Bools = np.ones((len(regions), len(members)), np.bool_)
        if method.margin:
            consulted = consulted_members(ballot, regions, self.threshold)
        if method.selector:
            evidence = Evidence(
                ballot,
                regions,
                distances,
                cache(lambda: self._supports()[members]),
                lambda: self._test_supports()[members],
                self._own_regions,
                self._progress,
            )
            consulted = or_else(SELECT[method.selector](evidence, consulted), consulted)
        return self._tally(votes_cast(votes, consulted)), float(consulted.sum() / len(consulted))

    def _bagging(self) -> Ints:
        """The votes of plain CARTs, trained on all the rows that the pool was."""
        settings, progress, votes = self._settings, self._progress, self._votes
        if settings.pool != "cart":
            rows = self._plan.problem.samples.take(self._rows.training)
            training, votes = self._pool.preprocessing.apply(rows), votes.copy()
            seed = derive_seed(self._seed, "pool")
            bag = grow_members(training, None, settings.changed(pool="cart"), seed, progress)
            for line, member in zip(votes, bag, strict=True):
                line[:] = votes_of([member.model], self._plain_test.values, progress)
                self._count_member()
        return self._tally(votes)

    def _predict_along(self, order: Ints) -> list[Ints]:
        """The classes that the first 1, 2, ... members of this order vote for."""
        tally, predicted = self._tally(self._votes[:0]), []
        for member in order[:, None]:
            tally += count_votes(self._votes, member, len(tally))
            predicted.append(_winners(tally))
            self._progress.check()
        return predicted

    def _tally(self, votes: Ints) -> Ints:
        return count_votes(votes, np.arange(len(votes)), self._test.class_count)


def _winners(tally: Ints | Floats) -> Ints:
    return np.asarray(tally.argmax(axis=0), np.int16)
