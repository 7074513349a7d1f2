"""What a pruning run gives, on the way and at the end."""

from dataclasses import dataclass
from typing import NamedTuple

from workbench.engine.evaluation.scores import Estimate
from workbench.engine.pruning.final import FinalPool
from workbench.engine.pruning.front import Front, FrontPoint, best_of_at_most
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class PoolSearch:
    """The final pool and its front so far. A run's partial result."""

    final: FinalPool
    front: Front
    tried: Floats
    """(subsets, 2): the size and search error of a sample of those tried."""
    margin: bool = False
    """Whether its models use MCP. Decided once the search ends."""

    @property
    def choice(self) -> FrontPoint:
        return best_of_at_most(self.front, self.final.settings.most_kept)


@dataclass(frozen=True)
class MethodScore:
    """On the test rows of the repeats. With balanced classes, errors are the balanced ones."""

    test_error: Estimate
    errors: tuple[float, ...]
    """In each repeat."""
    size: float
    """Members stored, as the mean over repeats."""
    consulted: float
    """Members that vote on a row."""
    f1: tuple[float | None, ...]
    """By class. None for one that no test row had or was given."""
    by_size: tuple[float, ...]
    """The mean error with 1, 2, ... members, for the methods that offer every size."""


class TestedRows(NamedTuple):
    """One repeat's test rows."""

    rows: Ints
    """Where they stand in the table, after the recipe's edits."""
    classes: Ints
    predicted: dict[str, Ints]
    """By method."""


@dataclass(frozen=True, eq=False)
class PruneResult:
    settings: PruneSettings
    pool: PoolSearch
    held_out: tuple[Estimate, ...]
    """held_out[n - 1]: the test error of each repeat's best subset of at most n members."""
    methods: dict[str, MethodScore]
    """By the keys of `METHODS`."""
    tested: tuple[TestedRows, ...]
    notes: tuple[str, ...]
    seconds: float

    def model(self, members: tuple[int, ...] = ()) -> PrunedModel:
        """Of these members of the final pool; by default, of the run's own choice."""
        return self.pool.final.model(members or self.pool.choice.members, self.pool.margin)

    @property
    def verdict(self) -> str:
        pruned, bagging = self.methods["mbpep"], self.methods["bagging"].test_error
        error, size = pruned.test_error, self.settings.pool_size
        rows = "new rows, with each class counted equally" if self.settings.balance else "new rows"
        unpruned = ""
        if self.settings.pool != "cart":  # or the whole pool is full bagging
            whole = "unpruned deep forest" if self.pool.final.judged.cascade else "whole pool"
            unpruned = f" The {whole} was wrong on {self.methods['pool'].test_error.mean:.1%}."
        return (
            f"In testing, MBPEP kept about {pruned.size:.0f} of {size:,} members and was wrong on "
            f"{error.mean:.1%} of {rows} "
            f"(95% interval {error.low:.1%} to {error.high:.1%}).{unpruned} Full bagging, with "
            f"{size:,} plain trees, was wrong on {bagging.mean:.1%}."
        )
