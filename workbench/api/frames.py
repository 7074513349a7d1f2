"""Between pandas data frames and tables."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.engine.data.table import Column, Kind, Table, number_text
from workbench.engine.runtime.errors import UserError

_UNITS = "workbench_units"


def table_of(frame: pd.DataFrame) -> Table:
    """Convert a data frame to a table. Infinite numbers become missing values."""
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names) or not names:
        raise UserError("The data frame needs at least one column, and a different name for each.")
    columns = map(_column, names, (cells for _, cells in frame.items()))
    units = frame.attrs.get(_UNITS, {})
    noted = (c.noted(unit=units[c.name]) if c.name in units else c for c in columns)
    return Table("data frame", tuple(noted))


def _column(name: str, cells: "pd.Series[Any]") -> Column:
    cells = cells.infer_objects()
    if pd.api.types.is_datetime64_any_dtype(cells):
        since = pd.to_datetime(cells, utc=True) - pd.Timestamp(0, tz="UTC")
        return Column(name, Kind.DATE, np.array(since.dt.total_seconds(), np.float64))
    if pd.api.types.is_any_real_numeric_dtype(cells):
        values = cells.to_numpy(np.float64, na_value=np.nan)
        return Column(name, Kind.NUMERIC, np.where(np.isinf(values), np.nan, values))
    codes, distinct = pd.factorize(cells)
    # Labels are in an order of their own, so that the order of the rows does not matter.
    texts = [number_text(cell) if isinstance(cell, float) else str(cell) for cell in distinct]
    labels, places = np.unique(np.array(texts, object), return_inverse=True)
    return Column(name, Kind.NOMINAL, np.array([*places, np.nan], np.float64)[codes], tuple(labels))


def frame_of(table: Table) -> pd.DataFrame:
    """Convert a table to a data frame, in which labels are categorical."""

    def cells(column: Column) -> Any:
        if column.kind is Kind.NUMERIC:
            return column.values
        if column.kind is Kind.DATE:
            return pd.to_datetime(np.rint(column.values * 1000), unit="ms")
        codes = np.nan_to_num(column.values, nan=-1).astype(np.int64)
        return pd.Categorical.from_codes(codes, pd.Index(column.labels))

    frame = pd.DataFrame({column.name: cells(column) for column in table.columns})
    if units := {c.name: c.notation.unit for c in table.columns if c.notation.unit}:
        frame.attrs[_UNITS] = units  # or a model could not tell 150 g from 150 mg
    return frame
