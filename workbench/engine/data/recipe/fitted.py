"""What the learned steps learn: plain arrays, with one entry for each column unless stated."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Fill:
    fills: Floats

    def apply(self, samples: Samples) -> Samples:
        gaps = np.isnan(samples.values)
        if not gaps.any():
            return samples
        return replace(samples, values=np.where(gaps, self.fills, samples.values))


@dataclass(frozen=True, eq=False)
class Rescale:
    centres: Floats
    spreads: Floats

    def apply(self, samples: Samples) -> Samples:
        values = samples.values - self.centres
        values /= self.spreads
        return replace(samples, values=values)


@dataclass(frozen=True, eq=False)
class Bins:
    cuts: Floats
    """Every column's cuts in turn, each rising. A value on a cut goes in the bin below."""
    counts: Ints
    """How many of the cuts each column has."""

    def apply(self, samples: Samples) -> Samples:
        from workbench.engine.data.recipe.cuts import find_bins

        numeric = samples.label_counts == 0
        starts = np.concatenate(([0], np.cumsum(self.counts)))
        values = samples.values.copy()
        find_bins(values, numeric, self.cuts, starts)
        label_counts = np.where(numeric, self.counts + 1, samples.label_counts)
        return replace(samples, values=values, label_counts=label_counts)


@dataclass(frozen=True, eq=False)
class Selection:
    columns: Ints
    """The positions of those that stay."""

    def apply(self, samples: Samples) -> Samples:
        values = samples.values.take(self.columns, axis=1)
        return replace(samples, values=values, label_counts=samples.label_counts[self.columns])
