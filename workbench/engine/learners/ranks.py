"""Columns as ranks, so that trees and rules can order any subset of rows without sorting."""

from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.native.intrinsics import lowest_bit, take_marks
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress

MISSING_RANK = 0
_BLOCK_CELLS = 1 << 21


class Ranked(NamedTuple):
    ranks: Ints
    """(columns, rows) uint32. MISSING_RANK, or from 1 for the least value or first label."""
    levels: Floats
    """The value of a column's rank r is levels[starts[column] + r]; NaN for MISSING_RANK."""
    starts: Ints
    label_counts: Ints


def rank_columns(samples: Samples, progress: Progress | None = None) -> Ranked:
    """Rank each column's values. Within a run the table is sorted once, and the fits share that."""
    work_out = partial(_sort_columns, progress=progress)
    if samples.memo:
        return samples.memo.recall(Ranked, work_out, _among)
    return work_out(samples.values, samples.label_counts)


def _sort_columns(values: Floats, label_counts: Ints, progress: Progress | None) -> Ranked:
    """It works in blocks, which saves memory and lets it be stopped."""
    rows, count = values.shape
    ranks, starts = np.zeros((count, rows), np.uint32), np.zeros(count + 1, np.int64)
    levels = np.empty(ranks.size + count + label_counts.sum())
    step = max(_BLOCK_CELLS // max(rows, 1), 1)
    for first in range(0, count, step):
        if progress:
            progress.check()
        block = slice(first, first + step)
        columns = np.ascontiguousarray(values[:, block].T)
        # numpy sorts several times faster where there is no NaN.
        order = np.argsort(np.fmin(columns, np.inf), axis=1)
        part = Ranked(ranks[block], levels, starts[first:], label_counts[block])
        _assign_ranks(columns, order, part)
    return Ranked(ranks, levels[: starts[-1]].copy(), starts, label_counts)


def _among(whole: Ranked, rows: Ints | Bools) -> Ranked:
    """The ranks that these rows have by themselves. No value of any other row is left in them."""
    rows = np.arange(whole.ranks.shape[1], dtype=np.uint32)[rows]
    count, labels = len(whole.ranks), whole.label_counts
    levels = np.empty(min(len(whole.levels), count * (len(rows) + 1) + labels.sum()) + 1)
    part = Ranked(np.empty((count, len(rows)), np.uint32), levels, whole.starts.copy(), labels)
    _renumber(whole, rows, part, np.empty(np.diff(whole.starts).max(initial=0), np.uint32))
    return part._replace(levels=levels[: part.starts[-1]])


@kernel
def _renumber(whole: Ranked, rows: Ints, part: Ranked, numbers: Ints) -> None:
    for column in range(len(whole.ranks)):
        _renumber_column(whole, rows, part, numbers, column)


@inner
def _renumber_column(whole: Ranked, rows: Ints, part: Ranked, numbers: Ints, column: int) -> None:
    levels = whole.levels[whole.starts[column] : whole.starts[column + 1]]
    old, new, kept = whole.ranks[column], part.ranks[column], part.levels[part.starts[column] :]
    numbers[: len(levels)] = whole.label_counts[column] > 0  # Labels keep their ranks.
    numbers[MISSING_RANK], count = 1, np.uint64(0)
    for row in rows:
        numbers[old[row]] = 1
    for rank in range(len(levels)):
        used = np.uint64(numbers[rank])
        numbers[rank], kept[count] = count, levels[rank]
        count += used
    for position in range(len(rows)):
        new[position] = numbers[old[rows[position]]]
    part.starts[column + 1] = part.starts[column] + np.int64(count)


@kernel
def _assign_ranks(columns: Floats, order: Ints, ranked: Ranked) -> None:
    ranks, levels, starts, label_counts = ranked
    for column in range(len(columns)):
        start, labels = starts[column], label_counts[column]
        levels[start] = np.nan
        for label in range(labels):
            levels[start + 1 + label] = label
        top = labels
        for row in order[column]:
            value = columns[column, row]
            if np.isnan(value):
                continue
            if labels == 0 and value != levels[start + top]:
                top += 1
                levels[start + top] = value
            ranks[column, row] = int(value) + 1 if labels else top
        starts[column + 1] = start + top + 1


class Histogram(NamedTuple):
    """Weight by rank and class, for some rows of one column. A reader must clear each cell."""

    cells: Floats
    """Flat: rank * class count + class."""
    occupied: Ints
    """The ranks that have rows, ascending, without MISSING_RANK."""
    rank_marks: Bools
    block_marks: Bools
    """One for each 64 ranks, so that few rows among many ranks are found quickly."""


def empty_histogram(ranked: Ranked, class_count: int) -> Histogram:
    most = int(np.diff(ranked.starts).max())
    return Histogram(
        np.zeros(most * class_count),
        np.zeros(most, np.int64),
        np.zeros(most + 64, np.bool_),
        np.zeros(most // 64 + 64, np.bool_),
    )


@inner
def tally(
    histogram: Histogram,
    ranked: Ranked,
    column: int,
    rows: Ints,
    classes: Ints,
    weights: Floats,
    class_count: int,
) -> int:
    """Fill the histogram; return how many ranks are occupied. Classes and weights follow `rows`."""
    cells, ranks = histogram.cells, ranked.ranks[column]
    for position in range(len(rows)):
        rank = ranks[rows[position]]
        cells[np.uint64(rank * class_count + classes[position])] += weights[position]
        mark(histogram, rank)
    return list_occupied(histogram, ranked.starts[column + 1] - ranked.starts[column])


@inner
def mark(histogram: Histogram, rank: int) -> None:
    """Record that a rank has rows, for `list_occupied`."""
    histogram.rank_marks[rank] = histogram.block_marks[rank >> 6] = True


@inner
def list_occupied(histogram: Histogram, ranks: int) -> int:
    """Move the marked ranks to `occupied`, and count them."""
    _, occupied, rank_marks, block_marks = histogram
    rank_marks[MISSING_RANK] = False
    count = 0
    for first in range(0, ((ranks - 1) >> 6) + 1, 64):
        blocks = take_marks(block_marks, first)
        while blocks:
            start = (first + lowest_bit(blocks)) * 64
            blocks &= blocks - 1
            marks = take_marks(rank_marks, start)
            while marks:
                occupied[np.uint64(count)] = start + lowest_bit(marks)
                marks &= marks - 1
                count += 1
    return count


@inner
def sort_by(ranks: Ints, keys: Floats) -> None:
    """Order ranks by keys[rank], by Shell's sort, which needs no memory."""
    stride = len(ranks)
    while stride > 1:
        stride = (stride + 2) // 3
        for position in range(stride, len(ranks)):
            rank, place = ranks[position], position
            while place >= stride and keys[ranks[place - stride]] > keys[rank]:
                ranks[place] = ranks[place - stride]
                place -= stride
            ranks[place] = rank
