"""Makes a continuous target look like two classes, so that the search by Gini impurity serves it.

Let z be a row's target, standardised within its node. The row gives (1 + z) / 2 of its weight to
one class, and the rest to the other. Either part may be negative. The node's Gini impurity is then
a half, and a split lowers that by the share of the squared error that it removes.
"""

import numpy as np

from workbench.engine.learners.ranks import Histogram, Ranked, list_occupied, mark
from workbench.engine.native.kernel import inner
from workbench.engine.runtime.arrays import Floats, Ints

PARTS = 2


@inner
def weigh_targets(
    targets: Floats, rows: Ints, weights: Floats, parts: Floats
) -> tuple[float, float, bool]:
    """Fill `parts`, which is (2, rows). Return the weight, the mean and whether targets differ."""
    first, weight, summed, squares = targets[rows[0]], 0.0, 0.0, 0.0
    for position in range(len(rows)):
        deviation = targets[rows[position]] - first  # A large offset would spoil the squares.
        parts[0, position] = deviation
        weight += weights[position]
        summed += weights[position] * deviation
        squares += weights[position] * deviation * deviation
    shift = summed / weight
    variance = squares / weight - shift * shift
    scale = 0.5 / np.sqrt(variance) if variance > 0 else 0.0
    for position in range(len(rows)):
        half_z = (parts[0, position] - shift) * scale
        parts[0, position] = weights[position] * (0.5 + half_z)
        parts[1, position] = weights[position] * (0.5 - half_z)
    return weight, first + shift, variance > 0


@inner
def tally_parts(
    histogram: Histogram, ranked: Ranked, column: int, rows: Ints, parts: Floats
) -> int:
    """As `tally`, for rows that have weight in both classes."""
    cells, ranks = histogram.cells, ranked.ranks[column]
    for position in range(len(rows)):
        rank = ranks[rows[position]]
        cell = np.uint64(rank * PARTS)
        cells[cell] += parts[0, position]
        cells[cell + np.uint64(1)] += parts[1, position]
        mark(histogram, rank)
    return list_occupied(histogram, ranked.starts[column + 1] - ranked.starts[column])
