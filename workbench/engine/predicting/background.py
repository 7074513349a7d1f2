"""Typical cases, with which a model compares a case that it explains. None is a training row."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.engine.data.clusters import Cluster, column_clusters, most_clusters
from workbench.engine.data.samples import Samples, strata_of
from workbench.engine.predicting.schema import Schema
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import codes, need, shaped
from workbench.engine.storage.registry import stored

LEAST_UNITS = 5
"""The rows, or groups of rows, that each typical case stands for at the least."""
_MOST_CASES = 20
_MOST_ROWS = 1000
_MOST_CODES = 10
"""A numeric column with no more values than this holds codes or counts, whose mean is no value."""
_TRIES = 12
_NEAR = 0.01
"""Of the summaries that are predicted about as nearly like their rows, the first is taken."""
_MOST_LEANING = 0.25
_MOST_ALONE = 60
"""Columns. Of more, those that go together share one contribution."""


@stored("background")
class Background(NamedTuple):
    cases: Floats
    """(cases, predictors). A column that the model does not need is empty."""
    weights: Floats
    """The share of the training rows that each stands for."""
    clusters: tuple[Cluster, ...]
    """Of the needed columns."""

    def check_columns(self, labels: Ints) -> None:
        shaped(self.weights, "f8", None)
        shaped(self.cases, "f8", len(self.weights), len(labels))
        codes(self.cases, labels)
        need(bool(np.all(self.weights > 0) and np.isclose(self.weights.sum(), 1)))
        for cluster in self.clusters:
            cluster.check_columns(len(labels))


def background_of(
    training: Samples, schema: Schema, predict: Callable[[Floats], Floats]
) -> Background:
    """Sum up the training rows in strata of like predictions, with one typical case for each.

    A typical case is predicted much as its rows are, and keeps columns in step with each other.
    Values drawn for each column on its own would make, say, a spectrum that no instrument gives.
    """
    values, groups, random = training.values, training.groups, np.random.default_rng(0)
    rows = random.permutation(len(values))[:_MOST_ROWS]
    outputs, needed, weights = predict(values[rows]), _needed(schema), training.weights[rows]
    cells, (order, classes, span) = values[np.ix_(rows, needed)], _ranked(outputs)
    strata = _strata(order, rows if groups is None else groups[rows])
    distinct = (np.diff(np.sort(cells, axis=0), axis=0) > 0).sum(axis=0) + 1
    coded = (distinct <= _MOST_CODES) | [bool(column.labels) for column in schema.informative]
    tried, means = np.full((len(strata), _TRIES, values.shape[1]), np.nan), []
    for own, stratum in zip(tried, strata, strict=True):
        parts = weights[stratum] / weights[stratum].sum()
        own[:, needed] = _summaries(cells[stratum], parts, coded, random)
        means.append([parts @ outputs[stratum]])
    tried = tried.clip(*schema.ranges)
    found = predict(tried.reshape(-1, values.shape[1])).reshape(len(strata), _TRIES, -1)
    misses = np.abs(found - means).max(axis=2)
    near = misses <= misses.min(axis=1, keepdims=True) + _NEAR * span
    cases = tried[np.arange(len(strata)), near.argmax(axis=1)]
    clusters = [Cluster(needed[at : at + 1]) for at in range(len(needed))]
    if len(needed) > _MOST_ALONE:
        related = column_clusters(cells, schema.informative, classes, Progress())
        clusters = [one._replace(columns=needed[one.columns]) for one in related]
    sizes = np.array([weights[stratum].sum() for stratum in strata])
    return Background(cases, sizes / sizes.sum(), tuple(clusters))


def _ranked(outputs: Floats) -> tuple[Ints, Ints, float]:
    """An order with like predictions together, their classes or strata, and the outputs' span."""
    if outputs.shape[1] == 1:
        predicted = outputs[:, 0]
        return np.argsort(predicted, kind="stable"), strata_of(predicted), float(np.ptp(predicted))
    classes = outputs.argmax(axis=1)
    return np.lexsort((outputs @ np.arange(outputs.shape[1]), classes)), classes, 1.0


def background_from_ranges(schema: Schema) -> Background:
    """For a model of an earlier release, which knows only the ranges: cases spread over those."""
    low, high = schema.ranges
    places = np.outer((np.arange(_MOST_CASES) + 0.5) / _MOST_CASES, np.ones(len(low)))
    places = np.random.default_rng(0).permuted(places, axis=0)
    nominal = np.array([bool(column.labels) for column in schema.predictors])
    spread = (1 - places) * low + places * high
    cases = np.where(nominal, np.floor(spread + places), spread)
    needed = _needed(schema)
    parts = np.array_split(needed, min(len(needed), most_clusters(len(needed))))
    clusters = tuple(Cluster(part, band=True) for part in parts)
    return Background(cases, np.full(_MOST_CASES, 1 / _MOST_CASES), clusters)


def _summaries(cells: Floats, parts: Floats, coded: Bools, random: np.random.Generator) -> Floats:
    """(_TRIES, columns). The first has the means, and the others lean to a random half of the rows.

    A mean can be unlike all of its rows, as when they are healthy for different reasons.
    """
    rows, columns = cells.shape
    means = parts @ np.nan_to_num(cells) / np.maximum(parts @ ~np.isnan(cells), 1e-300)
    signs = random.permuted(np.tile((-1.0) ** np.arange(rows), (_TRIES, 1)), axis=1)
    signs[0] = 0
    # So much leaning gives the rows' own spread. Among few rows it would come near one of them.
    mixed = means + min(rows**-0.5, _MOST_LEANING) * signs @ np.nan_to_num(cells - means)
    # Each cell is drawn on its own, so no row comes through whole.
    drawn = cells[random.choice(rows, (_TRIES, columns), p=parts), np.arange(columns)]
    return np.where(coded | np.isnan(drawn), drawn, mixed)


def _needed(schema: Schema) -> Ints:
    return np.flatnonzero(~np.isnan(schema.ranges[0]))


def _strata(order: Ints, units: Ints) -> list[Ints]:
    """Cut the ordered rows into as many parts as leave enough units in each."""
    for count in range(_MOST_CASES, 1, -1):
        strata = np.array_split(order, count)
        if all(len(np.unique(units[stratum])) >= LEAST_UNITS for stratum in strata):
            return strata
    return [order]
