"""Columns as ranks, so that trees and rules can order any subset of rows without sorting."""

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
    """Rank each column's values. It works in blocks, which saves memory and lets it be stopped."""
    rows, count = samples.values.shape
    ranks, starts = np.zeros((count, rows), np.uint32), np.zeros(count + 1, np.int64)
    levels = np.empty(ranks.size + count + samples.label_counts.sum())
    step = max(_BLOCK_CELLS // max(rows, 1), 1)
    for first in range(0, count, step):
        if progress:
            progress.check()
        block = slice(first, first + step)
        columns = np.ascontiguousarray(samples.values[:, block].T)
        # numpy sorts several times faster where there is no NaN.
        order = np.argsort(np.fmin(columns, np.inf), axis=1)
        part = Ranked(ranks[block], levels, starts[first:], samples.label_counts[block])
        _assign_ranks(columns, order, part)
    return Ranked(ranks, levels[: starts[-1]].copy(), starts, samples.label_counts)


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


def coarsened(ranked: Ranked, most: int) -> Ranked:
    """Merge neighbouring numbers into at most so many ranks. There must be no missing values.

    The level of a merged rank is the cut above it.
    """
    ranks, levels = ranked.ranks.copy(), np.empty_like(ranked.levels)
    coarse = Ranked(ranks, levels, np.zeros_like(ranked.starts), ranked.label_counts)
    _merge_ranks(ranked, coarse, most)
    return coarse


@kernel
def _merge_ranks(fine: Ranked, coarse: Ranked, most: int) -> None:
    for column in range(len(fine.ranks)):
        levels = fine.levels[fine.starts[column] : fine.starts[column + 1]]
        start, count = coarse.starts[column], len(levels) - 1
        kept = count if fine.label_counts[column] else min(count, most)
        coarse.starts[column + 1] = start + kept + 1
        for rank in range(1, count + 1):
            above = levels[min(rank + 1, count)]
            middle = levels[rank] / 2 + above / 2
            merged = 1 + (rank - 1) * kept // count
            coarse.levels[start + merged] = middle if middle < above else levels[rank]
        for row in range(fine.ranks.shape[1] if kept < count else 0):
            coarse.ranks[column, row] = 1 + (fine.ranks[column, row] - 1) * kept // count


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
