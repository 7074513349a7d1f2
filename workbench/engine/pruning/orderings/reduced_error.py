"""Reduced-error pruning, with backfitting."""

import numpy as np

from workbench.engine.pruning.orderings.ordering import Ordering, cheapest
from workbench.engine.runtime.arrays import Ints


class ReducedError(Ordering):
    name = "reduced-error"
    title = "Reduced error"
    citation = "Margineantu and Dietterich 1997"
    meaning = "Adds the member that lowers the subset's error most, one at a time."
    task = None

    def costs(self, members: Ints) -> Ints:
        return self.record.errors_nearby(members)[1]

    def cut(self, order: Ints) -> Ints:
        return self.backfit(super().cut(order))

    def backfit(self, members: Ints) -> Ints:
        """Swap members for outsiders while that strictly helps."""
        members, least, before = members.copy(), self.record.errors_nearby(members)[0], np.inf
        while least < before:
            before = least
            for place in range(len(members)):
                error, effects = self.record.errors_nearby(np.delete(members, place))
                best = cheapest(effects, members)
                if best not in members and error + effects[best] < least:
                    members[place], least = best, error + effects[best]
                self.progress.check()
        return members
