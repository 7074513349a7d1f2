"""Finds columns that are the parts of a whole, such as percentages that add up to 100."""

import numpy as np

from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.runtime.arrays import Floats

_WHOLES = (1, 100, 1000, 1_000_000)
_LEAST_PARTS, _LEAST_ROWS, _ROWS_LOOKED_AT = 3, 10, 100
_TOLERANCE = 0.02


def composition_columns(table: Table) -> tuple[Column, ...]:
    """Return the longest run of numeric predictors that has the same sum in nearly every row."""
    columns = [column for column in table.predictors if column.kind is Kind.NUMERIC]
    if len(columns) < _LEAST_PARTS or table.rows < _LEAST_ROWS:
        return ()
    stride = max(1, table.rows // _ROWS_LOOKED_AT)
    cells = np.nan_to_num(np.array([column.values[::stride] for column in columns]))
    amounts = np.flatnonzero(((cells >= 0) & (cells < 1e15)).all(axis=1))
    first, end = _longest_whole(cells[amounts])
    return tuple(columns[at] for at in amounts[first:end])


def _longest_whole(cells: Floats) -> tuple[int, int]:
    """The first and the end of a run of rows in `cells`, which is (columns, rows)."""
    sums = np.concatenate((np.zeros((1, cells.shape[1])), cells.cumsum(axis=0)))
    means, variances = sums.mean(axis=1), np.append(0, cells.var(axis=1).cumsum())
    firsts = np.arange(len(cells))
    runs = [np.array([[0], [len(cells)]])]  # Rarefied counts may have any total.
    for whole in _WHOLES:
        # Rounded parts may add up to a little more than the whole.
        ends = np.searchsorted(means, means[:-1] + whole * 1.002, "right") - 1
        near = means[ends] - means[:-1] > whole * (1 - _TOLERANCE)
        runs.append(np.array([firsts[near], ends[near]]))
    firsts, ends = np.hstack(runs)
    totals = sums[ends] - sums[firsts]
    usual = np.median(totals, axis=1)
    errors = np.quantile(np.abs(totals - usual[:, None]), 0.8, axis=1)
    # Columns that hardly vary have a steady sum too, but only parts make up for each other.
    by_chance = np.sqrt(variances[ends] - variances[firsts])
    steady = (errors <= _TOLERANCE * usual) & (errors < 0.2 * by_chance)
    found = np.flatnonzero(steady & (ends - firsts >= _LEAST_PARTS))
    for run in found[np.argsort((firsts - ends)[found], kind="stable")]:
        if len(np.unique(cells[firsts[run] : ends[run]])) > 2:  # not one label spread into 0 and 1
            return int(firsts[run]), int(ends[run])
    return 0, 0
