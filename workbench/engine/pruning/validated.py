"""A pool that has been tried on its validation rows. This is the seam between the two tasks.

What the members say, how a subset merges it and what its error is differ: `voting.py` has those for
classes, and `averaging.py` for a continuous target. The rest of a run knows only these two types.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from workbench.engine.data.samples import Preprocessing, Samples
from workbench.engine.deep_forest.model import Cascade
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.learners.learner import Model
from workbench.engine.pruning.front import Front, FrontPoint
from workbench.engine.pruning.methods import Method
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.pruning.orderings.ordering import Record
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.arrays import Floats, Ints, Records
from workbench.engine.runtime.progress import Progress

Watch = Callable[[Front, Floats], None]
"""Gets the front so far, and the (size, error) of some subsets that were tried."""


class Merger(ABC):
    """What a pool's members say of some test rows, and what any of them predict together."""

    def __init__(
        self, pool: "ValidatedPool", test: Samples, settings: PruneSettings, progress: Progress
    ) -> None:
        self._test, self._progress = test, progress
        self.own_regions = cache(lambda: pool.regions(settings, progress))

    @abstractmethod
    def predicted(self, members: Ints, method: Method) -> Records:
        """Return each row's class or value."""

    @abstractmethod
    def predictions(self, members: Ints, method: Method) -> tuple[Predictions, float]:
        """Return that with its probabilities or intervals, and how many members a row consults."""

    @abstractmethod
    def along(self, order: Ints) -> list[Records]:
        """Return what the first 1, 2, ... members of this order predict."""

    @abstractmethod
    def of_others(self, models: Iterable[Model], values: Floats) -> Predictions:
        """Merge models from outside the pool, which see the test rows as these values."""


@dataclass(frozen=True, eq=False)
class ValidatedPool(ABC):
    members: tuple[Model, ...]
    kinds: tuple[str, ...]
    preprocessing: Preprocessing
    validation_rows: Samples
    """As the members see them."""
    rows: Ints
    """Where they stand among the problem's samples."""
    units: Ints
    """Rows of one group share a number."""
    cascade: Cascade | None
    """If the members are the last layer of a deep forest: what comes after the steps."""

    @property
    @abstractmethod
    def record(self) -> Record:
        """How the members did on the validation rows, for the rivals of the search."""

    @abstractmethod
    def member_scores(self) -> Floats:
        """Return each member's accuracy or RMSE, on the validation rows that it has not seen."""

    @abstractmethod
    def diversities(self, progress: Progress) -> Floats:
        """Return each pair's disagreement or correlation of errors, as (members, members)."""

    @abstractmethod
    def search(self, seed: int, progress: Progress, watch: Watch | None = None) -> Front:
        """Search for the Pareto front."""

    @abstractmethod
    def point(self, members: tuple[int, ...]) -> FrontPoint:
        """Return any subset as a point, with its search error."""

    @abstractmethod
    def model(self, members: tuple[int, ...], margin: bool, settings: PruneSettings) -> PrunedModel:
        """Return these members as a model, which uses MCP if `margin` is true."""

    @abstractmethod
    def merger(self, test: Samples, settings: PruneSettings, progress: Progress) -> Merger:
        """Ask every member about these rows."""

    @abstractmethod
    def regions(self, settings: PruneSettings, progress: Progress) -> Ints:
        """Return the neighbours that MCP takes for each validation row."""

    def uses_margin(
        self, point: FrontPoint, regions: Callable[[], Ints], settings: PruneSettings
    ) -> bool:
        """Whether MCP is to follow this subset, under these settings."""
        return False
