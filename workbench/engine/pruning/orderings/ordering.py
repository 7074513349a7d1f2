"""What every ordering is: a start, and a cost for adding each other member."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar, Protocol, cast

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

if TYPE_CHECKING:
    from workbench.engine.pruning.ballot import Ballot

LONGEST_ORDER = 100


class Record(Protocol):
    """How a pool's members did on its validation rows, for either task."""

    @property
    def size(self) -> int:
        """The number of members."""

    @property
    def best(self) -> int:
        """The member that errs least."""

    def errors_nearby(self, members: Ints) -> tuple[int, Ints]:
        """Return the error of these members together, and how adding each other one changes it."""


class Ordering(ABC):
    name: ClassVar[str]
    """What the command line and stored results call it."""
    title: ClassVar[str]
    meaning: ClassVar[str]
    citation: ClassVar[str] = ""
    """The work that a report cites for it."""
    task: ClassVar[Task | None] = Task.CLASSIFICATION
    """None for one that needs only the `record`, and so suits both."""

    def __init__(self, record: Record, progress: Progress) -> None:
        self.record, self.progress = record, progress

    @property
    def ballot(self) -> "Ballot":
        """The record of a pool for classes, which has every vote."""
        return cast("Ballot", self.record)

    def start(self) -> list[int]:
        """Return the members that come first."""
        return [self.record.best]

    @abstractmethod
    def costs(self, members: Ints) -> Floats | Ints:
        """Return the cost of adding each member of the pool to these. The cheapest is added."""

    def order(self) -> Ints:
        """Return the members in the order in which they are added."""
        order = np.array(self.start(), np.int64)
        while len(order) < min(self.record.size, LONGEST_ORDER):
            order = np.append(order, cheapest(self.costs(order), order))
            self.progress.check()
        return order

    def cut(self, order: Ints) -> Ints:
        """Return the members to keep: the shortest start of the order that has the lowest error."""
        errors = []
        for size in range(1, len(order) + 1):
            errors.append(self.record.errors_nearby(order[:size])[0])
            self.progress.check()
        return order[: np.argmin(errors) + 1]


def cheapest(costs: Floats | Ints, taken: Ints) -> int:
    """Return the member with the lowest cost that is not yet taken. A tie goes to the first."""
    open_costs = np.round(costs, 9).astype(np.float64)  # so that rounding breaks no tie
    open_costs[taken] = np.inf
    return int(open_costs.argmin())
