"""A column against a continuous target, for display."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.summaries import MOST_LABEL_BARS, commonest, scatter_rows
from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Floats, Ints


class AgainstTarget(NamedTuple):
    rows: Ints
    """A random sample, if many rows have both values."""
    complete: int
    """The number of rows that have both."""
    column: Column
    """In those `rows`, with the rarest of very many labels lumped together."""
    target: Column
    quartiles: Floats
    """(labels, 3): of the target, in all rows of each label. They are NaN if it has no value."""


def against_target(column: Column, target: Column) -> AgainstTarget:
    if column.labels and not column.is_missing.all():
        labels, codes = commonest(column, MOST_LABEL_BARS)
        column = replace(column, labels=labels, values=np.where(column.is_missing, np.nan, codes))
    known = ~target.is_missing
    quartiles = np.full((len(column.labels), 3), np.nan)
    for code, three in enumerate(quartiles):
        if len(values := target.values[known & (column.values == code)]):
            three[:] = np.quantile(values / 2, [0.25, 0.5, 0.75]) * 2  # halved against overflow
    rows, complete = scatter_rows(column, target)
    return AgainstTarget(rows, complete, column.take(rows), target.take(rows), quartiles)
