"""Rules out columns sixteen at a time, in a table with many columns and few values in each.

Each column's best cut is found roughly, in single precision. Only a column that may then still
matter is searched exactly, so screening changes no tree.
"""

from typing import NamedTuple

import numpy as np

from workbench.engine.learners.ranks import Ranked
from workbench.engine.native.kernel import inner
from workbench.engine.native.vectors import (
    WIDTH,
    Vector,
    aligned_zeros,
    if_greater,
    load,
    logarithm,
    splat,
    store,
)
from workbench.engine.runtime.arrays import Floats, Ints, Singles

MANY_COLUMNS = 4 * WIDTH
"""Among fewer, too many are the best so far for screening to pay."""
_MOST_CELLS = 4096
_MOST_RANKS_PER_ROW = 24
_SLACK = 1e-3
"""Well above what rounding does to a gain, or to a share of the weight, over `_MOST_CELLS` sums."""


class Screen(NamedTuple):
    ranks: int
    """The most that a column has. It is 0 if this table is not screened."""
    labels: int
    """The most that a column has."""
    cells: Singles
    """Weight by rank, class and column. It is cleared as it is read."""
    sums: Singles
    """By class and column: the weight that has a value, and then that to the left of a cut."""
    gains: Singles
    """For each of the sixteen columns, a gain that none of its cuts exceeds."""
    label_gains: Singles
    """For each, a gain that no split of its labels exceeds."""
    cuts: Singles
    """For each, a number of cuts that it has at least."""


def empty_screen(ranked: Ranked, class_count: int, candidates: int) -> Screen:
    ranks = int(np.diff(ranked.starts).max())
    if min(candidates, len(ranked.ranks)) < MANY_COLUMNS or ranks * class_count > _MOST_CELLS:
        ranks = 0
    cells, sums = aligned_zeros(ranks * class_count * WIDTH), aligned_zeros(2 * class_count * WIDTH)
    gains, label_gains, cuts = aligned_zeros(3, WIDTH)
    return Screen(ranks, int(ranked.label_counts.max()), cells, sums, gains, label_gains, cuts)


@inner
def is_worth_screening(screen: Screen, rows: int) -> bool:
    return 0 < screen.ranks <= _MOST_RANKS_PER_ROW * rows and rows <= _MOST_CELLS


@inner
def tally_columns(
    cells: Singles,
    ranked: Ranked,
    columns: Ints,
    rows: Ints,
    row_classes: Ints,
    weights: Floats,
    classes: int,
) -> None:
    """Fill a screen's cells for sixteen columns."""
    stride = np.uint64(classes * WIDTH)
    for lane in range(0, WIDTH, 4):  # Four columns share the reading of a row's class and weight.
        a, b = ranked.ranks[columns[lane]], ranked.ranks[columns[lane + 1]]
        c, d = ranked.ranks[columns[lane + 2]], ranked.ranks[columns[lane + 3]]
        for position in range(len(rows)):
            row, weight = rows[position], np.float32(weights[position])
            first = np.uint64(row_classes[position] * WIDTH + lane)
            cells[a[row] * stride + first] += weight
            cells[b[row] * stride + first + np.uint64(1)] += weight
            cells[c[row] * stride + first + np.uint64(2)] += weight
            cells[d[row] * stride + first + np.uint64(3)] += weight


@inner
def bound_gains(
    screen: Screen,
    totals: Floats,
    classes: int,
    weight: float,
    least: float,
    most: float,
    gini: bool,
) -> None:
    """Fill the gains, and for entropy `cuts`. A side's least weight is from `least` to `most`."""
    cells, sums, zero = screen.cells, screen.sums, splat(0.0)
    known = terms = zero
    for label in range(classes):
        own = splat(totals[label]) - _take(cells, label)  # The first rank is for missing values.
        known, terms = known + own, terms + _term(own, gini)
        store(sums, label, own)
        store(sums, classes + label, zero)
    unsplit = _purity(terms, known, gini)
    apart = zero  # No split of the labels gains more than a branch for each.
    for rank in range(1, screen.labels + 1):
        size = terms = zero
        for label in range(classes):
            own = load(cells, rank * classes + label)
            size, terms = size + own, terms + _term(own, gini)
        apart = apart + if_greater(size, zero, _purity(terms, size, gini), zero)
    store(screen.label_gains, 0, (apart - unsplit) / splat(weight) + splat(_SLACK))
    maybe, surely = splat(least - _SLACK * weight), splat(most + _SLACK * weight)
    # Every node that is split has two classes, and those stay in registers.
    first, second, first_known, second_known = zero, zero, load(sums, 0), load(sums, 1)
    best, cuts, before = splat(-np.inf), zero, zero
    for rank in range(1, screen.ranks):
        first = first + _take(cells, rank * classes)
        second = second + _take(cells, rank * classes + 1)
        left, left_terms = first + second, _term(first, gini) + _term(second, gini)
        right_terms = _term(first_known - first, gini) + _term(second_known - second, gini)
        for label in range(2, classes):
            own = load(sums, classes + label) + _take(cells, rank * classes + label)
            store(sums, classes + label, own)
            left, left_terms = left + own, left_terms + _term(own, gini)
            right_terms = right_terms + _term(load(sums, label) - own, gini)
        right = known - left
        smaller = if_greater(right, left, left, right)
        if gini:
            purity = (left_terms * right + right_terms * left) / (left * right)
        else:
            purity = left_terms + right_terms - _term(left, gini) - _term(right, gini)
            counts = if_greater(smaller, surely, splat(1.0), zero)
            cuts, before = cuts + if_greater(left, before, counts, zero), left
        purity = if_greater(smaller, maybe, purity, splat(-np.inf))
        best = if_greater(purity, best, purity, best)
    store(screen.gains, 0, (best - unsplit) / splat(weight) + splat(_SLACK))
    store(screen.cuts, 0, cuts)


@inner
def _take(cells: Singles, index: int) -> Vector:
    weights = load(cells, index)
    store(cells, index, splat(0.0))
    return weights


@inner
def _purity(terms: Vector, weights: Vector, gini: bool) -> Vector:
    return terms / weights if gini else terms - _term(weights, gini)


@inner
def _term(weights: Vector, gini: bool) -> Vector:
    return weights * (weights if gini else logarithm(weights))
