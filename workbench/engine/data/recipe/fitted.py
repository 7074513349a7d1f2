"""What the learned steps learn: plain arrays, with one entry for each column unless stated."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.samples import ColumnWiseStep, FittedStep, Samples, ScaledColumn
from workbench.engine.data.summaries import bin_labels
from workbench.engine.data.table import Kind
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.storage.bounds import codes, indices, need, shaped
from workbench.engine.storage.registry import stored


@stored("fill")
@dataclass(frozen=True, eq=False)
class Fill(ColumnWiseStep):
    fills: Floats

    def apply(self, samples: Samples) -> Samples:
        missing = np.isnan(samples.values)
        if not missing.any():
            return samples
        return replace(samples, values=np.where(missing, self.fills, samples.values))

    def check_step(self, labels: Ints, classes: int) -> Ints:
        shaped(self.fills, "f8", len(labels))
        codes(self.fills, labels)
        return labels


@stored("rescale")
@dataclass(frozen=True, eq=False)
class Rescale(ColumnWiseStep):
    centres: Floats
    spreads: Floats

    def apply(self, samples: Samples) -> Samples:
        values = samples.values - self.centres
        values /= self.spreads
        return replace(samples, values=values)

    def check_step(self, labels: Ints, classes: int) -> Ints:
        shaped(np.array([self.centres, self.spreads]), "f8", 2, len(labels))
        need((labels == 0) | (self.centres == 0) & (self.spreads == 1))
        return labels

    def columns_after(self, columns: list[ScaledColumn]) -> list[ScaledColumn]:
        return [
            ScaledColumn(column, offset + scale * centre, scale * spread)
            for (column, offset, scale), centre, spread in zip(
                columns, self.centres, self.spreads, strict=True
            )
        ]


@stored("bins")
@dataclass(frozen=True, eq=False)
class Bins(ColumnWiseStep):
    cuts: Floats
    """Every column's cuts in turn, each rising. A value on a cut goes in the bin below."""
    counts: Ints
    """How many of the cuts each column has."""

    def apply(self, samples: Samples) -> Samples:
        from workbench.engine.data.cuts import find_bins

        numeric = samples.label_counts == 0
        starts = np.concatenate(([0], np.cumsum(self.counts)))
        values = samples.values.copy()
        find_bins(values, numeric, self.cuts, starts)
        label_counts = np.where(numeric, self.counts + 1, samples.label_counts)
        return replace(samples, values=values, label_counts=label_counts)

    def check_step(self, labels: Ints, classes: int) -> Ints:
        shaped(self.counts, "i8", len(labels))
        indices(self.counts, self.cuts.size + 1)
        shaped(self.cuts, "f8", self.counts.sum())
        return np.where(labels, labels, self.counts + 1)

    def columns_after(self, columns: list[ScaledColumn]) -> list[ScaledColumn]:
        return list(map(_binned, columns, np.split(self.cuts, np.cumsum(self.counts))))


@stored("selection")
@dataclass(frozen=True, eq=False)
class Selection(FittedStep):
    columns: Ints
    """The positions of those that stay."""

    def apply(self, samples: Samples) -> Samples:
        values = samples.values.take(self.columns, axis=1)
        return replace(samples, values=values, label_counts=samples.label_counts[self.columns])

    def check_step(self, labels: Ints, classes: int) -> Ints:
        shaped(self.columns, "i8", None)
        return labels[self.columns]

    def columns_after(self, columns: list[ScaledColumn]) -> list[ScaledColumn]:
        return [columns[kept] for kept in self.columns]

    def columns_behind(self, outputs: Ints | None) -> Ints:
        return self.columns if outputs is None else self.columns[outputs]


def _binned(scaled: ScaledColumn, cuts: Floats) -> ScaledColumn:
    if scaled.column.labels:
        return scaled
    for digits in range(4, 18):
        rounded = [float(f"{cut:.{digits}g}") for cut in scaled.offset + scaled.scale * cuts]
        if len(set(rounded)) == len(rounded):
            break
    return ScaledColumn(replace(scaled.column, kind=Kind.NOMINAL, labels=bin_labels(rounded)))
