"""Trains a pool on some rows, and collects what its members say of the validation rows."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.problem import Problem
from workbench.engine.data.samples import Samples, fit_steps
from workbench.engine.data.task import Task
from workbench.engine.deep_forest.growth import grow_cascade
from workbench.engine.evaluation.balancing import weighed
from workbench.engine.evaluation.folds import random_parts
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.averaging import AveragingPool
from workbench.engine.pruning.ballot import NO_VOTE, make_ballot
from workbench.engine.pruning.pool import Grown, grow_members, values_of, votes_of
from workbench.engine.pruning.products import estimate_products
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.smooth import NO_PAIRS, pair_errors, probe_rows
from workbench.engine.pruning.validated import ValidatedPool
from workbench.engine.pruning.voting import VotingPool
from workbench.engine.pruning.wide import is_wide
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

MOST_VALIDATED = 10_000
_PARTS = 3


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
        # Such a step tells every member about the targets of its rows, even those out of bag.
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
    """Train a pool and try it on the validation rows. No other rows are used.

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
    units = validation if samples.groups is None else samples.groups[validation]
    pool = tuple(members), tuple(kinds), preprocessing, held_out, validation, units, cascade
    weights = weighed(held_out, settings).weights

    def probes() -> Floats:
        return probe_rows(replace(held_out, weights=weights), derive_seed(seed, "probes"), wide)

    if samples.task is Task.REGRESSION:
        predicted = values_of(members, held_out.values, progress)
        predicted[np.array(seen)] = np.nan
        probed = values_of(members, probes(), progress)
        products = estimate_products(held_out, predicted, probed, kinds, progress)
        return AveragingPool(*pool, predicted, products)
    votes = votes_of(members, held_out.values, progress)
    votes[np.array(seen)] = NO_VOTE
    ballot, pairs = make_ballot(votes, held_out.classes, weights, held_out.class_count), NO_PAIRS
    if settings.loss == "smooth":
        probe_votes = votes_of(members, probes(), progress)
        pairs = pair_errors(ballot, probe_votes, progress, kinds if wide else ())
    return VotingPool(*pool, ballot, pairs)
