"""Checks each value as it is read from a file. Its parts have been checked before it."""

from functools import singledispatch
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.pruning.ballot import NO_VOTE, Ballot
from workbench.engine.pruning.final import FinalPool
from workbench.engine.pruning.result import PoolSearch
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.storage.bounds import codes, indices, need, shaped
from workbench.engine.storage.codec import field_names
from workbench.engine.storage.model_checks import check_model, labels_after, labels_after_cascade

_hints: dict[type, dict[str, Any]] = {}


def check_part(value: object) -> None:
    kind = type(value)
    if kind not in _hints:
        _hints[kind] = get_type_hints(kind)
    need([_is_a(getattr(value, field), _hints[kind][field]) for field in field_names(kind)])
    _check(value)


def _is_a(value: object, hint: Any) -> bool:
    """Whether a field holds what its annotation says."""
    if hasattr(hint, "__value__"):  # an alias, as numpy's NDArray is on newer Pythons
        return _is_a(value, hint.__value__)
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return any(_is_a(value, argument) for argument in arguments)
    if origin is tuple and isinstance(value, tuple):
        hints = arguments[:1] * len(value) if arguments[-1] is ... else arguments
        if hints[:1] == (str,):
            return all(type(item) is str for item in value)
        return len(hints) == len(value) and all(map(_is_a, value, hints))
    if origin is dict and isinstance(value, dict):
        return all(_is_a(item, arguments[1]) for item in value.values())
    if getattr(origin, "_is_protocol", False) or not isinstance(origin, type):
        return not isinstance(value, NoneType)  # models and steps have checks of their own
    return isinstance(value, float | int if origin is float else origin)


@singledispatch
def _check(value: object) -> None:
    """Most values are only ever read by Python and numpy, which check for themselves."""


@_check.register
def _(column: Column) -> None:
    shaped(column.values, "f8", None)
    if column.kind in (Kind.NOMINAL, Kind.TEXT):
        codes(column.values[:, None], np.array([max(len(column.labels), 1)]))
    else:
        need(not column.labels and not np.isinf(column.values).any())


@_check.register
def _(table: Table) -> None:
    need([len(column.values) == table.rows for column in table.columns])
    if table.weights is not None:
        shaped(table.weights, "f8", table.rows)
        indices(table.weights, np.inf)


@_check.register
def _(samples: Samples) -> None:
    shaped(samples.label_counts, "i8", None)
    shaped(samples.classes, "i8", None)
    shaped(samples.values, "f8", len(samples.classes), len(samples.label_counts))
    shaped(samples.weights, "f8", len(samples.classes))
    if samples.groups is not None:
        shaped(samples.groups, "i8", len(samples.classes))
    codes(samples.values, samples.label_counts)
    indices(samples.classes, samples.class_count)
    need((samples.weights > 0) & np.isfinite(samples.weights))


@_check.register
def _(ballot: Ballot) -> None:
    shaped(ballot.votes, "i2", None, None)
    shaped(ballot.votes_by_row, "i2", *ballot.votes.shape[::-1])
    shaped(ballot.classes, "i2", ballot.votes.shape[1])
    shaped(ballot.weights, "i4", ballot.votes.shape[1])
    need(ballot.votes_by_row == ballot.votes.T)
    indices(ballot.votes, ballot.class_count, NO_VOTE)
    indices(ballot.classes, ballot.class_count)


@_check.register
def _(trained: TrainedModel) -> None:
    schema = trained.schema
    labels = np.array([len(column.labels) for column in schema.predictors])
    shaped(schema.ranges, "f8", 2, len(labels))
    check_model(trained.model, labels, len(schema.target.labels))
    nothing = Table(
        "", tuple(Column(c.name, Kind.NUMERIC, np.full(1, np.nan)) for c in schema.sources)
    )
    with np.errstate(all="ignore"):
        need(np.isfinite(trained.classify(schema.encode(nothing, {}).values, Progress(), 1)[1]))


@_check.register
def _(result: StackResult) -> None:
    plan, samples = result.plan, result.plan.problem.samples
    if plan.problem.groups is not None:
        shaped(plan.problem.groups, "i8", len(samples.classes))
    for split in plan.splits:
        indices(np.concatenate((split.training, split.test)), len(samples.classes))
    for run in result.stored:
        shaped(run.outer, "f4", len(plan.rows), samples.class_count)
        need(len(run.calibrations) == len(plan.splits) and len(run.inner) in (0, len(plan.splits)))
        for inner, split in zip(run.inner, plan.splits, strict=False):
            shaped(inner, "f4", len(split.training), samples.class_count)


@_check.register
def _(final: FinalPool) -> None:
    pool, classes = final.judged, len(final.target.labels)
    labels = np.array([len(column.labels) for column in final.predictors])
    labels = labels_after(pool.preprocessing, labels, classes)
    if pool.cascade:
        labels = labels_after_cascade(pool.cascade, labels, classes)
    need(np.array_equal(pool.judges.label_counts, labels) and pool.ballot.class_count == classes)
    for member in pool.members:
        check_model(member, labels, classes)
    shaped(pool.ballot.votes, "i2", len(pool.members), len(pool.judges.classes))
    shaped(final.regions, "i8", len(pool.judges.classes), None)
    indices(final.regions, len(pool.judges.classes))


@_check.register
def _(search: PoolSearch) -> None:
    for point in search.front:
        indices(np.array(point.members), len(search.final.judged.members))
