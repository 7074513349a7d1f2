"""Finds the rows between groups of samples that sum up the group above them."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.reading.cells import Cells
from workbench.engine.data.reading.hiding import reveal
from workbench.engine.data.reading.layout import SUMMARY, SUMMARY_WORD
from workbench.engine.runtime.arrays import Bools, Floats

_MOST_SPELLINGS, _MOST_COLUMNS, _LONGEST_RUN = 5_000, 50, 8


def subtotals(read: Sequence[Floats | Cells], rows: int) -> Bools:
    """A title is not enough, since "Average" can be a class. The arithmetic must agree too."""
    numbers = [column for column in read if not isinstance(column, Cells)][-_MOST_COLUMNS:]
    worded = (c for c in read if isinstance(c, Cells) and len(c.spellings) <= _MOST_SPELLINGS)
    found = np.zeros(rows, np.bool_)
    for cells in list(worded)[:5] if numbers else ():
        texts = (reveal(spelling).strip() for spelling in cells.spellings)
        titled = cells.spread([bool(SUMMARY.fullmatch(t) or SUMMARY_WORD.search(t)) for t in texts])
        starts, stops = np.flatnonzero(np.diff(titled, prepend=0, append=0)).reshape(-1, 2).T
        if not len(starts) or (stops - starts).max() > _LONGEST_RUN:
            continue
        runs = list(zip([0, *stops], starts, stops, strict=False))[:20]
        with np.errstate(all="ignore"):
            agreeing = [
                _agreeing([(column[top:start], column[start:stop]) for column in numbers])
                for top, start, stop in runs
            ]
        if np.count_nonzero(agreeing) >= 0.8 * len(runs) and sum(agreeing) > 1:
            found |= titled > 0
    return found


def _agreeing(columns: list[tuple[Floats, Floats]]) -> int:
    """The telling figures that are their group's mean, sum or median, if most columns have one."""
    hits, telling = [], 0
    for group, below in columns:
        if len(group := group[~np.isnan(group)]) > 1 and not np.isnan(below).all():
            exact = np.array([group.mean(), group.sum(), np.median(group)])
            shown = np.concatenate([exact.round(decimals) for decimals in range(8)])
            same = below[np.isclose(below[:, None], shown, rtol=1e-6).any(axis=1)]
            hits.append(len(same) > 0)
            # On a scale of 1 to 5, many a sample has the mean of those before it.
            telling += int(((same % 1 != 0) | (np.abs(same) > 20)).any())
    return telling if 2 * sum(hits) > len(hits) else 0
