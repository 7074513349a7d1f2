"""Each cell of a table as one byte, which is all that boosting's trees look at while they grow."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.boosted.labels import label_statistics, statistic_count
from workbench.engine.native.kernel import kernel
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress

FEW_LABELS = 16
"""With more labels, some subset of them fits any node by chance. So they become numbers."""
_CHEAP_BINS = 8192
_SORTED_ROWS = 200_000
_BLOCK_CELLS = 1 << 17
_ROWS_AT_ONCE = 256


class Binned(NamedTuple):
    bins: Ints
    """(rows, columns) uint8: how many of the column's edges lie below the value. 0 if missing."""
    edges: Floats
    """(columns, a power of two), ascending, and filled up with infinity."""
    sizes: Ints
    """How many bins each column has."""
    unordered: Bools
    """Whether the bins are labels, which a split may divide in any way."""
    sources: Ints
    """The table's column behind each. One of many labels gives a column for each class."""
    label_values: dict[int, Floats]
    """For each such column, the number that stands for each label, and last for a missing one."""


def most_bins(rows: int, columns: int) -> int:
    """256, or fewer on a short, wide table, where going through the bins is most of the work."""
    wanted = max(2 * rows**0.5, _CHEAP_BINS / max(columns, 1))
    return int(np.clip(2 ** np.ceil(np.log2(wanted)), 32, 256))


def binned_columns(size: Size) -> int:
    many = int((size.label_counts > FEW_LABELS).sum())
    return len(size.label_counts) + many * (statistic_count(size.classes) - 1)


def binned_bytes(size: Size) -> float:
    """With many labels the table is copied, and the model has their branches for each edge."""
    columns, labels = binned_columns(size), size.label_counts[size.label_counts > FEW_LABELS].sum()
    bins, copies = most_bins(size.rows, columns), 24 * columns + 100 if labels else 0
    routes = 2.0 * bins * statistic_count(size.classes) * int(labels)
    return size.rows * (columns + copies + 24) + 17 * columns * bins + routes


def bin_columns(samples: Samples, seed: int, progress: Progress) -> Binned:
    """Only the statistics of a column of many labels look at the target."""
    random, values, labels = np.random.default_rng(seed), samples.values, samples.label_counts
    sources, label_values = np.flatnonzero(labels <= FEW_LABELS), {}
    unordered, parts = labels[sources] > 0, []
    for source in np.flatnonzero(labels > FEW_LABELS).tolist():
        progress.check()
        for of_rows, of_labels in label_statistics(samples, source, random):
            label_values[len(sources)] = of_labels
            sources, unordered = np.append(sources, source), np.append(unordered, False)
            parts.append(of_rows)
    if parts:
        values = np.ascontiguousarray(np.column_stack((values[:, labels <= FEW_LABELS], *parts)))
    edges = _edges(values, random, progress)
    codes = np.arange(edges.shape[1])
    edges[unordered] = np.where(codes < labels[sources[unordered], None], codes - 0.5, np.inf)
    bins = np.empty(values.shape, np.uint8)
    step = max(16 * _BLOCK_CELLS // values.shape[1], _ROWS_AT_ONCE)
    for first in range(0, len(values), step):
        progress.check()
        _find_bins(values[first : first + step], edges, bins[first : first + step])
    return Binned(bins, edges, 1 + (edges < np.inf).sum(axis=1), unordered, sources, label_values)


def _edges(values: Floats, random: np.random.Generator, progress: Progress) -> Floats:
    rows, count = values.shape
    chosen: slice | Ints = slice(None)
    if rows > _SORTED_ROWS:
        chosen = np.sort(random.choice(rows, _SORTED_ROWS, replace=False))
    edges, step = np.full((count, most_bins(rows, count)), np.inf), max(_BLOCK_CELLS // rows, 1)
    for first in range(0, count, step):
        progress.check()
        columns = np.fmax(values[chosen, first : first + step].T, -np.inf, order="C")
        columns.sort()
        _place_edges(columns, edges[first : first + step])
    return edges


@kernel
def _place_edges(columns: Floats, edges: Floats) -> None:
    """Give each bin equally many distinct values. Minus infinity has a bin of its own."""
    for column in range(len(columns)):
        levels, distinct = columns[column], 1
        for place in range(1, len(levels)):
            is_new = levels[place] != levels[place - 1]
            levels[np.uint64(distinct)] = levels[place]
            distinct += is_new
        missing = int(levels[0] == -np.inf and distinct > 1)
        edges[column, :missing] = -np.inf
        bins = min(distinct, edges.shape[1]) - missing
        for edge in range(1, bins):
            place = missing + edge * (distinct - missing) // bins
            below, above = levels[place - 1], levels[place]
            middle = below / 2 + above / 2
            edges[column, missing + edge - 1] = middle if middle < above else below


@kernel
def _find_bins(values: Floats, edges: Floats, bins: Ints) -> None:
    """Search by halves, for many rows in step, so that no comparison waits for another."""
    cells, found = np.empty(_ROWS_AT_ONCE), np.empty(_ROWS_AT_ONCE, np.uint64)
    for first in range(0, len(values), _ROWS_AT_ONCE):
        block, binned = values[first : first + _ROWS_AT_ONCE], bins[first:]
        for column in range(len(edges)):
            for row in range(len(block)):
                cells[row], found[row] = block[row, column], 0
            step = edges.shape[1] // 2
            while step:
                ahead = edges[column, step - 1 :]
                for row in range(len(block)):
                    found[row] += np.uint64(step * (cells[row] > ahead[found[row]]))
                step //= 2
            for row in range(len(block)):
                binned[row, column] = found[row]
