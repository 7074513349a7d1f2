"""One split of the test: prune a new pool by every method, and predict rows that none has seen."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from workbench.engine.evaluation.folds import random_parts
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan, final_rows, split_seed
from workbench.engine.learners.learner import Model
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.errors import sum_errors
from workbench.engine.pruning.front import best_of_at_most
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.pool import grow_members
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.subsets import choose_subset
from workbench.engine.pruning.tracking import FINAL
from workbench.engine.pruning.validation import PoolRows, pool_rows, train_pool
from workbench.engine.runtime.arrays import Floats, Records
from workbench.engine.runtime.progress import Progress


class Outcome(NamedTuple):
    predictions: Predictions
    size: int
    consulted: float
    by_size: Floats
    """The `sum_errors` with 1, 2, ... members, for the methods that offer every size."""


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
        self._plan, self._split, self._rows, self._settings = plan, split, rows, settings
        self._seed, self._progress, self._count_member = seed, progress, count_member
        pool = train_pool(
            samples, rows, settings, seed, progress, count_member, plan.problem.table_length
        )
        self._plain_test = test = pool.preprocessing.apply(samples.take(plan.splits[split].test))
        if pool.cascade:
            test = pool.cascade.apply(test, progress)
        self._pool, self.merger = pool, pool.merger(test, settings, progress)
        self._front = pool.search(seed, progress)
        self._choice = best_of_at_most(self._front, settings.most_kept)

    def test(self, name: str) -> Outcome:
        """Prune the pool by the method of that name, and predict the test rows."""
        method, settings, pool, merger = METHODS[name], self._settings, self._pool, self.merger
        size, by_size = settings.pool_size, list[Records]()
        if name == "mbpep":
            margin = pool.uses_margin(self._choice, merger.own_regions, settings)
            method = method._replace(margin=margin)
            predicted = {
                point: merger.predicted(np.array(point.members), method) for point in self._front
            }
            by_size = [predicted[best_of_at_most(self._front, most + 1)] for most in range(size)]
        if name == "bagging":
            predictions, consulted = self._bagging(), float(size)
        else:
            members, order = choose_subset(
                method.subset,
                pool.record,
                lambda: self._choice,
                settings.most_kept,
                self._seed,
                self._progress,
            )
            size, (predictions, consulted) = len(members), merger.predictions(members, method)
            by_size = by_size or merger.along(order)
        return Outcome(predictions, size, consulted, sum_errors(self._plan, self._split, by_size))

    def _bagging(self) -> Predictions:
        if self._settings.pool == "cart":
            everyone = np.arange(self._settings.pool_size)
            return self.merger.predictions(everyone, METHODS["pool"])[0]
        return self.merger.of_others(self._plain_trees(), self._plain_test.values)

    def _plain_trees(self) -> Iterator[Model]:
        """CARTs, trained on all the rows that the pool was."""
        rows = self._plan.problem.samples.take(self._rows.training)
        training, seed = self._pool.preprocessing.apply(rows), derive_seed(self._seed, "pool")
        settings = self._settings.changed(pool="cart")
        for member in grow_members(training, None, settings, seed, self._progress):
            yield member.model
            self._count_member()
