"""Where to cut numeric columns.

The entropy method is that of Fayyad and Irani, "Multi-interval discretization of continuous-valued
attributes for classification learning", IJCAI 1993.
"""

from collections.abc import Callable
from math import log2

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.blocks import column_blocks
from workbench.engine.runtime.progress import UNWATCHED, Progress

Cuts = tuple[Floats, Ints]
"""Every column's cuts in turn, and how many each column has."""


def by_entropy(samples: Samples, progress: Progress = UNWATCHED) -> tuple[Cuts, Floats]:
    """Return the cuts, and the gain of each column's best cut, whether or not it was accepted."""
    gains = np.zeros(len(samples.label_counts))

    def mark(columns: Ints, ordered: Floats, order: Ints, marks: Bools) -> None:
        gains[columns] = _mark_by_entropy(
            ordered,
            order,
            samples.classes,
            samples.weights,
            samples.class_count,
            marks,
            progress.stop_flag,
        )

    return _cut(samples, mark, progress), gains / samples.weights.sum()


def by_frequency(samples: Samples, bins: int, progress: Progress = UNWATCHED) -> Cuts:
    """Return the cuts that give each numeric column so many bins of about equal weight."""

    def mark(_: Ints, ordered: Floats, order: Ints, marks: Bools) -> None:
        _mark_by_frequency(ordered, order, samples.weights, bins, marks)

    return _cut(samples, mark, progress)


def _cut(
    samples: Samples, mark: Callable[[Ints, Floats, Ints, Bools], None], progress: Progress
) -> Cuts:
    """`mark` gets sorted columns as rows, NaN last, and marks each value that opens a bin."""
    numeric = np.flatnonzero(samples.label_counts == 0)
    counts = np.zeros(len(samples.label_counts), np.int64)
    cuts = [np.empty(0)]
    for columns in column_blocks(numeric, len(samples.values)):
        block = np.ascontiguousarray(samples.values[:, columns].T)
        block[np.isnan(block)] = np.inf  # NumPy sorts several times faster without NaN.
        order = np.argsort(block)
        block.sort()
        marks = np.zeros(block.shape, np.bool_)
        mark(columns, block, order, marks)
        progress.check()
        lines, places = np.nonzero(marks)
        below, above = block[lines, places - 1], block[lines, places]
        # Between neighbouring floats, the midpoint may round up to the higher one.
        cuts.append(np.minimum((below + above) / 2, np.nextafter(above, below)))
        counts[columns] = marks.sum(axis=1)
    return np.concatenate(cuts), counts


@kernel
def _mark_by_frequency(
    ordered: Floats, order: Ints, weights: Floats, bins: int, marks: Bools
) -> None:
    for line in range(len(ordered)):
        values, rows = ordered[line], order[line]
        known = int(np.count_nonzero(values < np.inf))
        unbinned = weights[rows[:known]].sum()
        bins_left, filled, start = bins, 0.0, 0
        while start < known and bins_left > 1:
            end, tied = start, 0.0
            while end < known and values[end] == values[start]:
                tied += weights[rows[end]]
                end += 1
            # Close the bin if the next value's rows would take it further from its fair share.
            if start and filled + tied / 2 >= unbinned / bins_left:
                marks[line, start] = True
                unbinned -= filled
                bins_left -= 1
                filled = 0.0
            filled += tied
            start = end


@kernel
def _mark_by_entropy(
    ordered: Floats,
    order: Ints,
    classes: Ints,
    weights: Floats,
    class_count: int,
    marks: Bools,
    stop: Bools,
) -> Floats:
    first_gains = np.zeros(len(ordered))
    whole, left, right = np.zeros(class_count), np.zeros(class_count), np.zeros(class_count)
    # Most tables have whole weights, whose logarithms need working out only once.
    known_logs = np.arange(ordered.shape[1] + 1.0)
    known_logs[1:] *= np.log2(known_logs[1:])
    for line in range(len(ordered)):
        values, rows = ordered[line], order[line]
        known = int(np.count_nonzero(values < np.inf))
        pending = [(0, known)]
        while pending and not is_set(stop):
            start, end = pending.pop()
            _tally(whole, rows[start:end], classes, weights)
            total, before = whole.sum(), _weighted_entropy(whole, known_logs)
            best, least = 0, before
            left[:] = 0
            for place in range(start + 1, end):
                left[classes[rows[place - 1]]] += weights[rows[place - 1]]
                if values[place] > values[place - 1] and not is_set(stop):
                    for k in range(class_count):
                        right[k] = whole[k] - left[k]
                    after = _weighted_entropy(left, known_logs) + _weighted_entropy(
                        right, known_logs
                    )
                    if after < least - 1e-12 * total:
                        best, least = place, after
            if not best:
                continue
            if end - start == known:
                first_gains[line] = before - least
            _tally(left, rows[start:best], classes, weights)
            _tally(right, rows[best:end], classes, weights)
            # The cut must save more bits than it takes to describe.
            present = np.count_nonzero(whole)
            cost = log2(max(total, end - start) - 1)
            cost += present * log2(3) + log2(1 - 2 * (1 / 3) ** present)
            cost -= present * before / total
            for side in (left, right):
                cost += np.count_nonzero(side) * _weighted_entropy(side, known_logs) / side.sum()
            if before - least > cost:
                marks[line, best] = True
                pending.append((start, best))
                pending.append((best, end))
    return first_gains


@inner
def _tally(totals: Floats, rows: Ints, classes: Ints, weights: Floats) -> None:
    for k in range(len(totals)):
        totals[k] = 0
    for row in rows:
        totals[classes[row]] += weights[row]


@inner
def _weighted_entropy(totals: Floats, known_logs: Floats) -> float:
    """The entropy in bits, times the total weight."""
    total, parts = 0.0, 0.0
    for k in range(len(totals)):
        total += totals[k]
        parts += _times_log(totals[k], known_logs)
    return _times_log(total, known_logs) - parts


@inner
def _times_log(weight: float, known_logs: Floats) -> float:
    if weight <= 0:
        return 0.0
    if weight < len(known_logs) and weight == int(weight):
        return float(known_logs[int(weight)])
    return weight * log2(weight)


@kernel
def find_bins(values: Floats, numeric: Bools, cuts: Floats, starts: Ints) -> None:
    """Replace each known value of a numeric column with the position of its bin."""
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value = values[row, column]
            if numeric[column] and not np.isnan(value):
                below = 0
                for cut in range(starts[column], starts[column + 1]):
                    below += cuts[cut] < value
                values[row, column] = below
