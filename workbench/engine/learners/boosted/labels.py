"""Ordered target statistics (Prokhorenkova et al. 2018), for a column of many labels."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.runtime.arrays import Floats, Ints

_MOST_STATISTICS = 32
_PRIOR_ROWS = 5.0
_LEAST_PRIOR_ROWS, _MOST_PRIOR_ROWS = 0.25, 50.0


def statistic_count(classes: int) -> int:
    return 1 if classes == 2 else min(classes, _MOST_STATISTICS)


def label_statistics(
    samples: Samples, column: int, random: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """For each of the commonest classes, yield its smoothed share by row and by label.

    A row gets the share among the rows of its label that come before its group, in a random order.
    So its number says nothing of its own class, just as with a new row. A label gets the share
    among all its rows. A missing value is the last label. The weights must have a mean of 1.
    For a continuous target it yields one pair, with the mean in place of a share.
    """
    count, cells = samples.label_counts[column] + 1, samples.values[:, column]
    labels = np.where(np.isnan(cells), count - 1, cells).astype(np.int64)
    groups = np.arange(len(labels)) if samples.groups is None else samples.groups
    turns = random.permutation(len(labels))[np.unique(groups, return_inverse=True)[1]]
    keys = labels * len(labels) + turns
    order = np.argsort(keys, kind="stable")
    label_starts, group_starts = _run_starts(labels, order), _run_starts(keys, order)

    def before(amounts: Floats) -> Floats:
        running = np.append(0, np.cumsum(amounts[order]))
        return np.asarray(running[group_starts] - running[label_starts])

    shares = samples.mean_outputs
    prior_rows = _PRIOR_ROWS if samples.targets is None else _prior_rows(samples, labels)
    earlier = before(samples.weights) + prior_rows
    in_all = np.bincount(labels, samples.weights, count) + prior_rows
    for one in np.argsort(-shares, kind="stable")[: statistic_count(len(shares))]:
        own = samples.classes == one if samples.targets is None else samples.targets
        hits, prior = samples.weights * own, prior_rows * shares[one]
        yield (before(hits) + prior) / earlier, (np.bincount(labels, hits, count) + prior) / in_all


def _prior_rows(samples: Samples, labels: Ints) -> float:
    """The variance within labels over that between them, by one-way analysis of variance.

    Shrunk by that much, a mean of few rows can be taken at its word just as one of many. Otherwise
    a model learns to stretch the training rows' means, and then overshoots with the labels' own.
    """
    labels = np.unique(labels, return_inverse=True)[1]
    sizes, rows = np.bincount(labels, samples.weights), len(labels)
    if len(sizes) in (1, rows):
        return _MOST_PRIOR_ROWS
    means = np.bincount(labels, samples.weights * samples.observed) / sizes
    within = samples.weights @ (samples.observed - means[labels]) ** 2 / (rows - len(sizes))
    excess = sizes @ (means - samples.mean_outputs) ** 2 - (len(sizes) - 1) * within
    if excess <= 0:
        return _MOST_PRIOR_ROWS
    ratio = within * (rows - sizes @ sizes / rows) / excess
    return float(np.clip(ratio, _LEAST_PRIOR_ROWS, _MOST_PRIOR_ROWS))


def _run_starts(keys: Ints, order: Ints) -> Ints:
    """For each row, the first place in `order` that has its key."""
    is_first, starts = np.diff(keys[order], prepend=-1) != 0, np.empty_like(order)
    starts[order] = np.flatnonzero(is_first)[np.cumsum(is_first) - 1]
    return starts
