"""Which members of a validated pool each static method keeps."""

from collections.abc import Callable

import numpy as np

from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.ballot import Ballot
from workbench.engine.pruning.evolution import evolve_subset
from workbench.engine.pruning.front import FrontPoint
from workbench.engine.pruning.methods import ORDERINGS
from workbench.engine.pruning.orderings.ordering import LONGEST_ORDER
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.progress import Progress


def choose_subset(
    name: str,
    ballot: Ballot,
    choice: Callable[[], FrontPoint],
    most_kept: int,
    seed: int,
    progress: Progress,
) -> tuple[Ints, Ints]:
    """Return the members that a method keeps, and the order that they were cut from, if any.

    `choice` gives the point that the Pareto search chose.
    """
    size, seed = len(ballot.votes), derive_seed(seed, name)
    order: Ints = np.arange(0)
    if name in ORDERINGS:
        ordering = ORDERINGS[name](ballot, progress)
        order = ordering.order()
        return ordering.cut(order[:most_kept]), order
    if name == "random":
        order = np.random.default_rng(seed).permutation(size)
        return order[: choice().size], order[:LONGEST_ORDER]
    if name == "ea":
        return evolve_subset(ballot, seed, progress), order
    if name == "best":
        return np.array([ballot.accuracies.argmax()]), order
    return np.arange(size) if name == "pool" else np.array(choice().members), order
