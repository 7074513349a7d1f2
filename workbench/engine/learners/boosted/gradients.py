"""Each row's gradients and curvatures of the log loss or the squared error, as whole numbers.

Sums of whole numbers are exact. So a node's histogram less one child's is just the other child's,
however long the table is.
"""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.native.kernel import inner
from workbench.engine.native.vectors import (
    WIDTH,
    aligned_zeros,
    exponential,
    if_greater,
    load,
    splat,
    store,
    total,
    whole_vectors,
)
from workbench.engine.runtime.arrays import Floats, Ints, Singles

_LARGEST_SUM = 2.0**30
_ROWS_AT_ONCE = 512


class Gradients(NamedTuple):
    """Rows are filled up to whole vectors, with rows of no weight."""

    scores: Singles
    """(scores, rows). Two classes have one score: the second's, which is minus the first's."""
    observed: Singles
    """Each row's class, or its value of a standardised target."""
    weights: Singles
    exact: Singles
    """(2, scores, rows): the gradients and the curvatures before they are rounded."""
    cells: Ints
    """(rows, cell width) int32. A cell is a count of rows, the gradients and the curvatures."""
    units: Singles
    """What 1 stands for in each score's gradient and curvature. Filled up with 0."""
    continuous: bool


def score_count(classes: int) -> int:
    return 1 if classes == 2 else classes


def cell_width(scores: int) -> int:
    """Cells are added four or eight numbers at a time."""
    return 4 if scores == 1 else (2 * scores + 8) // 8 * 8


def empty_cells(*shape: int) -> Ints:
    return aligned_zeros(*shape).view(np.int32)


def start_gradients(samples: Samples, start: Floats) -> Gradients:
    """Begin from these scores of the classes."""
    rows, count = len(samples.classes), score_count(len(start))
    scores = aligned_zeros(count, whole_vectors(rows))
    scores[:] = (np.diff(start) / 2 if len(start) == 2 else start).clip(-1e4, 1e4)[:, None]
    observed, weights = aligned_zeros(2, scores.shape[1])
    observed[:rows], weights[:rows] = samples.observed - (len(start) == 2), samples.weights
    cells = empty_cells(rows, cell_width(count))
    cells[:, 0] = 1
    exact, units = aligned_zeros(2, *scores.shape), aligned_zeros(whole_vectors(count))
    return Gradients(scores, observed, weights, exact, cells, units, samples.targets is not None)


def for_each_class(scores: Floats, classes: int) -> Floats:
    """Turn (rows, scores) into (rows, classes)."""
    return np.hstack((-scores, scores)) if classes == 2 else scores


@inner
def measure_gradients(gradients: Gradients) -> None:
    if gradients.continuous:
        _measure_squared_error(gradients)
    else:
        _measure_log_loss(gradients)
    _round_into_cells(gradients)


@inner
def _measure_squared_error(gradients: Gradients) -> None:
    scores, targets, weights, exact, _, units, _ = gradients
    vectors, sizes, zero = scores.shape[1] // WIDTH, splat(1e-6), splat(0.0)
    for vector in range(vectors):
        weight = load(weights, vector)
        slope = (load(targets, vector) - load(scores, vector)) * weight
        store(exact, vector, slope)
        store(exact, vectors + vector, weight)
        sizes = sizes + weight + if_greater(slope, zero, slope, zero - slope)
    units[0] = total(sizes) / _LARGEST_SUM


@inner
def _measure_log_loss(gradients: Gradients) -> None:
    scores, classes, weights, exact, _, units, _ = gradients
    count, vectors, one = len(scores), scores.shape[1] // WIDTH, splat(1.0)
    for vector in range(vectors):
        mirrored = splat(0.0) - load(scores, vector)
        largest = mirrored if count == 1 else load(scores, vector)
        for place in range(vector, count * vectors, vectors):
            largest = if_greater(load(scores, place), largest, load(scores, place), largest)
        summed = exponential(mirrored - largest, 18.0) if count == 1 else splat(0.0)
        for place in range(vector, count * vectors, vectors):
            store(exact, place, exponential(load(scores, place) - largest, 18.0))
            summed = summed + load(exact, place)
        scale, weight = one / summed, load(weights, vector)
        for score in range(count):
            place, apart = score * vectors + vector, load(classes, vector) - splat(float(score))
            share = if_greater(one, load(exact, place) * scale, load(exact, place) * scale, one)
            hit = if_greater(apart * apart, splat(0.5), splat(0.0), one)
            store(exact, place, (hit - share) * weight)
            store(exact, count * vectors + place, share * (one - share) * weight)
    for score in range(count):
        # No curvature exceeds its gradient's size, so no sum of either can overflow.
        sizes = splat(1e-6)
        for place in range(score * vectors, (score + 1) * vectors):
            slope = load(exact, place)
            sizes = sizes + if_greater(slope, splat(0.0), slope, splat(0.0) - slope)
        units[score] = total(sizes) / _LARGEST_SUM


@inner
def _round_into_cells(gradients: Gradients) -> None:
    count, exact = len(gradients.scores), gradients.exact
    for first in range(0, len(gradients.cells), _ROWS_AT_ONCE):
        cells = gradients.cells[first : first + _ROWS_AT_ONCE]
        for score in range(count):
            scale = np.float32(1) / gradients.units[score]
            slopes, curvatures = exact[0, score, first:], exact[1, score, first:]
            slope_place, curvature_place = np.uint64(1 + score), np.uint64(1 + count + score)
            for row in range(len(cells)):
                cells[row, slope_place] = np.int32(np.rint(slopes[row] * scale))
                cells[row, curvature_place] = np.int32(np.rint(curvatures[row] * scale))
