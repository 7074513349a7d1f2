"""What the learners of a continuous target share, which is how they take a log scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.task import Task
from workbench.engine.learners.learner import Fitted, Learner, Model, columns_used, holds_rows
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need
from workbench.engine.storage.registry import stored


@stored("log-model")
class LogModel(NamedTuple):
    """A model of the target's logarithm, which predicts in the target's own units."""

    model: Model
    highest: float
    """A bound on the logarithm, since a small error far from the training rows would explode."""

    def outputs(self, values: Floats) -> Floats:
        return np.exp(np.minimum(self.model.outputs(values), self.highest))

    @property
    def holds_rows(self) -> bool:
        return holds_rows(self.model)

    @property
    def columns_used(self) -> Ints | None:
        return columns_used([self.model])

    def check_model(self, labels: Ints, classes: int) -> None:
        need(np.isfinite(self.highest))
        self.model.check_model(labels, classes)


@dataclass(frozen=True)
class Regressor(Learner):
    """`fit` and `tune` learn `samples.observed` as it is. Their models have one output."""

    task = Task.REGRESSION

    def tune(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        """Override this, and not `fit_tuned`, where one computation gives a whole path."""
        return super().fit_tuned(samples, seed, progress)

    def fit_tuned(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        if not samples.log_scale:
            return self.tune(samples, seed, progress)
        logs = np.log(samples.observed)
        chosen, model = self.tune(replace(samples, targets=logs, log_scale=False), seed, progress)
        return Fitted(chosen, LogModel(model, float(logs.max() + np.ptp(logs) / 2)))

    def fit_batch(
        self, tables: Sequence[Samples], seeds: Sequence[int], progress: Progress
    ) -> Sequence[Model]:
        fits = zip(tables, seeds, strict=True)
        return [self.fit_tuned(table, seed, progress).model for table, seed in fits]
