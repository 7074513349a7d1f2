"""Finding rows that repeat an earlier one."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Bools

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def duplicate_rows(columns: Sequence[Column]) -> Bools:
    """Hashes pair the rows up, so the table is never copied; cells then confirm each pair."""
    hashes = np.zeros(len(columns[0].values), np.uint64)
    for column in columns:
        # One bit pattern for every missing value, and one for 0 and -0.
        hashes ^= np.where(column.is_missing, np.nan, column.values + 0.0).view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= _ODD_MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
    _, firsts, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    originals = firsts[kinds]
    duplicates: Bools = originals != np.arange(len(hashes))
    suspects = np.flatnonzero(duplicates)
    for column in columns if len(suspects) else ():
        own, original = column.values[suspects], column.values[originals[suspects]]
        duplicates[suspects] &= (own == original) | (np.isnan(own) & np.isnan(original))
    return duplicates
