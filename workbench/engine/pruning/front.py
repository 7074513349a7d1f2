"""The Pareto front, and the ways to choose a point of it. None looks at a test row."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.storage.registry import stored


@stored("front-point")
@dataclass(frozen=True)
class FrontPoint:
    members: tuple[int, ...]
    error: float
    """What the search minimises, on the rows that it uses. It is no estimate of the real error."""

    @property
    def size(self) -> int:
        return len(self.members)


Front = tuple[FrontPoint, ...]
"""By rising size and falling error."""


def best_of_at_most(front: Front, size: float) -> FrontPoint:
    """Return the best point with at most `size` members, or the smallest if there is none."""
    return next((point for point in reversed(front) if point.size <= size), front[0])


def smallest_within(front: Front, excess: float) -> FrontPoint:
    """Return the smallest subset whose search error is within `excess` of the lowest."""
    return next(point for point in front if point.error <= front[-1].error + excess + 1e-9)


def smallest_within_share(front: Front, share: float) -> FrontPoint:
    """As `smallest_within`, with the excess as a share of the lowest, for errors in any units."""
    return next(point for point in front if point.error <= front[-1].error * (1 + share))


def knee(front: Front) -> FrontPoint:
    """Return the point that lies farthest below the straight line between the front's ends."""
    sizes, errors = np.array([(point.size, point.error) for point in front]).T
    line = np.interp(sizes, sizes[[0, -1]], errors[[0, -1]])
    return front[int((line - errors).argmax())]
