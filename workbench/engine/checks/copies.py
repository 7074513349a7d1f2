"""Finds rows that are exact copies of each other."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.duplicates import cell_hashes, row_hashes
from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.foreground import give_way

_PATTERNS_TRIED = 200
_MOST_COARSE_COLUMNS = 200


def exact_copies(columns: Sequence[Column]) -> Ints | None:
    """Group the rows that agree in all these columns, unless chance explains that."""
    whole = row_hashes(column.values for column in columns)
    _, firsts, groups, sizes = np.unique(whole, True, True, True)
    if sizes.max() == 1:
        return None
    # Chance leaves many rows single. A table that was entered twice or three times leaves none.
    few = np.count_nonzero((sizes == 2) | (sizes == 3))
    entered_again = bool(few >= max(10, len(sizes) / 4, 10 * float(np.sum(sizes == 1))))
    if entered_again or len(columns) > _MOST_COARSE_COLUMNS:
        return groups
    # Where rows agree by chance, it is commoner still that they agree in all columns but one.
    repeated = np.flatnonzero(sizes > 1)
    repeated = repeated[:: len(repeated) // _PATTERNS_TRIED + 1]
    nearly_met = np.zeros(len(repeated), np.bool_)
    for place, column in enumerate(columns):
        give_way()
        rest = (whole - cell_hashes(column.values, place))[firsts]
        ordered, wanted = np.sort(rest), rest[repeated]
        nearly_met |= (
            np.searchsorted(ordered, wanted, "right") - np.searchsorted(ordered, wanted) > 1
        )
        if nearly_met.mean() > 0.3:
            return None
    return groups
