"""How the steps that select or cut columns read a continuous target.

They go by its ranks, so that its units, its scale and a few extreme values do not matter.
"""

from dataclasses import replace

import numpy as np

from workbench.engine.data.recipe.fitted import Bins, Selection
from workbench.engine.data.samples import Samples
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.runtime.blocks import column_blocks
from workbench.engine.runtime.progress import Progress

_ROWS_A_BAND, _MOST_BANDS = 50, 10
_BINS = 10


def in_bands(training: Samples) -> Samples:
    """Return the rows with classes: their own, or bands of their continuous target.

    A cut must pay for each class that it describes, so few rows get few bands.
    """
    if training.targets is None:
        return training
    count = min(max(len(training.targets) // _ROWS_A_BAND, 2), _MOST_BANDS)
    classes = (_ranks(training.targets) * count).astype(np.int64)
    return replace(training, classes=classes, class_count=count, targets=None, log_scale=False)


def variance_explained(training: Samples, progress: Progress) -> Floats:
    """Return the share of the variance of the target's ranks that each column explains alone.

    It is that of the means of its labels or bins, or of a line through the bins. Each term costs
    twice the variance that is left, as in Mallows' Cp, so a useless column is near or below 0.
    """
    from workbench.engine.data import cuts

    shares, ranks = np.zeros(len(training.label_counts)), _ranks(training.observed)
    for columns in column_blocks(np.arange(len(shares)), len(ranks)):
        progress.check()
        some = Selection(columns).apply(training.with_mean_weight_one())
        binned = Bins(*cuts.by_frequency(some, _BINS, progress)).apply(some)
        shares[columns] = _explained(binned, some.label_counts == 0, ranks)
    return shares


def _ranks(values: Floats) -> Floats:
    """Between 0 and 1. Equal values share one."""
    ordered = np.sort(values)
    ends = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return ends / (2 * len(values))


def _explained(binned: Samples, ordered: Bools, ranks: Floats) -> Floats:
    """A missing value adds nothing."""
    counts, weights, rows = binned.label_counts, binned.weights, len(ranks)
    centred = ranks - np.average(ranks, weights=weights)
    owners, starts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
    places = np.fmin(binned.values + starts, len(owners)).astype(np.int64).ravel()
    sizes, sums = (
        np.bincount(places, np.repeat(by_row, len(counts)), len(owners) + 1)[:-1].astype(np.float64)
        for by_row in (weights, weights * centred)
    )

    def by_column(by_label: Floats | Bools) -> Floats:
        return np.asarray(np.bincount(owners, by_label, len(counts)), np.float64)

    def over(above: Floats, below: Floats) -> Floats:
        return np.asarray(above / np.where(below > 1e-9, below, np.inf))

    known = by_column(sizes)
    of_means = by_column(over(sums**2, sizes)) - over(by_column(sums) ** 2, known)
    steps = np.arange(len(owners)) - starts[owners]
    steps = steps - over(by_column(sizes * steps), known)[owners]
    of_line = over(by_column(steps * sums) ** 2, by_column(sizes * steps**2))
    total = float(weights @ centred**2) or 1.0

    def net(squares: Floats, terms: Floats | int) -> Floats:
        share, free = squares / total, rows - terms - 1
        return np.where(free > 0, share - 2 * terms * (1 - share) / np.maximum(free, 1), -1)

    by_means = net(of_means, np.maximum(by_column(sizes > 0) - 1, 1))
    return np.where(ordered, np.maximum(by_means, net(of_line, 1)), by_means)
