"""An axis for amounts of any size, which are no column's cells."""

import numpy as np

from workbench.engine.data.table import Column, Kind
from workbench.engine.runtime.arrays import Floats
from workbench.figures.column_axis import ColumnAxis


class NumberAxis(ColumnAxis):
    def show_numbers(self, values: Floats) -> Floats:
        """Where to draw the values."""
        known = values[~np.isnan(values)]
        self.show_column(Column("", Kind.NUMERIC, known), (), known)
        return values / self.unit
