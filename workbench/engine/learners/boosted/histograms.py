"""Sums of a node's rows by their bins, and the best split that those sums offer."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from workbench.engine.learners.boosted.gradients import Gradients
from workbench.engine.learners.ranks import sort_by
from workbench.engine.native.intrinsics import is_set, operation, prefetch, vector_at
from workbench.engine.native.kernel import inner
from workbench.engine.native.vectors import (
    WIDTH,
    if_greater,
    load,
    load_whole_numbers,
    splat,
    total,
)
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Singles

_RIDGE = 1.0
_COLUMNS_AT_ONCE = 16  # whose bins stay in the cache while the rows go by
_ROWS_AHEAD = 16


class Search(NamedTuple):
    """What the search of one column needs, and room for its work."""

    least_leaf: int
    occupied: Ints
    """The bins that have rows, in the order in which cuts were tried."""
    worths: Singles
    keys: Floats


def _adder(lanes: int) -> Callable[..., None]:
    @operation(types.void)
    def add(builder: Any, sums: Any, place: Any, cells: Any, other: Any) -> None:
        vector = ir.VectorType(ir.IntType(32), lanes)
        here = vector_at(builder, sums, place, vector)
        added = builder.load(vector_at(builder, cells, other, vector), align=4)
        builder.store(builder.add(builder.load(here, align=4), added), here, align=4)

    return add  # type: ignore[no-any-return]


_add_four, _add_eight = _adder(4), _adder(8)


@inner
def add_cell(sums: Ints, place: int, cells: Ints, other: int, width: int) -> None:
    """sums[place] += cells[other]"""
    if width == 4:
        _add_four(sums, 4 * np.int64(place), cells, 4 * np.int64(other))
    else:
        for part in range(0, width, 8):
            _add_eight(sums, width * np.int64(place) + part, cells, width * np.int64(other) + part)


@inner
def sum_rows(
    histogram: Ints, starts: Ints, columns: Ints, bins: Ints, cells: Ints, rows: Ints, stop: Bools
) -> None:
    """Sum the rows' cells. The bins of columns[i] begin at histogram[starts[i]]."""
    width = cells.shape[1]
    for first in range(0, len(columns), _COLUMNS_AT_ONCE):
        if is_set(stop):
            return
        some, offsets = columns[first : first + _COLUMNS_AT_ONCE], starts[first:]
        cleared = histogram[offsets[0] : offsets[len(some)]]
        for place in range(cleared.size):
            cleared.flat[place] = 0
        if width == 4:  # The compiler makes a much quicker loop for a constant.
            _sum_block(histogram, offsets, some, bins, cells, rows, 4)
        else:
            _sum_block(histogram, offsets, some, bins, cells, rows, width)


@inner
def _sum_block(
    histogram: Ints, starts: Ints, columns: Ints, bins: Ints, cells: Ints, rows: Ints, width: int
) -> None:
    for position in range(len(rows)):
        row = rows[position]
        ahead = np.int64(rows[np.uint64(min(position + _ROWS_AHEAD, len(rows) - 1))])
        prefetch(bins, ahead * bins.shape[1] + columns[0])
        prefetch(cells, ahead * width)
        for at in range(len(columns)):
            add_cell(histogram, starts[at] + bins[row, columns[at]], cells, row, width)


@inner
def subtract(sums: Ints, part: Ints) -> None:
    for place in range(sums.size):
        sums.flat[place] -= part.flat[place]


@inner
def best_cut(
    search: Search, gradients: Gradients, sums: Ints, whole: Ints, unordered: bool
) -> tuple[float, int]:
    """Return the gain of a column's best split, and the last place in `occupied` that goes left.

    `sums` has the column's bins, and `whole` is their sum. The gain is twice the fall in loss.
    """
    count = 0
    for place in range(len(sums)):
        search.occupied[np.uint64(count)] = place
        count += sums[place, 0] > 0
    occupied, worths = search.occupied[:count], search.worths
    if count < 2:
        return 0.0, 0
    if unordered and count > 2:
        _order_labels(search, gradients, sums, occupied)
    _measure_cuts(search, gradients, sums, whole, occupied)
    first, last, on_left, on_right = -1, count, 0, 0
    while on_left < search.least_leaf and first < count - 1:
        first += 1
        on_left += sums[occupied[first], 0]
    while on_right < search.least_leaf and last > 0:
        last -= 1
        on_right += sums[occupied[last], 0]
    # Floats that are not negative have the order of their bits, and whole numbers need no branch.
    best = 0
    for cut in range(first, last):
        bits = int(np.float32(worths[np.uint64(cut)]).view(np.int32))
        best = max(best, bits * 256 + 255 - cut)
    if best == 0:
        return 0.0, 0
    cut = 255 - (best & 255)
    return worths[cut] - worths[count - 1] * (1 + 1e-5), cut


@inner
def _measure_cuts(
    search: Search, gradients: Gradients, sums: Ints, whole: Ints, occupied: Ints
) -> None:
    """Fill in the worth of a cut after each bin. That of the last is the node's own."""
    scores, units, worths = len(gradients.scores), gradients.units, search.worths
    if scores == 1:
        slope, curvature, ridge = 0, 0, np.float32(_RIDGE) / units[0]
        all_slope, all_curvature, unit = whole[1], whole[2], np.float64(units[0])
        for cut in range(len(occupied)):
            slope, curvature = slope + sums[occupied[cut], 1], curvature + sums[occupied[cut], 2]
            worths[cut] = unit * _worth(
                float(slope),
                float(curvature) + ridge,
                float(all_slope - slope),
                float(all_curvature - curvature) + ridge,
            )
        return
    worths[: len(occupied)] = 0
    for first in range(1, 1 + scores, WIDTH):
        # Lanes beyond the last score read other numbers, but their unit is 0.
        lane_units, slopes, left = load(units, first // WIDTH), splat(0.0), splat(0.0)
        all_slopes, ridges = load_whole_numbers(whole, first) * lane_units, splat(_RIDGE)
        curvatures = load_whole_numbers(whole, first + scores) * lane_units
        for cut in range(len(occupied)):
            place = np.int64(occupied[cut]) * sums.shape[1] + first
            slopes = slopes + load_whole_numbers(sums, place) * lane_units
            left = left + load_whole_numbers(sums, place + scores) * lane_units
            right = curvatures - left
            right = if_greater(right, splat(0.0), right, splat(0.0))
            worths[cut] += total(_worth(slopes, left + ridges, all_slopes - slopes, right + ridges))


@inner
def _worth(left: Any, left_curvature: Any, right: Any, right_curvature: Any) -> Any:
    """Twice the fall in loss that a Newton step on each side would bring, by one division."""
    crossed = left * left * right_curvature + right * right * left_curvature
    return crossed / (left_curvature * right_curvature)


@inner
def newton_step(gradients: Gradients, cell: Ints, score: int) -> float:
    unit = float(gradients.units[score])
    return float(cell[1 + score] * unit / (cell[1 + len(gradients.scores) + score] * unit + _RIDGE))


@inner
def _order_labels(search: Search, gradients: Gradients, sums: Ints, occupied: Ints) -> None:
    """By their Newton step for the class on which they differ most."""
    chosen, widest = 0, -1.0
    for score in range(len(gradients.scores)):
        spread = 0.0
        for place in occupied:
            step = newton_step(gradients, sums[place], score)
            spread += step * sums[place, 1 + score] * gradients.units[score]
        chosen, widest = (score, spread) if spread > widest else (chosen, widest)
    for place in occupied:
        search.keys[place] = newton_step(gradients, sums[place], chosen)
    sort_by(occupied, search.keys)
