"""A pool for a continuous target. A subset predicts its members' mean, with an interval."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.evaluation.conformal import IntervalRule
from workbench.engine.evaluation.metrics import Predictions, of_numbers
from workbench.engine.learners.learner import Model
from workbench.engine.native.random import derive_seed
from workbench.engine.pruning.front import Front, FrontPoint
from workbench.engine.pruning.methods import Method
from workbench.engine.pruning.model import PrunedModel, mean_with_bounds
from workbench.engine.pruning.pareto import draw_search, search_mean_front
from workbench.engine.pruning.pool import values_of
from workbench.engine.pruning.products import Products, correlations, member_errors
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.pruning.stand_ins import StandIns
from workbench.engine.pruning.validated import Merger, ValidatedPool, Watch
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored


@stored("averaging-pool")
@dataclass(frozen=True, eq=False)
class AveragingPool(ValidatedPool):
    predicted: Floats
    """(members, validation rows). NaN where the member was trained on the row."""
    products: Products
    """What the search minimises."""

    @property
    def record(self) -> Products:
        return self.products

    def member_scores(self) -> Floats:
        return member_errors(self.validation_rows, self.predicted)

    def diversities(self, progress: Progress) -> Floats:
        return correlations(self.validation_rows, self.predicted, progress)

    def search(self, seed: int, progress: Progress, watch: Watch | None = None) -> Front:
        pairs, rmse = self.products.pairs, self.products.rmse
        draws = draw_search(len(pairs), derive_seed(seed, "search"))
        return search_mean_front(
            pairs, rmse, draws.starting_from(self.products.best), progress, watch
        )

    def point(self, members: tuple[int, ...]) -> FrontPoint:
        error = self.products.errors_nearby(np.array(members))[0]
        return FrontPoint(members, float(self.products.rmse(np.array(error))))

    def model(self, members: tuple[int, ...], margin: bool, settings: PruneSettings) -> PrunedModel:
        kept = tuple(self.members[member] for member in members)
        return PrunedModel(self.preprocessing, 1, kept, None, self.intervals(np.array(members)))

    def intervals(self, members: Ints) -> IntervalRule:
        """Fit the rule for the prediction intervals of any subset."""
        return self.stand_ins.rule_for(members)

    def merger(self, test: Samples, settings: PruneSettings, progress: Progress) -> "Mean":
        return Mean(self, test, settings, progress)

    def regions(self, settings: PruneSettings, progress: Progress) -> Ints:
        return np.empty((len(self.rows), 0), np.int64)

    @cached_property
    def stand_ins(self) -> StandIns:
        return StandIns(self.validation_rows, self.predicted, self.kinds)

    def check(self) -> None:
        size = len(self.members)
        need([self.validation_rows.targets is not None, len(self.kinds) == size, not self.cascade])
        shaped(self.predicted, "f8", size, len(self.validation_rows.classes))
        shaped(self.products.pairs, "i8", size, size)


class Mean(Merger):
    def __init__(
        self, pool: AveragingPool, test: Samples, settings: PruneSettings, progress: Progress
    ) -> None:
        super().__init__(pool, test, settings, progress)
        self._pool, self._values = pool, values_of(pool.members, test.values, progress)

    def predicted(self, members: Ints, method: Method) -> Floats:
        self._progress.check()
        return self._pool.stand_ins.possible(self._values[members].mean(axis=0))

    def predictions(self, members: Ints, method: Method) -> tuple[Predictions, float]:
        outputs = mean_with_bounds(self._values[members], self._pool.intervals(members))
        test = self._test
        return of_numbers(test.observed, test.weights, outputs[:, 0], outputs[:, 1:]), len(members)

    def along(self, order: Ints) -> list[Floats]:
        means = self._values[order].cumsum(axis=0) / np.arange(1, len(order) + 1)[:, None]
        return list(self._pool.stand_ins.possible(means))

    def of_others(self, models: Iterable[Model], values: Floats) -> Predictions:
        each = np.vstack([values_of([model], values, self._progress) for model in models])
        return of_numbers(self._test.observed, self._test.weights, each.mean(axis=0))
