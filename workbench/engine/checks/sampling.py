"""A sample of the rows, which keeps checks quick on long and on wide tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Floats, Ints

_MOST_ROWS, _LEAST_ROWS, _MOST_CELLS = 20_000, 1000, 2_000_000


class Sample(NamedTuple):
    cells: Floats
    """(columns, rows)"""
    classes: Ints
    """Positions in the labels of the nominal class column."""


def sample_of(columns: Sequence[Column], target: Column) -> Sample:
    """Return the cells of random rows that have a class. The same table gives the same rows."""
    rows = np.flatnonzero(~target.is_missing)
    most = min(max(_MOST_CELLS // max(len(columns), 1), _LEAST_ROWS), _MOST_ROWS)
    if len(rows) > most:
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    cells = np.array([column.values[rows] for column in columns]).reshape(len(columns), len(rows))
    return Sample(cells, target.values[rows].astype(np.int64))


def missing_by_class(sample: Sample, class_count: int) -> Ints:
    """Count the missing values, as (columns, classes)."""
    columns, rows = np.nonzero(np.isnan(sample.cells))
    shape = len(sample.cells), class_count
    places = columns * class_count + sample.classes[rows]
    return np.bincount(places, minlength=shape[0] * shape[1]).reshape(shape)
