"""Finding rows that repeat an earlier one."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import count

import numpy as np
from numpy.typing import NDArray

from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Bools, Floats, Ints

Hashes = NDArray[np.uint64]

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FEW_COPIES = 3


def cell_hashes(cells: Floats | Ints, place: int) -> Hashes:
    """Hash each cell of the column at this place. Saved models hold sums of these hashes."""
    # One bit pattern for every missing value, and one for 0 and -0.
    hashes = np.where(np.isnan(cells), np.nan, cells + 0.0).view(np.uint64)
    hashes += np.uint64(place)
    for shift in (32, 29):
        hashes ^= hashes >> np.uint64(shift)
        hashes *= _ODD_MULTIPLIER
    return hashes ^ (hashes >> np.uint64(32))


def row_hashes(columns: Iterable[Floats | Ints]) -> Hashes:
    return reduce(np.add, map(cell_hashes, columns, count()))


def repeats_beyond_chance(old: Hashes, new: Hashes) -> Bools:
    """The new rows that equal an old one, unless chance explains so many.

    Among a few columns of labels, new rows repeat old ones as often as old ones repeat each other.
    """
    kinds, sizes = np.unique(old, return_counts=True)
    chance = sizes[sizes > 1].sum() / len(old)
    copies = kinds.take(np.searchsorted(kinds, new), mode="clip") == new  # `isin` holds the GIL
    slack = 3 * np.sqrt(chance * (1 - chance) * (len(new) + len(new) ** 2 / len(old)))
    return np.asarray(copies & (copies.sum() > chance * len(new) + slack + _FEW_COPIES))


def duplicate_rows(columns: Sequence[Column]) -> Bools:
    """Hashes pair the rows up, so the table is never copied; cells then confirm each pair."""
    hashes = row_hashes(column.values for column in columns)
    _, firsts, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    originals = firsts[kinds]
    duplicates: Bools = originals != np.arange(len(hashes))
    suspects = np.flatnonzero(duplicates)
    for column in columns if len(suspects) else ():
        own, original = column.values[suspects], column.values[originals[suspects]]
        duplicates[suspects] &= (own == original) | (np.isnan(own) & np.isnan(original))
    return duplicates
