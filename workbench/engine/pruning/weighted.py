"""The least Brier score that a weighted average of some members reaches.

With the table G of the products of the members' residuals, the score of weights w is w'Gw. Among
weights that sum to one, the best are proportional to the solution x of Gx = 1, and score 1 / Σx.
"""

from workbench.engine.native.kernel import inner
from workbench.engine.runtime.arrays import Bools, Floats, Ints


@inner
def weighted_error(pairs: Ints, subset: Bools, system: Floats, used: Ints) -> int:
    """`system` is room for (members, members + 1) numbers, and `used` for the members.

    A member that would get a negative weight gets none. That is not always the best remedy, but
    such a subset is never on the front: one of its own subsets is as good.
    """
    size = 0
    for member in range(len(subset)):
        used[size] = member
        size += subset[member]
    while size:
        _solve(pairs, used, size, system)
        total, least = 0.0, 0
        for row in range(size):
            total += system[row, size]
            least = row if system[row, size] < system[least, size] else least
        if system[least, size] >= 0:
            return int(1 / total)
        size -= 1
        for row in range(least, size):
            used[row] = used[row + 1]
    return 0


@inner
def _solve(pairs: Ints, used: Ints, size: int, system: Floats) -> None:
    """Put x into column `size`, by Gaussian elimination in the upper triangle."""
    for row in range(size):
        for column in range(row, size):
            system[row, column] = pairs[used[row], used[column]]
        # More than rounding to whole numbers can take away, so that every pivot is positive.
        system[row, row] += len(pairs)
        system[row, size] = 1
    for pivot in range(size):
        for row in range(pivot + 1, size):
            factor = system[pivot, row] / system[pivot, pivot]
            for column in range(row, size + 1):
                system[row, column] -= factor * system[pivot, column]
    for row in range(size - 1, -1, -1):
        for column in range(row + 1, size):
            system[row, size] -= system[row, column] * system[column, size]
        system[row, size] /= system[row, row]
