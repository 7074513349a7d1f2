"""Columns that give a continuous target away: it in other units, its logarithm, rank or bins.

All of those keep the target's order without one exception. A measurement has errors, so however
strong it is, it has some close rows the wrong way round. It stays.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from workbench.engine.checks.advice import Advice
from workbench.engine.checks.giveaways import Found, advice_on
from workbench.engine.checks.near_copies import MOST_REPLICATES
from workbench.engine.data.identifiers import is_whole
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.foreground import give_way

_SIEVED_ROWS = 100
_MANY_VALUES, _FEW_VALUES = 30, 6
"""A good instrument does put a few standards in the right order, though not on an exact line."""
_EXACT = 1e-6
_NEAR_BORDER, _SPARSE = 4, 2.25
"""At a cut, so many values on each side are at most so many times as far apart as usual."""
_LEAST_FOR_ONE_CUT = 50
"""Among fewer rows, a treatment with a large effect often looks just like a cut."""
_FEW_DOSES = 10


def number_giveaways(table: Table, target: Column) -> Iterator[Advice]:
    return advice_on(table, target, _search)


def _search(columns: Sequence[Column], target: Column, limit: float) -> Found:
    rows = np.flatnonzero(~target.is_missing)
    values, firsts = target.values[rows], np.unique(target.values[rows], return_index=True)[1]
    some = rows[firsts[np.linspace(0, len(firsts) - 1, _SIEVED_ROWS).astype(np.int64)]]
    cells = np.array([column.values[some] for column in columns])
    copies, bins = [], []
    for column in compress(columns, _may_keep_order(cells, columns)):
        give_way()
        own = _labels_in_order(column, rows, values) if column.labels else column.values[rows]
        known = ~np.isnan(own)
        if 2 * known.sum() >= len(rows) and (pair := _in_one_order(own[known], values[known])):
            # A label for each value names the samples, which the search for groups deals with.
            if not column.labels and (_is_copy(*pair) or _are_bins(*pair[::-1], limit)):
                copies.append(column)
            elif _are_bins(*pair, limit):
                bins.append(column)
    found = {
        f"'{target.name}' is repeated exactly, in the same units or on another scale, in": copies,
        f"'{target.name}' is cut into ranges, with no exception, in": bins,
    }
    taken = {*copies, *bins}
    for what, test in (("a value", np.isnan), ("a 0", lambda cells: cells == 0)):
        one_change = np.count_nonzero(np.diff(test(cells), axis=1), axis=1) == 1
        decided = [
            column
            for column in compress(columns, one_change)
            if column not in taken
            and (test is np.isnan or (column.kind is Kind.NUMERIC and _is_filled(column.values)))
            and (pair := _in_one_order(test(column.values[rows]).astype(np.float64), values))
            and _are_bins(*pair, limit)
        ]
        found[f"The size of '{target.name}' decides whether there is {what} in"] = decided
        taken.update(decided)
    return found


def _may_keep_order(cells: Floats, columns: Sequence[Column]) -> Bools:
    """A quick sieve, on some rows in which the target rises. `cells` is (columns, rows)."""
    rises, falls = cells[:, 1:] > cells[:, :-1], cells[:, 1:] < cells[:, :-1]
    labels = np.array([len(column.labels) for column in columns])
    changes = np.count_nonzero(rises | falls, axis=1)
    one_way = ~(rises.any(axis=1) & falls.any(axis=1))
    return np.asarray((changes > 0) & np.where(labels > 0, changes < labels, one_way))


def _labels_in_order(column: Column, rows: Ints, values: Floats) -> Floats:
    """Give each row the mean rank of the target under its label."""
    codes = np.nan_to_num(column.values[rows], nan=len(column.labels)).astype(np.int64)
    size, ranked = len(column.labels) + 1, np.searchsorted(np.sort(values), values)
    means = np.bincount(codes, ranked, size) / np.bincount(codes, minlength=size).clip(1)
    return column.by_label(means[:-1])[rows]


def _in_one_order(cells: Floats, values: Floats) -> tuple[Floats, Floats] | None:
    """Both in the order of the values, if the cells then never fall, or never rise."""
    for sign in (1, -1):
        order = np.lexsort((sign * cells, values))
        if (np.diff(sign * cells[order] / 2) >= 0).all():
            return cells[order], values[order]
    return None


def _is_copy(cells: Floats, values: Floats) -> bool:
    """Whether two columns in one order are about equally fine, and too exact to be measured."""
    fewer, more = sorted((len(np.unique(cells)), len(np.unique(values))))
    if fewer >= _MANY_VALUES:
        return True
    if fewer < _FEW_VALUES or 2 * fewer <= more:
        return False
    ranked = np.searchsorted(values, values).astype(np.float64)
    forms = [(cells, values), (cells, ranked)]
    forms += [(a, np.log(b)) for a, b in ((cells, values), (values, cells)) if b.min() > 0]
    units = ([part / np.abs(part).max() for part in form] for form in forms)
    return any(1 - np.corrcoef(*form)[0, 1] ** 2 < _EXACT for form in units)


def _are_bins(coarse: Floats, fine: Floats, limit: float) -> bool:
    """Whether the first of two columns in one order was cut from the second.

    A cut falls between close values. Between kinds that really differ, as mice and rats do in
    weight, the values thin out.
    """
    distinct, ties = np.unique(fine, return_counts=True)
    borders = np.flatnonzero(coarse[1:] != coarse[:-1])
    if not 0 < len(borders) <= len(ties) * 0.75 - 1:
        return False
    # Replicates share a value, and must not count as so many separate matches. The rows of a score
    # share its few whole values, and do.
    is_score = is_whole(distinct) and distinct[-1] / 2 - distinct[0] / 2 < len(distinct)
    replicates = 1 if is_score and np.median(ties) > MOST_REPLICATES else np.median(ties)
    sizes = np.diff(borders, prepend=-1, append=len(fine) - 1) / replicates
    if len(borders) == 1 and sizes.sum() < _LEAST_FOR_ONE_CUT:
        return False
    orders = math.lgamma(len(sizes) + 1) + sum(map(math.lgamma, sizes + 1))
    if orders - math.lgamma(sizes.sum() + 1) >= limit:
        return False
    bins, narrow = np.split(fine / 2, borders + 1), []
    for at in range(0, len(borders), len(borders) // _SIEVED_ROWS + 1):
        below, above = np.unique(bins[at]), np.unique(bins[at + 1])
        if usual := [np.median(np.diff(side)) for side in (below, above) if len(side) > 1]:
            low, high = sorted((below, above), key=lambda side: side[0] + side[-1])
            across = np.r_[low[-_NEAR_BORDER:], high[:_NEAR_BORDER]]
            narrow.append(np.diff(across).mean() <= _SPARSE * max(usual))
    return 2 * sum(narrow) > len(narrow)


def _is_filled(cells: Floats) -> bool:
    """Whether its zeros can stand for "does not apply", and are not just a dose's control."""
    return 0.2 <= np.mean(cells == 0) <= 0.8 and len(np.unique(cells)) > _FEW_DOSES
