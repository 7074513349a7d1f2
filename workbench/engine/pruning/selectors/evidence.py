"""The information that a dynamic selector uses."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.engine.pruning.ballot import Ballot
from workbench.engine.runtime.arrays import Ints, Singles
from workbench.engine.runtime.progress import Progress


class Evidence(NamedTuple):
    """The costly parts are functions, as most selectors do without them."""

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
        """(rows, members): the support for each row's own class."""
        classes = self.ballot.classes
        return self.supports()[:, np.arange(len(classes)), classes].T
