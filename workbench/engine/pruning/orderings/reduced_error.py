"""Reduced-error pruning, with backfitting."""

import numpy as np

from workbench.engine.pruning.orderings.ordering import Ordering, cheapest
from workbench.engine.runtime.arrays import Ints


class ReducedError(Ordering):
    name = "reduced-error"
    title = "Reduced error"
    citation = "Margineantu and Dietterich 1997"
    meaning = "Adds the member that lowers the vote's error most, one at a time."

    def costs(self, members: Ints) -> Ints:
        from workbench.engine.pruning.ballot import errors_nearby

        return errors_nearby(self.ballot, members)[1]

    def cut(self, order: Ints) -> Ints:
        return self.backfit(super().cut(order))

    def backfit(self, members: Ints) -> Ints:
        """Swap members for outsiders while that strictly helps."""
        from workbench.engine.pruning.ballot import errors_nearby

        members, least, before = members.copy(), errors_nearby(self.ballot, members)[0], np.inf
        while least < before:
            before = least
            for place in range(len(members)):
                error, effects = errors_nearby(self.ballot, np.delete(members, place))
                best = cheapest(effects, members)
                if best not in members and error + effects[best] < least:
                    members[place], least = best, error + effects[best]
                self.progress.check()
        return members
