"""A pool for classes. Its members vote, and MCP or a selector may pick each row's voters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.deep_forest.model import average
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.learners.learner import Model
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.ballot import NO_VOTE, Ballot, count_votes, disagreements
from workbench.engine.pruning.front import Front, FrontPoint
from workbench.engine.pruning.margin import (
    consulted_members,
    margin_helps,
    or_else,
    own_regions,
    votes_cast,
)
from workbench.engine.pruning.methods import METHODS, Method
from workbench.engine.pruning.model import MarginRows, PrunedModel
from workbench.engine.pruning.pareto import draw_search, search_front
from workbench.engine.pruning.pool import supports_of, votes_of
from workbench.engine.pruning.selectors import SELECT
from workbench.engine.pruning.selectors.evidence import Evidence
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.validated import Merger, ValidatedPool, Watch
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

_PAPERS_POOL = 100


@stored("judged-pool", former={"cascade": None}, renamed={"judges": "validation_rows"})
@dataclass(frozen=True, eq=False)
class VotingPool(ValidatedPool):
    ballot: Ballot
    pairs: Ints
    """For the Brier score; empty where wrong votes are counted."""

    @property
    def record(self) -> Ballot:
        return self.ballot

    def member_scores(self) -> Floats:
        return self.ballot.accuracies

    def diversities(self, progress: Progress) -> Floats:
        ballot = self.ballot
        hits = np.where(ballot.votes == NO_VOTE, ballot.votes, ballot.votes == ballot.classes)
        return disagreements(hits, ballot.weights, progress)

    def search(self, seed: int, progress: Progress, watch: Watch | None = None) -> Front:
        size = len(self.members)
        draws = draw_search(size, derive_seed(seed, "search"))
        if len(self.pairs) or size > _PAPERS_POOL:
            best = self.pairs.diagonal().argmin() if len(self.pairs) else self.ballot.best
            draws = draws.starting_from(int(best))
        return search_front(self.ballot, draws, progress, self.pairs, watch)

    def point(self, members: tuple[int, ...]) -> FrontPoint:
        chosen = np.array(members)
        if len(self.pairs):
            error = self.pairs[np.ix_(chosen, chosen)].sum() // len(members) ** 2
        else:
            error = self.ballot.errors_nearby(chosen)[0]
        return FrontPoint(members, float(error / self.ballot.weights.sum()))

    def model(self, members: tuple[int, ...], margin: bool, settings: PruneSettings) -> PrunedModel:
        steps, rows = self.preprocessing, None
        if self.cascade:
            steps = replace(steps, steps=(*steps.steps, self.cascade))
        if margin:
            held_out, ballot = (
                replace(self.validation_rows, groups=None),
                self.ballot.of(np.array(members)),
            )
            rows = MarginRows(held_out, ballot, settings.neighbours, settings.threshold)
        kept = tuple(self.members[member] for member in members)
        return PrunedModel(steps, self.validation_rows.class_count, kept, rows)

    def merger(self, test: Samples, settings: PruneSettings, progress: Progress) -> "Vote":
        return Vote(self, test, settings, progress)

    def regions(self, settings: PruneSettings, progress: Progress) -> Ints:
        return own_regions(self.validation_rows, self.units, settings.neighbours, progress)

    def uses_margin(
        self, point: FrontPoint, regions: Callable[[], Ints], settings: PruneSettings
    ) -> bool:
        if settings.margin != "if-helpful":
            return settings.margin == "always"
        ballot = self.ballot.of(np.array(point.members))
        return margin_helps(ballot, regions(), self.units, settings.threshold)

    def check(self) -> None:
        need(self.ballot.class_count == self.validation_rows.output_count)
        shaped(self.ballot.votes, "i2", len(self.members), len(self.validation_rows.classes))


class Vote(Merger):
    """The probability of a class is its share of the votes."""

    def __init__(
        self, pool: VotingPool, test: Samples, settings: PruneSettings, progress: Progress
    ) -> None:
        super().__init__(pool, test, settings, progress)
        self.threshold = settings.threshold
        """MCP's threshold. It can change between methods, as nothing is trained with it."""
        self._pool, self._votes = pool, votes_of(pool.members, test.values, progress)
        self._regions = cache(
            lambda: nearest_rows(pool.validation_rows, test.values, settings.neighbours, progress)
        )
        self._supports = cache(lambda: supports_of(pool.members, pool.validation_rows, progress))
        self._test_supports = cache(lambda: supports_of(pool.members, test, progress))

    def predicted(self, members: Ints, method: Method) -> Ints:
        return _winners(self._vote(members, method)[0])

    def predictions(self, members: Ints, method: Method) -> tuple[Predictions, float]:
        pool = self._pool
        if pool.cascade and method == METHODS["pool"]:  # left unpruned, a last layer is averaged
            return self._of_tally(average(pool.members, self._test.values).T), len(members)
        tally, consulted = self._vote(members, method)
        return self._of_tally(tally), consulted

    def along(self, order: Ints) -> list[Ints]:
        tally, predicted = self._tally(self._votes[:0]), []
        for member in order[:, None]:
            tally += count_votes(self._votes, member, len(tally))
            predicted.append(_winners(tally))
            self._progress.check()
        return predicted

    def of_others(self, models: Iterable[Model], values: Floats) -> Predictions:
        votes = np.vstack([votes_of([model], values, self._progress) for model in models])
        return self._of_tally(self._tally(votes))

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
                self.own_regions,
                self._progress,
            )
            consulted = or_else(SELECT[method.selector](evidence, consulted), consulted)
        return self._tally(votes_cast(votes, consulted)), float(consulted.sum() / len(consulted))

    def _tally(self, votes: Ints) -> Ints:
        return count_votes(votes, np.arange(len(votes)), self._test.class_count)

    def _of_tally(self, tally: Ints | Floats) -> Predictions:
        shares = np.ascontiguousarray((tally / tally.sum(axis=0)).T, np.float32)
        return Predictions(self._test.classes, self._test.weights, _winners(tally), shares)


def _winners(tally: Ints | Floats) -> Ints:
    return np.asarray(tally.argmax(axis=0), np.int16)
