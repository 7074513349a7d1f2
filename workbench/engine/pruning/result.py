"""What a pruning run gives, on the way and at the end."""

from dataclasses import dataclass

from workbench.engine.arrays import Floats, Ints
from workbench.engine.evaluation.scores import Estimate
from workbench.engine.pruning.settings import PruneSettings

METHOD_TITLES = {
    "mbpep": "MBPEP",
    "pareto": "Pareto search alone",
    "bagging": "All trees (bagging)",
}


@dataclass(frozen=True)
class FrontPoint:
    members: tuple[int, ...]
    error: float
    """On the rows that the search used. It is too low as an estimate of the real error."""

    @property
    def size(self) -> int:
        return len(self.members)


@dataclass(frozen=True, eq=False)
class PoolSearch:
    """The final pool, built from all rows, and its front so far. A run's partial result."""

    front: tuple[FrontPoint, ...]
    """By rising size and falling error. The last is the default choice."""
    member_accuracies: Floats
    """On the rows that the search uses."""
    member_leaves: Ints
    whole_pool_error: float
    """Likewise a search error."""


@dataclass(frozen=True)
class MethodScore:
    test_error: Estimate
    size: float
    """Members stored, as the mean over repeats."""
    consulted: float
    """Members that vote on a row."""


@dataclass(frozen=True, eq=False)
class PruneResult:
    settings: PruneSettings
    pool: PoolSearch
    held_out: tuple[Estimate, ...]
    """held_out[n - 1]: the test error of each repeat's best subset of at most n members."""
    methods: dict[str, MethodScore]
    """By the keys of `METHOD_TITLES`."""
    notes: tuple[str, ...]
    seconds: float

    @property
    def verdict(self) -> str:
        pruned, whole = self.methods["mbpep"], self.methods["bagging"].test_error
        error = pruned.test_error
        return (
            f"In testing, MBPEP kept {pruned.size:.0f} of {self.settings.pool_size} trees on "
            f"average and was wrong on {error.mean:.1%} of rows that it had never seen (95% "
            f"interval {error.low:.1%} to {error.high:.1%}). All the trees together were wrong on "
            f"{whole.mean:.1%}."
        )
