"""The rows on their first two principal components."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.recipe.components import PrincipalComponents
from workbench.engine.data.samples import Samples
from workbench.engine.data.summaries import MOST_POINTS, some_rows
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

_MOST_CELLS = 5_000_000
_LEAST_ROWS = 200


class ComponentMap(NamedTuple):
    rows: Ints
    """A random sample, if the table is large."""
    places: Floats
    """(rows, 2)"""
    shares: Floats
    """(2,): of the variance."""
    columns: int
    filled: int
    """The missing values that stood at their column's mean."""


def mapped_columns(table: Table) -> list[Column]:
    return [column for column in table.predictors if column.kind is Kind.NUMERIC]


def map_components(table: Table, standardise: bool, progress: Progress) -> ComponentMap:
    """Fit the learned step on the rows to be drawn, which count alike. It needs no class."""
    columns = mapped_columns(table)
    most = int(np.clip(_MOST_CELLS // len(columns), _LEAST_ROWS, MOST_POINTS))
    rows = some_rows(table.rows, most)
    values = np.column_stack([column.values[rows] for column in columns])
    varying = np.count_nonzero(np.fmax.reduce(values) > np.fmin.reduce(values))
    if not varying:
        raise UserError("The numeric predictors do not vary, so there is nothing to map.")
    numeric, no_class = np.zeros(len(columns), np.int64), np.zeros(len(rows), np.int64)
    samples = Samples(values, numeric, no_class, 1, np.ones(len(rows)))
    projection = PrincipalComponents(count=2, scale=standardise).fit(samples, progress)
    places = projection.apply(samples).values
    places = np.pad(places, ((0, 0), (0, 2 - places.shape[1])))  # Rows on a line have only one.
    if standardise:
        shares = places.var(axis=0) / varying
    else:
        centred = np.nan_to_num(values - projection.means)
        unit = np.abs(centred).max()  # In this unit, squares can neither overflow nor vanish.
        shares = (places / unit).var(axis=0) / (centred / unit).var(axis=0).sum()
    return ComponentMap(rows, places, shares, len(columns), int(np.isnan(values).sum()))
