"""The centred log-ratio, for counts and for parts of a whole."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.engine.data.compositions import composition_columns
from workbench.engine.data.recipe.column_sets import (
    OnColumnSet,
    RowTransform,
    as_index,
    known_means,
    row_means,
)
from workbench.engine.data.recipe.step import Stage
from workbench.engine.data.samples import Samples
from workbench.engine.data.table import Column, Table
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

ZERO_SHARE = 0.65
"""Of a column's least positive value, which stands for its limit of detection."""


@stored("log-ratios")
@dataclass(frozen=True, eq=False)
class LogRatios(RowTransform):
    zeros: Floats
    """What stands for a zero in each column."""
    usual: Floats
    """Each column's mean log-ratio in training. They add up to 0."""

    def transform(self, cells: Floats) -> Floats:
        logs = _logarithms(cells, self.zeros)
        # Without `usual`, a missing major part would raise the ratios of all the others.
        logs -= row_means(logs - self.usual)
        return logs

    def check_step(self, labels: Ints, classes: int) -> Ints:
        for array in (self.zeros, self.usual):
            shaped(array, "f8", len(self.columns))
        need(self.zeros > 0)
        return super().check_step(labels, classes)


@dataclass(frozen=True)
class CentredLogRatio(OnColumnSet):
    key = "centred-log-ratio"
    title = "Centred log-ratio (CLR)"
    family = "spectra and compositions"
    stage = Stage.WHOLE_ROWS
    citation = "Aitchison 1986"

    def describe(self) -> str:
        return (
            f"Centred log-ratio of {self.columns_text}, with a zero as {ZERO_SHARE:.0%} of its "
            "column's least positive value"
        )

    def usual_columns(self, table: Table) -> Sequence[Column]:
        return composition_columns(table)

    def check_table(self, table: Table) -> None:
        predictors = table.predictors
        parts = [predictors[at] for at in self._positions_among(predictors)]
        _refuse_negative([part for part in parts if (part.values < 0).any()])

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> LogRatios:
        columns = self.positions(training)
        cells = training.values[:, as_index(columns)]
        _refuse_negative([training.columns[at] for at in columns[(cells < 0).any(axis=0)]])
        least = np.where(cells > 0, cells, np.inf).min(axis=0)
        seen = np.isfinite(least)
        zeros = ZERO_SHARE * np.where(seen, least, least.min() if seen.any() else 1)
        progress.check()
        usual = known_means(_logarithms(cells, zeros), training.weights)
        return LogRatios(columns, zeros, usual - usual.mean())


def _logarithms(cells: Floats, zeros: Floats) -> Floats:
    positive = np.where(cells <= 0, zeros, cells)
    return np.log(positive, out=positive)


def _refuse_negative(columns: Sequence[Column]) -> None:
    if columns:
        raise UserError(
            "A log-ratio needs amounts, but there are negative values in "
            f"{listed([column.name for column in columns])}. Untick such columns, and put this "
            "step before any that centres the values."
        )
