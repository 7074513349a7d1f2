"""Finding rows that repeat an earlier one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Bools

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def cell_hashes(column: Column, place: int) -> NDArray[np.uint64]:
    """A hash of each cell. Their sum over a table's columns is a hash of each row."""
    # One bit pattern for every missing value, and one for 0 and -0.
    hashes = np.where(column.is_missing, np.nan, column.values + 0.0).view(np.uint64)
    hashes += np.uint64(place)
    for shift in (32, 29):
        hashes ^= hashes >> np.uint64(shift)
        hashes *= _ODD_MULTIPLIER
    return hashes ^ (hashes >> np.uint64(32))


def row_hashes(columns: Sequence[Column]) -> NDArray[np.uint64]:
    hashes = np.zeros(len(columns[0].values), np.uint64)
    for place, column in enumerate(columns):
        hashes += cell_hashes(column, place)
    return hashes


def duplicate_rows(columns: Sequence[Column]) -> Bools:
    """Hashes pair the rows up, so the table is never copied; cells then confirm each pair."""
    hashes = row_hashes(columns)
    _, firsts, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    originals = firsts[kinds]
    duplicates: Bools = originals != np.arange(len(hashes))
    suspects = np.flatnonzero(duplicates)
    for column in columns if len(suspects) else ():
        own, original = column.values[suspects], column.values[originals[suspects]]
        duplicates[suspects] &= (own == original) | (np.isnan(own) & np.isnan(original))
    return duplicates
