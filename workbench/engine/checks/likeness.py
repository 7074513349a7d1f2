"""How alike the rows of a would-be group are: in their class, and in their other columns."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Floats, Ints

_MOST_ROWS = 20_000
_MOST_OF_A_GROUP = 200
_MOST_COLUMNS = 100


class ClassLikeness:
    """How often two rows with one value share a class. Rows with no value are left out."""

    def __init__(self, values: Floats | Ints, classes: Ints) -> None:
        known = ~np.isnan(values)
        values, classes, self._width = values[known], classes[known], int(classes.max()) + 1
        _, places, self.sizes = np.unique(values, return_inverse=True, return_counts=True)
        self._cells, self._counts = np.unique(places * self._width + classes, return_counts=True)
        self.chance = chance_of_differing(classes)
        self.in_blocks = bool(np.count_nonzero(np.diff(values)) < len(self.sizes))
        """Whether the rows of each value follow each other in the table."""
        repeated = self.sizes > 1
        alike = np.bincount(self._cells // self._width, self._counts * (self._counts - 1)) / 2
        self._pairs = (self.sizes * (self.sizes - 1))[repeated] / 2
        self.differing = 1.0
        """How often two rows of a group differ in class, as a share of how often any two do."""
        if repeated.any() and self.chance > 0:
            self.differing = (1 - float(np.mean(alike[repeated] / self._pairs))) / self.chance

    @property
    def is_clear(self) -> bool:
        """Whether it is at most three quarters of chance, and three standard errors below it."""
        if not len(self._pairs) or self.chance == 0:
            return False
        variance = (1 - self.chance) / self.chance * np.mean(1 / self._pairs) / len(self._pairs)
        return bool(self.differing <= 1 - max(0.25, 3 * np.sqrt(variance)))

    @property
    def has_trend(self) -> bool:
        """Whether the rows of neighbouring values are nearly as alike as those of one value."""
        shares = self._counts / self.sizes[self._cells // self._width]
        _, low, high = np.intersect1d(self._cells + self._width, self._cells, return_indices=True)
        neighbours_differ = 1 - shares[low] @ shares[high] / (len(self.sizes) - 1)
        return bool(neighbours_differ <= self.chance * (self.differing + 1) / 2)


def chance_of_differing(classes: Ints) -> float:
    """The probability that two rows, drawn at random, have different classes."""
    shares = np.bincount(classes) / max(len(classes), 1)
    return float(1 - shares @ shares)


def class_entropy(counts: Floats | Ints) -> Floats:
    """The entropy of the classes along the last axis, in nats, times their total."""
    weights = np.maximum(counts, 1e-12)
    totals = weights.sum(axis=-1)
    return np.asarray(totals * np.log(totals) - (weights * np.log(weights)).sum(axis=-1))


def class_stretches(classes: Ints) -> Ints | None:
    """Number the stretches of one class, if these rows have clearly fewer than chance gives."""
    changes, chance = np.diff(classes) != 0, chance_of_differing(classes)
    expected = chance * len(changes)
    if changes.sum() >= expected - max(expected / 4, 4 * np.sqrt(expected * (1 - chance))):
        return None
    return np.concatenate(([0], np.cumsum(changes)))


def resemblance(
    groups: Floats | Ints, classes: Ints, columns: Sequence[Column], rows: Ints, errors: float = 4
) -> float:
    """The share of the columns' variation within a class that the groups explain.

    It is the intraclass correlation of the ranks, or 0 if it lies within so many standard errors
    of chance. A subject's rows resemble each other beyond their class, and a soil type's do not.
    """
    chosen = _part_of_each_group(groups)
    groups, classes = np.unique(groups[chosen], return_inverse=True)[1], classes[chosen]
    if not (columns := spread_out(columns)):
        return 0.0
    total = _less_means(ranks(np.column_stack([c.values[rows[chosen]] for c in columns])), classes)
    total = total[:, (total**2).sum(axis=0) > 1e-9]
    total /= np.sqrt((total**2).sum(axis=0))
    cells = np.unique(groups * (classes.max() + 1) + classes, return_inverse=True)[1]
    free_within, free = len(cells) - cells.max() - 1, len(cells) - len(np.unique(classes))
    if not total.size or not 0 < free_within < free:
        return 0.0
    within = float((_less_means(total, cells) ** 2).sum(axis=0).mean())
    # Columns that go together are worth fewer independent ones.
    independent = total.shape[1] ** 2 / ((total.T @ total) ** 2).sum()
    f_ratio = (1 - within) / (free - free_within) / max(within / free_within, 1e-12)
    error = np.sqrt(2 / independent * (1 / (free - free_within) + 1 / free_within))
    return 1 - within / free_within * free if f_ratio > 1 + errors * error else 0.0


def spread_out(columns: Sequence[Column]) -> Sequence[Column]:
    """Of very many columns, an evenly spaced part, which shows the same likeness far sooner."""
    return columns[:: len(columns) // _MOST_COLUMNS + 1]


def ranks(values: Floats) -> Floats:
    """Each cell's rank in its column, from 0 to 1. Ties share one, and a missing value gets 0.5."""
    ranked = np.full(values.shape, 0.5)
    for position, (cells, ordered) in enumerate(zip(values.T, np.sort(values.T), strict=True)):
        known = ~np.isnan(cells)
        ends = (np.searchsorted(ordered, cells[known], side) for side in ("left", "right"))
        ranked[known, position] = sum(ends) / (2 * max(known.sum(), 1))
    return ranked


def _less_means(values: Floats, groups: Ints) -> Floats:
    sums = np.column_stack([np.bincount(groups, cells) for cells in values.T])
    return np.asarray(values - sums[groups] / np.bincount(groups)[groups, None])


def _part_of_each_group(groups: Floats | Ints) -> Ints:
    """The places of a limited number of rows, taken group by group so that each keeps its mates."""
    known = np.flatnonzero(~np.isnan(groups))
    if len(known) <= _MOST_ROWS:
        return known
    places = np.unique(groups[known], return_inverse=True)[1]
    places = np.random.default_rng(0).permutation(places.max() + 1)[places]
    order = np.argsort(places, kind="stable")
    turns = np.arange(len(order)) - np.searchsorted(places[order], places[order])
    return known[order[turns < _MOST_OF_A_GROUP][:_MOST_ROWS]]
