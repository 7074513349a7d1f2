"""What every ordering is: a start, and a cost for adding each other member."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

if TYPE_CHECKING:
    from workbench.engine.pruning.ballot import Ballot

LONGEST_ORDER = 100


class Ordering(ABC):
    name: ClassVar[str]
    """What the command line and stored results call it."""
    title: ClassVar[str]
    meaning: ClassVar[str]
    citation: ClassVar[str] = ""
    """The work that a report cites for it."""

    def __init__(self, ballot: "Ballot", progress: Progress) -> None:
        self.ballot, self.progress = ballot, progress

    def start(self) -> list[int]:
        """Return the members that come first."""
        return [int(self.ballot.accuracies.argmax())]

    @abstractmethod
    def costs(self, members: Ints) -> Floats | Ints:
        """Return the cost of adding each member of the pool to these. The cheapest is added."""

    def order(self) -> Ints:
        """Return the members in the order in which they are added."""
        order = np.array(self.start(), np.int64)
        while len(order) < min(len(self.ballot.votes), LONGEST_ORDER):
            order = np.append(order, cheapest(self.costs(order), order))
            self.progress.check()
        return order

    def cut(self, order: Ints) -> Ints:
        """Return the members to keep: the shortest start of the order that has the lowest error."""
        from workbench.engine.pruning.ballot import errors_nearby

        errors = []
        for size in range(1, len(order) + 1):
            errors.append(errors_nearby(self.ballot, order[:size])[0])
            self.progress.check()
        return order[: np.argmin(errors) + 1]


def cheapest(costs: Floats | Ints, taken: Ints) -> int:
    """Return the member with the lowest cost that is not yet taken. A tie goes to the first."""
    open_costs = np.round(costs, 9).astype(np.float64)  # so that rounding breaks no tie
    open_costs[taken] = np.inf
    return int(open_costs.argmin())
