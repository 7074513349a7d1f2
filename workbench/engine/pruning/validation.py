"""Trains a pool on some rows, and collects its votes on the validation rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.problem import Problem
from workbench.engine.data.samples import Preprocessing, Samples, fit_steps
from workbench.engine.deep_forest.growth import grow_cascade
from workbench.engine.deep_forest.model import Cascade
from workbench.engine.evaluation.balancing import weighed
from workbench.engine.evaluation.folds import random_parts
from workbench.engine.learners.learner import Model
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.ballot import NO_VOTE, Ballot, errors_nearby, make_ballot
from workbench.engine.pruning.front import Front, FrontPoint
from workbench.engine.pruning.margin import margin_helps, own_regions
from workbench.engine.pruning.model import MarginRows, PrunedModel
from workbench.engine.pruning.pareto import draw_search, search_front
from workbench.engine.pruning.pool import Grown, grow_members, votes_of
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.smooth import NO_PAIRS, pair_errors, probe_rows
from workbench.engine.pruning.wide import is_wide
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.registry import stored

MOST_VALIDATED = 10_000
_PAPERS_POOL = 100
_PARTS = 3


@stored("judged-pool", former={"cascade": None}, renamed={"judges": "validation_rows"})
@dataclass(frozen=True, eq=False)
class ValidatedPool:
    members: tuple[Model, ...]
    kinds: tuple[str, ...]
    preprocessing: Preprocessing
    validation_rows: Samples
    """The rows of the ballot, as the members see them."""
    rows: Ints
    """Where they stand among the problem's samples."""
    units: Ints
    """Rows of one group share a number."""
    ballot: Ballot
    pairs: Ints
    """For the Brier score; empty where wrong votes are counted."""
    cascade: Cascade | None = None
    """If the members are the last layer of a deep forest: what comes after the steps."""

    def model(self, members: tuple[int, ...], margin: bool, settings: PruneSettings) -> PrunedModel:
        """Return these members as a model, which uses MCP if `margin` is true."""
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

    def search(
        self, seed: int, progress: Progress, watch: Callable[[Front, Floats], None] | None = None
    ) -> Front:
        """Search for the Pareto front. `watch` gets the front so far, and the subsets tried."""
        size = len(self.members)
        draws = draw_search(size, derive_seed(seed, "search"))
        if len(self.pairs) or size > _PAPERS_POOL:
            # From a random half, mutation alone would seldom get down to the smallest subsets.
            best = (
                self.pairs.diagonal().argmin()
                if len(self.pairs)
                else self.ballot.accuracies.argmax()
            )
            draws = draws._replace(start=np.arange(size) == best)
        return search_front(self.ballot, draws, progress, self.pairs, watch)

    def point(self, members: tuple[int, ...]) -> FrontPoint:
        """Return any subset as a point, with its search error."""
        chosen = np.array(members)
        if len(self.pairs):
            error = self.pairs[np.ix_(chosen, chosen)].sum() // len(members) ** 2
        else:
            error = errors_nearby(self.ballot, chosen)[0]
        return FrontPoint(members, float(error / self.ballot.weights.sum()))

    def regions(self, settings: PruneSettings, progress: Progress) -> Ints:
        """Return the nearest neighbours of each validation row."""
        return own_regions(self.validation_rows, self.units, settings.neighbours, progress)

    def uses_margin(
        self, point: FrontPoint, regions: Callable[[], Ints], settings: PruneSettings
    ) -> bool:
        """Whether MCP is to follow this subset, under these settings."""
        if settings.margin != "if-helpful":
            return settings.margin == "always"
        ballot = self.ballot.of(np.array(point.members))
        return margin_helps(ballot, regions(), self.units, settings.threshold)


class PoolRows(NamedTuple):
    """What each row is used for. A member is never validated on a row that it learned from."""

    training: Ints
    validation: Ints
    preparing: Ints
    """The rows that the learned steps are fitted on."""


def pool_rows(problem: Problem, rows: Ints, settings: PruneSettings, seed: int) -> PoolRows:
    """Share out a pool's rows among training, validation and the learned steps."""
    if settings.validation == "set-aside":
        training, validation = random_parts(problem, rows, 2, seed)
        return PoolRows(training, validation, training)
    if any(step.reads_class for step in settings.steps):
        # Such a step tells every member about the classes of its rows, even those out of bag.
        validation = random_parts(problem, rows, _PARTS, seed)[0]
        return PoolRows(rows, validation, np.setdiff1d(rows, validation))
    return PoolRows(rows, rows, rows)


def train_pool(
    samples: Samples,
    rows: PoolRows,
    settings: PruneSettings,
    seed: int,
    progress: Progress,
    count_member: Callable[[], None],
    table_length: int = 0,
) -> ValidatedPool:
    """Train a pool and collect its votes on the validation rows. No other rows are used.

    `table_length` helps to pick the kinds of member, so that all of a run's pools get the same.
    """
    out_of_bag, training = settings.validation == "out-of-bag", samples.take(rows.training)
    preparing = training if rows.preparing is rows.training else samples.take(rows.preparing)
    preprocessing, prepared = fit_steps(settings.steps, weighed(preparing, settings), progress)
    if preparing is not training:
        prepared = preprocessing.apply(weighed(training, settings))
    training = training.with_values(prepared.values, prepared.label_counts)
    drawn = np.random.default_rng(seed).permutation(len(rows.validation))[:MOST_VALIDATED]
    validation = rows.validation[np.sort(drawn)]
    places = np.searchsorted(rows.training, validation)  # Of use only out of bag.
    held_out = replace(preprocessing.apply(samples.take(validation)), memo=None)  # It is kept.

    wide = settings.pool == "mixed" and is_wide(
        table_length or len(samples.classes), len(training.label_counts)
    )
    cascade, pool_seed = None, derive_seed(seed, "pool")
    if settings.pool == "deep-forest":
        cascade, last = grow_cascade(prepared, settings, settings.pool_size, pool_seed, progress)
        grown: Iterable[Grown] = map(Grown, last.kinds, last.forests, last.seen)
        # Passed through the cascade, a training row would be told its own class.
        inputs = last.inputs.take(places) if out_of_bag else cascade.apply(held_out, progress)
        held_out = held_out.with_values(inputs.values, inputs.label_counts)
    else:
        groups = training.groups if out_of_bag else None
        grown = grow_members(training, groups, settings, pool_seed, progress, wide)
    members, kinds, seen = [], [], []
    for member in grown:
        members.append(member.model)
        kinds.append(member.kind)
        seen.append(member.draws[places] > 0 if out_of_bag else np.zeros(len(places), np.bool_))
        count_member()
    votes = votes_of(members, held_out.values, progress)
    votes[np.array(seen)] = NO_VOTE
    weights = weighed(held_out, settings).weights
    ballot, pairs = make_ballot(votes, held_out.classes, weights, held_out.class_count), NO_PAIRS
    if settings.loss == "smooth":
        probes = probe_rows(replace(held_out, weights=weights), derive_seed(seed, "probes"), wide)
        pairs = pair_errors(
            ballot, votes_of(members, probes, progress), progress, kinds if wide else ()
        )
    units = validation if samples.groups is None else samples.groups[validation]
    return ValidatedPool(
        tuple(members),
        tuple(kinds),
        preprocessing,
        held_out,
        validation,
        units,
        ballot,
        pairs,
        cascade,
    )
