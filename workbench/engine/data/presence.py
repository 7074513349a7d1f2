"""Columns that are either ticked or left empty, such as the items of a shopping basket."""

from dataclasses import replace

import numpy as np

from workbench.engine.data.table import Column

ABSENT = "(empty)"
"""The label for the empty cells of such a column. Saved models hold it, so it never changes."""


def is_ticked(column: Column) -> bool:
    """Whether it has one value and empty cells, so that all it tells is where it is filled."""
    values = column.values
    if np.fmin.reduce(values[:100]) < np.fmax.reduce(values[:100]):
        return False
    return bool(np.fmin.reduce(values) == np.fmax.reduce(values) and column.missing)


def with_absent_label(column: Column) -> Column:
    """Give the empty cells a label, as the learners would skip them or fill in the one value."""
    column = column.as_nominal()
    values = np.nan_to_num(column.values, nan=len(column.labels))
    return replace(column, values=values, labels=(*column.labels, ABSENT))


def has_absent_label(column: Column) -> bool:
    return column.labels[-1:] == (ABSENT,)
