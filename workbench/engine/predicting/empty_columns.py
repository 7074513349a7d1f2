"""Columns that a model needs, and that are wholly empty in a new table.

A model may have learned that a missing value marks an unusual row, such as a patient too ill to be
examined. A column that was never measured would then make every row look like that.
"""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.table import Column
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Floats

_BY_CHANCE = 0.001


def usual_values(columns: Sequence[Column]) -> Floats:
    """Return (2, columns): the median or commonest label, and the share of missing values.

    A mean will not do: between 0 and 1 it is a value that only imputed training rows had. The
    first is NaN for a column without missing values, from which no model can have learned this.
    """
    usual = np.full((2, len(columns)), np.nan)
    for place, column in enumerate(columns):
        known = column.values[~column.is_missing]
        usual[1, place] = 1 - len(known) / max(len(column.values), 1)
        if 0 < len(known) < len(column.values):
            if column.labels:
                usual[0, place] = np.bincount(known.astype(np.int64)).argmax()
            else:
                usual[0, place] = np.quantile(known, 0.5, method="lower")
    return usual


def fill_empty_columns(
    values: Floats, columns: Sequence[Column], usual: Floats | None
) -> list[str]:
    """Fill, in place, the columns that are empty beyond chance. Return notes that name them."""
    empty = np.isnan(values).all(axis=0) & (len(values) > 1)
    filled = np.zeros_like(empty)
    if usual is not None:
        empty &= usual[1] < 1
        filled = empty & ~np.isnan(usual[0]) & (usual[1] ** len(values) < _BY_CHANCE)
        values[:, filled] = usual[0, filled]
    if not empty.any():
        return []
    names = [columns[place].name for place in np.flatnonzero(empty).tolist()]
    note = (
        f"This file has no values in {counted(len(names), 'column')} that the model uses: "
        f"{listed(names, 8)}. The predictions are less reliable than the model's scores say, and "
        "the probabilities may be too high or too low."
    )
    if filled.any():
        names = [columns[place].name for place in np.flatnonzero(filled).tolist()]
        note += (
            f" Every row was given the usual training value of {listed(names, 8)}, since the "
            "model may take a missing value there for a sign of the class."
        )
    return [f"{note} It is better to train a model without what is not measured."]
