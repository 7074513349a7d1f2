"""One repeat: prune a new pool by every method, and score each on rows that none has seen."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from workbench.engine.data.problem import Problem
from workbench.engine.deep_forest.model import average
from workbench.engine.evaluation.balancing import weighed
from workbench.engine.learners.learner import stratified_sample
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.ballot import count_votes, majority
from workbench.engine.pruning.front import best_of_at_most
from workbench.engine.pruning.judging import judge_pool, split_rows, training_rows
from workbench.engine.pruning.margin import consulted_members, or_else, vote_of
from workbench.engine.pruning.methods import METHODS, Method
from workbench.engine.pruning.pool import grow_members, supports_of, votes_of
from workbench.engine.pruning.selectors import SELECT
from workbench.engine.pruning.selectors.evidence import Evidence
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.subsets import choose_subset
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress


class Outcome(NamedTuple):
    error: float
    size: int
    consulted: float
    counts: Floats
    """(3, classes): the weight of rows rightly given each class, given it, and truly of it."""
    by_size: Floats
    """The error with 1, 2, ... members, for the methods that offer every size."""
    predicted: Ints


def split_repeat(problem: Problem, settings: PruneSettings, repeat: int) -> tuple[int, list[Ints]]:
    """A repeat's seed, and its thirds. The last is for the test, and may be cut short."""
    seed = derive_seed(settings.seed, "repeat", repeat)
    *halves, test = split_rows(problem, 3, seed)
    if len(test) > settings.most_rows:
        test = test[stratified_sample(settings.most_rows, problem.samples.classes[test], seed)]
    return seed, [*halves, test]


class Trial:
    def __init__(
        self,
        problem: Problem,
        settings: PruneSettings,
        repeat: int,
        progress: Progress,
        count_member: Callable[[], None],
    ) -> None:
        seed, thirds = split_repeat(problem, settings, repeat)
        self.threshold = settings.threshold
        """MCP's. It can change between scores, as nothing is trained with it."""
        self._problem, self._halves, self._settings = problem, thirds[:2], settings
        self._seed, self._progress, self._count_member = seed, progress, count_member
        pool = judge_pool(problem.samples, thirds[:2], settings, seed, progress, count_member)
        self._plain_test = test = pool.preprocessing.apply(problem.samples.take(thirds[2]))
        if pool.cascade:
            test = pool.cascade.apply(test, progress)
        self._pool, self._test = pool, test
        self.test_rows = thirds[2]
        self._weights = weighed(test, settings).weights
        self._votes = votes_of(pool.members, test.values, progress)
        self._front = pool.search(seed, progress)
        self._choice = best_of_at_most(self._front, settings.most_kept)
        self._regions = cache(
            lambda: nearest_rows(pool.judges, test.values, settings.neighbours, progress)
        )
        self._own_regions = cache(lambda: pool.regions(settings, progress))
        self._supports = cache(lambda: supports_of(pool.members, pool.judges, progress))
        self._test_supports = cache(lambda: supports_of(pool.members, test, progress))

    def score(self, name: str) -> Outcome:
        method, size, by_size = METHODS[name], self._settings.pool_size, []
        if name == "mbpep":
            margin = self._pool.uses_margin(self._choice, self._own_regions, self._settings)
            method = method._replace(margin=margin)
            errors = {
                point: self._error(self._predict(np.array(point.members), method)[0])
                for point in self._front
            }
            by_size = [errors[best_of_at_most(self._front, most + 1)] for most in range(size)]
        if name == "bagging":
            predicted, consulted = self._bagging(), float(size)
        elif name == "pool" and self._pool.cascade:  # left unpruned, a last layer is averaged
            shares = average(self._pool.members, self._test.values)
            predicted, consulted = shares.argmax(axis=1), float(size)
        else:
            members, order = choose_subset(
                method.subset,
                self._pool.ballot,
                lambda: self._choice,
                self._settings.most_kept,
                self._seed,
                self._progress,
            )
            size, (predicted, consulted) = len(members), self._predict(members, method)
            by_size = by_size or self._errors_along(order)
        classes, weights, count = self._test.classes, self._test.weights, self._test.class_count
        counts = [
            np.bincount(classes, weights * (predicted == classes), count),
            np.bincount(predicted, weights, count),
            np.bincount(classes, weights, count),
        ]
        return Outcome(
            self._error(predicted),
            size,
            consulted,
            np.array(counts),
            np.array(by_size),
            predicted.astype(np.int16),
        )

    def _predict(self, members: Ints, method: Method) -> tuple[Ints, float]:
        """The classes of the test rows, and how many members vote on one."""
        self._progress.check()
        votes, count = self._votes[members], self._test.class_count
        if not (method.margin or method.selector):
            return majority(votes, count), len(members)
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
        return vote_of(votes, consulted, count), float(consulted.sum() / len(consulted))

    def _bagging(self) -> Ints:
        """Plain CARTs, trained on all the rows that the pool was."""
        settings, progress, votes = self._settings, self._progress, self._votes
        if settings.pool != "cart":
            rows = self._problem.samples.take(training_rows(self._halves, settings))
            training, votes = self._pool.preprocessing.apply(rows), votes.copy()
            seed = derive_seed(self._seed, "pool")
            bag = grow_members(training, None, settings.changed(pool="cart"), seed, progress)
            for line, member in zip(votes, bag, strict=True):
                line[:] = votes_of([member.model], self._plain_test.values, progress)
                self._count_member()
        return majority(votes, self._test.class_count)

    def _errors_along(self, order: Ints) -> list[float]:
        tally, errors = np.zeros((self._test.class_count, len(self._weights)), np.int16), []
        for member in order[:, None]:
            tally += count_votes(self._votes, member, len(tally))
            errors.append(self._error(tally.argmax(axis=0)))
            self._progress.check()
        return errors

    def _error(self, predicted: Ints) -> float:
        return float(self._weights[predicted != self._test.classes].sum() / self._weights.sum())
