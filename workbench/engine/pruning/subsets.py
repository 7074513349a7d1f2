"""Which members of a validated pool each static method keeps."""

from collections.abc import Callable

import numpy as np

from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.ballot import Ballot
from workbench.engine.pruning.evolution import evolve_subset
from workbench.engine.pruning.front import FrontPoint
from workbench.engine.pruning.methods import ORDERINGS
from workbench.engine.pruning.orderings.ordering import LONGEST_ORDER, Record
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.progress import Progress


def choose_subset(
    name: str,
    record: Record,
    choice: Callable[[], FrontPoint],
    most_kept: int,
    seed: int,
    progress: Progress,
) -> tuple[Ints, Ints]:
    """Return the members that a method keeps, and the order that they were cut from, if any.

    `choice` gives the point that the Pareto search chose.
    """
    size, seed = record.size, derive_seed(seed, name)
    order: Ints = np.arange(0)
    if name in ORDERINGS:
        ordering = ORDERINGS[name](record, progress)
        order = ordering.order()
        return ordering.cut(order[:most_kept]), order
    if name == "random":
        order = np.random.default_rng(seed).permutation(size)
        return order[: choice().size], order[:LONGEST_ORDER]
    if name == "ea":
        assert isinstance(record, Ballot)
        return evolve_subset(record, seed, progress), order
    if name == "best":
        return np.array([record.best]), order
    return np.arange(size) if name == "pool" else np.array(choice().members), order
