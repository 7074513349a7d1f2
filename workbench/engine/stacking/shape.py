"""What the recommended stacks may know of a table, and the limits that follow from it."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.size import MOST_LABELS, input_starts
from workbench.engine.data.table import Table
from workbench.engine.learners.learner import ALL_ROWS
from workbench.engine.learners.standard_inputs import lumped_counts
from workbench.engine.runtime.arrays import Ints

SMALL, _LARGE = 1500, 15_000
MANY_COLUMNS, _MOST_TRIED = 64, 100
_MANY_INPUTS, _FEWER_LABELS = 500, 100
_LINEAR_CELLS = 10_000_000
_ROWS_A_COLUMN, _VERY_WIDE = 4, 10


class Shape(NamedTuple):
    rows: int
    label_counts: Ints

    @property
    def columns(self) -> int:
        return len(self.label_counts)

    @property
    def numeric(self) -> int:
        return int(np.count_nonzero(self.label_counts == 0))

    @property
    def large(self) -> bool:
        return self.rows > _LARGE

    @property
    def wide(self) -> bool:
        return self.columns > max(self.rows, MANY_COLUMNS)

    @property
    def very_wide(self) -> bool:
        """Whether it is so wide that random splits add nothing to the other members."""
        return self.wide and self.columns > _VERY_WIDE * self.rows

    @property
    def worth_selecting(self) -> bool:
        """Whether the rows are so few that leaving columns out can gain something."""
        return self.rows < _ROWS_A_COLUMN * self.columns

    @property
    def folds(self) -> int:
        return 5 if self.large else 10

    @property
    def most_labels(self) -> int:
        """The time of a learner with an input for each label grows with the cube of the inputs."""
        crowded = self.rows > SMALL and input_starts(self.label_counts)[-1] > _MANY_INPUTS
        return _FEWER_LABELS if crowded else MOST_LABELS

    @property
    def linear_limits(self) -> dict[str, int]:
        """Linear models have so few parameters that more rows hardly change them."""
        inputs = int(input_starts(lumped_counts(self.label_counts, self.most_labels))[-1])
        enough = max(round(_LINEAR_CELLS // max(inputs, 1), -4), 50_000)
        rows = enough if self.rows > enough else ALL_ROWS
        return {"most_rows": rows, "most_labels": self.most_labels}

    @property
    def column_share(self) -> float:
        """For boosting. On wide tables a split need not try half of all columns."""
        columns = self.columns
        tried = min(columns / 2, 4 * columns**0.5, _MOST_TRIED if self.rows <= SMALL else columns)
        return float(max(round(tried / max(columns, 1), 3), 0.001))


def shape_of(table: Table) -> Shape:
    return Shape(table.rows, np.array([len(one.labels) for one in table.predictors], np.int64))
