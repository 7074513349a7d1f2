"""Learned steps that act on a set of numeric columns as a whole, such as a spectrum."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from workbench.engine.data.recipe.step import Learned
from workbench.engine.data.samples import FittedStep, Samples, ScaledColumn
from workbench.engine.data.table import Column, Table
from workbench.engine.data.wording import counted, listed, shortened
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import UNWATCHED
from workbench.engine.storage.bounds import indices, need, shaped


@dataclass(frozen=True)
class OnColumnSet(Learned):
    reads_class = False
    least_columns: ClassVar[int] = 3
    columns: tuple[str, ...] = ()
    """Those that are no longer numeric predictors when its turn comes are passed over."""

    @property
    def named_columns(self) -> tuple[str, ...]:
        return self.columns

    @property
    def columns_text(self) -> str:
        if len(self.columns) <= 3:
            return listed(self.columns) or "no columns"
        first, last = shortened(self.columns[0]), shortened(self.columns[-1])
        return f"{counted(len(self.columns), 'column')}, '{first}' to '{last}'"

    @abstractmethod
    def usual_columns(self, table: Table) -> Sequence[Column]:
        """The columns that it is most likely meant for, if any."""

    def suited_to(self, table: Table, selected: Sequence[Column]) -> Self:
        numeric = {column.name for column in table.predictors if not column.labels}
        names = [column.name for column in selected if column.name in numeric]
        if len(names) < self.least_columns:
            names = [column.name for column in self.usual_columns(table)]
        return replace(self, columns=tuple(names))

    def check_table(self, table: Table) -> None:
        self._positions_among(table.predictors)

    def positions(self, training: Samples) -> Ints:
        """Where its columns stand in these samples, in the table's order."""
        return self._positions_among(training.columns)

    def _positions_among(self, columns: Sequence[Column]) -> Ints:
        if len(names := set(self.columns)) < self.least_columns:
            least = counted(self.least_columns, "numeric column")
            raise UserError(f"Tick at least {least} for the step '{self.title}'.")
        found = [at for at, c in enumerate(columns) if c.name in names and not c.labels]
        if len(found) < self.least_columns:
            raise UserError(
                f"The step '{self.title}' needs at least {self.least_columns} numeric predictors, "
                f"and it has {len(found)} among its ticked columns. Tick others, or put it before "
                "any step that bins or replaces them."
            )
        return np.array(found, np.int64)


@dataclass(frozen=True, eq=False)
class RowTransform(FittedStep):
    """Gives some columns new values, each of which depends on the others in the same row."""

    columns: Ints

    @abstractmethod
    def transform(self, cells: Floats) -> Floats:
        """Both are (rows, columns). `cells` is a copy, which may be overwritten."""

    def apply(self, samples: Samples) -> Samples:
        def changed(rows: Floats) -> Floats:
            rows = rows.copy()
            rows[:, own] = self.transform(rows[:, own])
            return rows

        own, values = as_index(self.columns), samples.values
        return replace(samples, values=in_blocks(changed, values, values.shape[1], UNWATCHED))

    def check_step(self, labels: Ints, classes: int) -> Ints:
        check_numeric(self.columns, labels)
        return labels

    def columns_after(self, columns: list[ScaledColumn]) -> list[ScaledColumn]:
        own = set(self.columns.tolist())  # Their values no longer stand for any in the table.
        return [ScaledColumn(one.column) if at in own else one for at, one in enumerate(columns)]

    def columns_behind(self, outputs: Ints | None) -> Ints | None:
        if outputs is None or not np.isin(outputs, self.columns).any():
            return outputs
        return np.union1d(outputs, self.columns)


def as_index(columns: Ints) -> Ints | slice:
    """A slice if the rising positions have no gap, as that is several times as fast."""
    gapless = columns[-1] - columns[0] == len(columns) - 1
    return slice(columns[0], columns[-1] + 1) if gapless else columns


def check_numeric(columns: Ints, labels: Ints) -> None:
    """Require the rising positions of one or more numeric columns."""
    shaped(columns, "i8", None)
    indices(columns, len(labels))
    need(len(columns) > 0 and np.all(np.diff(columns) > 0))
    need(labels[columns] == 0)


def known_means(cells: Floats, weights: Floats) -> Floats:
    """Each column's weighted mean over its known cells, or 0 if it has none."""
    means = np.asarray(weights @ cells / weights.sum())
    if len(gapped := np.flatnonzero(np.isnan(means))):
        known = ~np.isnan(cells[:, gapped])
        totals = weights @ known
        means[gapped] = weights @ np.where(known, cells[:, gapped], 0) / np.where(totals, totals, 1)
    return means


def row_means(cells: Floats) -> Floats:
    """(rows, 1): each row's mean over its known cells, or 0 if it has none."""
    means = cells.mean(axis=1, keepdims=True)
    if len(gapped := np.flatnonzero(np.isnan(means))):
        known = np.count_nonzero(~np.isnan(cells[gapped]), axis=1)
        means[gapped, 0] = np.nansum(cells[gapped], axis=1) / np.maximum(known, 1)
    return np.asarray(means)
