"""Where a table's values are missing, on a grid that is small enough to draw."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.summaries import Colouring
from workbench.engine.data.table import Table
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

_MOST_ACROSS, _MOST_DOWN = 200, 120
"""Fewer than a small plot has pixels, or some would never be drawn."""


class MissingMap(NamedTuple):
    names: tuple[str, ...]
    """Of the columns that have missing values, from the most to the fewest."""
    missing: Ints
    """How many each of them has."""
    rows: int
    shares: Floats
    """(bands of columns, bands of rows): the share of the cells that are missing."""
    colours: Ints
    """Of each band of rows, which is that of its first row."""
    bands: int
    """As in the `Colouring`."""


def map_missing(table: Table, colouring: Colouring, progress: Progress) -> MissingMap:
    """Rows go class by class, and keep their order within it. Every cell is counted."""
    counts = np.array([column.missing for column in table.columns])
    worst_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    columns = [table.columns[position] for position in worst_first]
    by_class = np.argsort(colouring.codes, kind="stable")
    across, down = _band_edges(table.rows, _MOST_ACROSS), _band_edges(len(columns), _MOST_DOWN)
    missing = np.zeros((len(down) - 1, len(across) - 1))
    for band, column in zip(np.repeat(range(len(missing)), np.diff(down)), columns, strict=True):
        progress.check()
        missing[band] += np.add.reduceat(column.is_missing[by_class], across[:-1], dtype=np.int64)
    return MissingMap(
        tuple(column.name for column in columns),
        counts[worst_first],
        table.rows,
        missing / np.outer(np.diff(down), np.diff(across)),
        colouring.codes[by_class[across[:-1]]],
        colouring.bands,
    )


def _band_edges(count: int, most: int) -> Ints:
    bands = min(count, most)
    return np.arange(bands + 1) * count // max(bands, 1)
