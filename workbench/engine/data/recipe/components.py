"""Principal components."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Self

import numpy as np

from workbench.engine.data.recipe.column_sets import (
    OnColumnSet,
    as_index,
    check_numeric,
    known_means,
)
from workbench.engine.data.samples import FittedStep, Samples, ScaledColumn
from workbench.engine.data.spectra import spectrum_columns
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.wording import counted
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

_NO_VARIANCE = 1e-12
"""A component with less than this share of the first one's variance is only rounding."""
_FEW_WANTED = 50
"""With fewer than one component in so many wanted, it is quicker not to find the rest."""
_BLOCK_WORK = 2_000_000_000
"""Multiplications between two checks for Stop."""


@stored("projection")
@dataclass(frozen=True, eq=False)
class Projection(FittedStep):
    """Puts components in the place of some columns. The others follow them, unchanged."""

    columns: Ints
    means: Floats
    loadings: Floats
    """(columns, components), with any scaling of the columns worked in."""
    others: Ints

    def apply(self, samples: Samples) -> Samples:
        def projected(rows: Floats) -> Floats:
            scores = _centred(rows[:, as_index(self.columns)], self.means) @ self.loadings
            return np.hstack((scores, rows.take(self.others, axis=1)))

        values = in_blocks(projected, samples.values, samples.values.shape[1], UNWATCHED)
        return samples.with_values(values, self._labels_after(samples.label_counts))

    def check_step(self, labels: Ints, classes: int) -> Ints:
        check_numeric(self.columns, labels)
        shaped(self.means, "f8", len(self.columns))
        shaped(self.loadings, "f8", len(self.columns), None)
        shaped(self.others, "i8", None)
        need(np.array_equal(self.others, np.delete(np.arange(len(labels)), self.columns)))
        return self._labels_after(labels)

    def columns_after(self, columns: list[ScaledColumn]) -> list[ScaledColumn]:
        others = [columns[at] for at in self.others]
        taken = {other.column.name for other in others}
        names = (f"PC{number}" for number in count(1) if f"PC{number}" not in taken)
        made = (Column(name, Kind.NUMERIC, np.empty(0)) for name in names)
        return [*map(ScaledColumn, islice(made, self.loadings.shape[1])), *others]

    def columns_behind(self, outputs: Ints | None) -> Ints | None:
        if outputs is None:
            return None
        places = outputs - self.loadings.shape[1]
        others = self.others[places[places >= 0]]
        return np.union1d(others, self.columns) if (places < 0).any() else others

    def _labels_after(self, labels: Ints) -> Ints:
        return np.concatenate((np.zeros(self.loadings.shape[1], np.int64), labels[self.others]))


@dataclass(frozen=True)
class PrincipalComponents(OnColumnSet):
    """With no columns named, it takes every numeric one, also those that earlier steps made."""

    key = "principal-components"
    title = "Principal components"
    family = "fewer columns"
    citation = "Jolliffe 2002"
    least_columns = 2
    keep: str = parameter(
        "count",
        "Keep",
        "The components replace the ticked columns. With none ticked, they replace all numbers.",
        choices={"count": "a number of components", "variance": "a share of the variance"},
    )
    count: int = parameter(
        10, "Components", "A small table may have fewer than this.", low=1, high=10_000
    )
    variance: float = parameter(
        0.95,
        "Share of the variance",
        "As many components are kept as it takes to explain this share.",
        low=0.01,
        high=1,
    )
    scale: bool = parameter(
        True,
        "Standardise the columns first",
        "Columns in different units need this. A spectrum does not.",
    )

    def uses(self, name: str) -> bool:
        return name == self.keep or name not in ("count", "variance")

    def describe(self) -> str:
        kept = counted(self.count, "principal component")
        if self.keep == "variance":
            kept = f"the principal components that explain {100 * self.variance:g}% of the variance"
        columns = self.columns_text if self.columns else "the numeric columns"
        return f"Reduce {columns}, {'standardised' if self.scale else 'centred'}, to {kept}"

    def usual_columns(self, table: Table) -> Sequence[Column]:
        spectrum = spectrum_columns(table)
        return spectrum.columns if spectrum else ()

    def suited_to(self, table: Table, selected: Sequence[Column]) -> Self:
        step, spectrum = super().suited_to(table, selected), self.usual_columns(table)
        one_unit = step.columns and set(step.columns) <= {column.name for column in spectrum}
        return replace(step, scale=not one_unit)

    def check_table(self, table: Table) -> None:
        if self.columns:
            super().check_table(table)

    def labels_after(self, labels: Ints, rows: int) -> Ints:
        numeric = np.flatnonzero(labels == 0)[: len(self.columns) or None]
        most = min(rows, self.count) if self.keep == "count" else rows
        return np.delete(labels, numeric[most:])

    def positions(self, training: Samples) -> Ints:
        if self.columns:
            return super().positions(training)
        if not len(numeric := np.flatnonzero(training.label_counts == 0)):
            raise UserError(
                "Principal components need numeric predictors, and there are none. Remove the "
                "step, or put it before the step that bins the numbers."
            )
        return numeric

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> Projection:
        columns = self.positions(training)
        cells, shares = training.values[:, as_index(columns)], training.weights
        shares = shares / shares.sum()
        # Clipped, so that rounding cannot give a constant column a tiny spread to divide by.
        low, high = np.fmin.reduce(cells), np.fmax.reduce(cells)
        means = np.nan_to_num(np.clip(known_means(cells, shares), low, high))
        centred = _centred(cells, means)
        # Brought within -1 to 1, so that no square overflows.
        reach = np.nan_to_num(np.maximum(high - means, means - low))
        reach = np.where(reach > 0, reach, 1) if self.scale else reach * 0 + (reach.max() or 1)
        centred *= np.sqrt(shares)[:, None]
        centred /= reach
        spreads = np.ones(len(columns))
        if self.scale:
            lengths = np.sqrt(np.einsum("rc,rc->c", centred, centred))
            centred /= np.where(lengths > 0, lengths, 1)
            spreads = np.where(lengths > 0, lengths * reach, 1)
        loadings = self._axes(centred, progress) / spreads[:, None]
        others = np.delete(np.arange(len(training.label_counts)), columns)
        return Projection(columns, means, np.ascontiguousarray(loadings), others)

    def _axes(self, centred: Floats, progress: Progress) -> Floats:
        """(columns, components), from the products of the columns or the rows, if fewer."""
        is_wide = centred.shape[1] > len(centred)
        products = _column_products(centred.T if is_wide else centred, progress)
        if not (total := np.trace(products)):
            return np.zeros((centred.shape[1], 1))
        variances, axes = _leading(products, self.count if self.keep == "count" else len(products))
        kept = int(np.count_nonzero(variances > _NO_VARIANCE * variances[0]))
        if self.keep == "variance":
            kept = min(kept, int(np.searchsorted(variances.cumsum(), self.variance * total)) + 1)
        progress.check()
        axes = np.ascontiguousarray(axes[:, :kept])
        if is_wide:
            axes = centred.T @ axes / np.sqrt(variances[:kept])
        # A component's sign is arbitrary. Its largest loading is made positive, as is usual.
        return np.asarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(kept)]))


def _leading(products: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues and their vectors. SciPy's own `eigh` would hold the GIL."""
    if len(products) > _FEW_WANTED * count:
        from scipy.sparse.linalg import eigsh

        start = np.random.default_rng(0).normal(size=len(products))
        values, vectors = eigsh(products, count, v0=start)
    else:
        values, vectors = np.linalg.eigh(products)
    largest = np.argsort(values)[::-1][:count]
    return values[largest], vectors[:, largest]


def _centred(cells: Floats, means: Floats) -> Floats:
    """A missing value counts as its column's mean."""
    centred = cells - means
    np.copyto(centred, 0, where=np.isnan(centred))
    return centred


def _column_products(cells: Floats, progress: Progress) -> Floats:
    size = cells.shape[1]
    products, rows = np.zeros((size, size)), max(_BLOCK_WORK // size**2, 256)
    for first in range(0, len(cells), rows):
        progress.check()
        block = cells[first : first + rows]
        products += block.T @ block
    return products
