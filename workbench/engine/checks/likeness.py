"""How alike the rows of a would-be group are in their target, and what that is judged with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Floats, Ints

_MOST_COLUMNS = 100


class Likeness(ABC):
    """How alike in their target two rows with one value are. Every row has a value."""

    chance: float
    """How much two rows that are drawn at random differ, on the scale of `Truths.differences`."""
    differing = 1.0
    """How much two rows of a group differ, as a share of that."""

    def __init__(self, values: Floats | Ints) -> None:
        _, self._places, self.sizes = np.unique(values, return_inverse=True, return_counts=True)
        self.in_blocks = bool(np.count_nonzero(np.diff(values)) < len(self.sizes))
        """Whether the rows of each value follow each other in the table."""
        self._repeated = self.sizes > 1
        self._pairs = (self.sizes * (self.sizes - 1))[self._repeated] / 2

    @property
    def is_clear(self) -> bool:
        """Whether it is at most three quarters of chance, and three standard errors below it."""
        if not len(self._pairs) or self.chance == 0:
            return False
        return bool(self.differing <= 1 - max(0.25, 3 * np.sqrt(self._variance())))

    @property
    def has_trend(self) -> bool:
        """Whether the rows of neighbouring values are nearly as alike as those of one value."""
        return bool(self._between_neighbours() <= self.chance * (self.differing + 1) / 2)

    @property
    @abstractmethod
    def is_measured(self) -> bool:
        """Whether such numbers are a strong measurement, and do not number subjects."""

    @abstractmethod
    def _variance(self) -> float:
        """Of `differing`, where the values tell nothing."""

    @abstractmethod
    def _between_neighbours(self) -> float:
        """How much two rows of neighbouring values differ."""


class ClassLikeness(Likeness):
    def __init__(self, values: Floats | Ints, classes: Ints) -> None:
        known = ~np.isnan(values)
        super().__init__(values[known])
        classes, self._width = classes[known], int(classes.max()) + 1
        cells = self._places * self._width + classes
        self._cells, self._counts = np.unique(cells, return_counts=True)
        self.chance = chance_of_differing(classes)
        alike = np.bincount(self._cells // self._width, self._counts * (self._counts - 1)) / 2
        if self._repeated.any() and self.chance > 0:
            self.differing = (1 - float(np.mean(alike[self._repeated] / self._pairs))) / self.chance

    @property
    def is_measured(self) -> bool:
        """In a file that is sorted by class, the subjects' numbers have a trend too."""
        return not self.in_blocks and self.has_trend

    def _variance(self) -> float:
        return float((1 - self.chance) / self.chance * np.mean(1 / self._pairs) / len(self._pairs))

    def _between_neighbours(self) -> float:
        shares = self._counts / self.sizes[self._cells // self._width]
        _, low, high = np.intersect1d(self._cells + self._width, self._cells, return_indices=True)
        return float(1 - shares[low] @ shares[high] / (len(self.sizes) - 1))


class NumberLikeness(Likeness):
    """`differing` is 1 less the intraclass correlation of the scores of `Numbers`."""

    def __init__(self, values: Floats | Ints, scores: Floats) -> None:
        known = ~np.isnan(values)
        super().__init__(values[known])
        scores = scores[known]
        self._means = np.bincount(self._places, scores) / self.sizes
        self._squares = np.bincount(self._places, (scores - self._means[self._places]) ** 2)
        self.chance = 2 * float(scores.var()) if len(scores) and np.ptp(scores) else 0.0
        if self._repeated.any() and self.chance > 0:
            within = self._squares[self._repeated] / (self.sizes[self._repeated] - 1)
            self.differing = 2 * float(within.mean()) / self.chance

    @property
    def is_measured(self) -> bool:
        return self.has_trend

    def _variance(self) -> float:
        # That of the variance of a sample of ranks, whose kurtosis is 1.8.
        return float(np.mean(0.8 / self.sizes[self._repeated] + 1 / self._pairs) / len(self._pairs))

    def _between_neighbours(self) -> float:
        spreads = self._squares / self.sizes
        return float(np.mean(np.diff(self._means) ** 2 + spreads[1:] + spreads[:-1]))


def chance_of_differing(classes: Ints) -> float:
    """The probability that two rows, drawn at random, have different classes."""
    shares = np.bincount(classes) / max(len(classes), 1)
    return float(1 - shares @ shares)


def class_entropy(counts: Floats | Ints) -> Floats:
    """The entropy of the classes along the last axis, in nats, times their total."""
    weights = np.maximum(counts, 1e-12)
    totals = weights.sum(axis=-1)
    return np.asarray(totals * np.log(totals) - (weights * np.log(weights)).sum(axis=-1))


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


def less_means(values: Floats, groups: Ints) -> Floats:
    sums = np.column_stack([np.bincount(groups, cells) for cells in values.T])
    return np.asarray(values - sums[groups] / np.bincount(groups)[groups, None])
