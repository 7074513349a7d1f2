"""Tells a new table's cases from its empty rows, totals and comments, which only keep a place."""

from dataclasses import replace
from itertools import compress

import numpy as np

from workbench.engine.data.table import Column, Table, TypedColumn
from workbench.engine.runtime.arrays import Bools


def empty_rows(table: Table) -> Bools:
    empty = np.ones(table.rows, np.bool_)
    for column in table.columns:
        empty &= column.typed[:, 0] == 0 if isinstance(column, TypedColumn) else column.is_missing
    return empty


def case_rows(table: Table) -> Bools:
    """The reader gives totals and comments weight 0. If there is nothing else, all are cases."""
    filled = ~empty_rows(table)
    cases = filled & (table.row_weights > 0)
    return cases if cases.any() else filled if filled.any() else ~filled


def only_rows(table: Table, rows: Bools) -> Table:
    """The table as if it had no other rows, so that their labels are gone too."""
    if rows.all():
        return table
    table = table.take(rows)
    return replace(table, columns=tuple(map(_with_used_labels, table.columns)))


def _with_used_labels(column: Column) -> Column:
    used = np.isin(np.arange(len(column.labels)), column.values)
    if used.all():
        return column
    labels = tuple(compress(column.labels, used))
    return replace(column, values=column.by_label(np.cumsum(used) - 1.0), labels=labels)
