"""The information that a dynamic selector uses."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.engine.pruning.ballot import Ballot
from workbench.engine.runtime.arrays import Ints, Singles
from workbench.engine.runtime.progress import Progress


class Evidence(NamedTuple):
    """What a dynamic selector can use. Costly parts are functions, as few selectors need them."""

    ballot: Ballot
    regions: Ints
    """(queries, neighbours): rows of the ballot, nearest first."""
    distances: Singles
    """Squared."""
    supports: Callable[[], Singles]
    """(members, rows of the ballot, classes)"""
    query_supports: Callable[[], Singles]
    own_regions: Callable[[], Ints]
    """The region of each row of the ballot."""
    progress: Progress

    def true_supports(self) -> Singles:
        """Return each member's support for each row's true class, as (rows, members)."""
        classes = self.ballot.classes
        return self.supports()[:, np.arange(len(classes)), classes].T
