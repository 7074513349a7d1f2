"""The target as the search for related rows sees it: by how much two rows differ in it."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.engine.checks.likeness import (
    ClassLikeness,
    Likeness,
    NumberLikeness,
    chance_of_differing,
    less_means,
    ranks,
)
from workbench.engine.data.problem import as_partition
from workbench.engine.data.table import Column
from workbench.engine.data.task import Task
from workbench.engine.runtime.arrays import Floats, Ints

_MOST_PIECES = 1000


@dataclass(frozen=True, eq=False)
class Classes:
    values: Ints
    shared: ClassVar[str] = "a class"
    least_leak: ClassVar[float] = 0
    """What groups that no name points to must reach in the product of their two intraclass
    correlations, that of the target and that of the other columns."""

    @property
    def kinds(self) -> int:
        """Groups must clearly outnumber these, or they are the target under another name."""
        return int(self.values.max()) + 1

    @property
    def chance(self) -> float:
        """The mean of the `differences` between rows that are drawn at random."""
        return chance_of_differing(self.values)

    @property
    def variance(self) -> float:
        """The variance of those differences."""
        return self.chance * (1 - self.chance)

    def take(self, places: Ints | slice) -> "Classes":
        return Classes(self.values[places])

    def differences(self, first: Ints | slice, second: Ints | slice) -> Floats:
        return np.asarray(self.values[first] != self.values[second], np.float64)

    def likeness(self, values: Floats | Ints) -> Likeness:
        return ClassLikeness(values, self.values)

    def stretches(self) -> Ints | None:
        """Number the stretches of one class, if these rows have clearly fewer than chance gives."""
        if not _neighbours_are_alike(self):
            return None
        return np.concatenate(([0], np.cumsum(np.diff(self.values) != 0)))

    def unexplained(self, cells: Floats) -> tuple[Floats, int]:
        """Return the columns less what the target explains, and their degrees of freedom."""
        return less_means(cells, self.values), len(cells) - len(np.unique(self.values))

    def split(self, groups: Ints) -> Ints:
        """Return the parts of the groups within which what is `unexplained` can be compared."""
        return as_partition(groups * self.kinds + self.values)


@dataclass(frozen=True, eq=False)
class Numbers:
    """A continuous target, with the same members as `Classes`."""

    values: Floats
    """Its ranks, so that units and skew do not matter. They are scaled to differ by chance as much
    as two equally common classes do, and so the same thresholds serve."""
    shared: ClassVar[str] = "a level of the target"
    least_leak: ClassVar[float] = 0.2
    """Far more honest labels and orders of a file shift a number a little than decide a class."""
    kinds: ClassVar[int] = 2

    @property
    def chance(self) -> float:
        return 2 * float(self.values.var()) if len(self.values) else 0.0

    @property
    def variance(self) -> float:
        return 1.4 * self.chance**2  # as for any evenly spread values

    def take(self, places: Ints | slice) -> "Numbers":
        return Numbers(self.values[places])

    def differences(self, first: Ints | slice, second: Ints | slice) -> Floats:
        return (self.values[first] - self.values[second]) ** 2

    def likeness(self, values: Floats | Ints) -> Likeness:
        return NumberLikeness(values, self.values)

    def stretches(self) -> Ints | None:
        return _levels(self.values) if _neighbours_are_alike(self) else None

    def unexplained(self, cells: Floats) -> tuple[Floats, int]:
        curve = np.vander(self.values - self.values.mean(), 3)
        slopes, _, terms, _ = np.linalg.lstsq(curve, cells)
        return cells - curve @ slopes, len(cells) - int(terms)

    def split(self, groups: Ints) -> Ints:
        return groups


Truths = Classes | Numbers


def truths_of(target: Column, rows: Ints) -> Truths:
    """The target has a value in each of these rows."""
    values = target.values[rows]
    if target.task is Task.CLASSIFICATION:
        return Classes(as_partition(values))
    return Numbers(math.sqrt(3) * ranks(values[:, None])[:, 0])


def successive_differences(truths: Truths) -> Floats:
    return truths.differences(slice(1, None), slice(-1))


def _neighbours_are_alike(truths: Truths) -> bool:
    """Whether successive rows differ by a quarter, and four standard errors, less than chance."""
    steps = successive_differences(truths)
    expected, error = truths.chance * len(steps), math.sqrt(truths.variance * len(steps))
    return bool(steps.sum() < expected - max(expected / 4, 4 * error))


def _levels(values: Floats) -> Ints:
    """Number the stretches of one level, by optimal partitioning with Schwarz's penalty."""
    pieces = min(len(values), _MOST_PIECES)
    ends = np.arange(pieces + 1) * len(values) // pieces
    sums = np.concatenate(([0], np.cumsum(values)))[ends]
    penalty = math.log(len(values)) * float(np.mean(np.diff(values) ** 2))
    merits, starts = np.zeros(pieces + 1), np.zeros(pieces + 1, np.int64)
    for end in range(1, pieces + 1):
        ways = merits[:end] + (sums[end] - sums[:end]) ** 2 / (ends[end] - ends[:end])
        starts[end], merits[end] = ways.argmax(), ways.max() - penalty
    opens, piece = np.zeros(len(values), np.int64), pieces
    while piece := starts[piece]:
        opens[ends[piece]] = 1
    return np.cumsum(opens)
