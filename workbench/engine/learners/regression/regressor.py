"""What the learners of a continuous target share, which is how they take a log scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.task import Task
from workbench.engine.learners.account import BY_SQUARED_ERROR
from workbench.engine.learners.learner import Fitted, Learner, Model, columns_used, holds_rows
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need
from workbench.engine.storage.registry import stored

_LOWEST = -700.0  # so that no prediction rounds to 0


@stored("log-model")
class LogModel(NamedTuple):
    """A model of the target's logarithm, which predicts in the target's own units.

    That is a geometric mean. Duan's smearing would raise it to the arithmetic one, but on skewed
    tables it made the RMSE worse as often as better.
    """

    model: Model
    highest: float
    """The largest logarithm in training. Beyond it predictions rise ever more slowly, or a
    formula's error on one outlying row would explode."""

    def outputs(self, values: Floats) -> Floats:
        logs = np.maximum(self.model.outputs(values), _LOWEST)
        beyond = np.log1p(np.maximum(logs - self.highest, 0))
        return np.asarray(np.exp(np.minimum(logs, self.highest)) * (1 + beyond))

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

    @property
    def tuning(self) -> str:
        return BY_SQUARED_ERROR

    def tune(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        """Override this, and not `fit_tuned`, where one computation gives a whole path."""
        return Learner.fit_tuned(self, samples, seed, progress)

    def fit_several(
        self, tables: Sequence[Samples], seeds: Sequence[int], progress: Progress
    ) -> Sequence[Model]:
        """Override this, and not `fit_batch`, where fits are quicker side by side."""
        fits = zip(tables, seeds, strict=True)
        return [self.tune(table, seed, progress).model for table, seed in fits]

    def fit_tuned(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        chosen, model = self.tune(as_modelled(samples), seed, progress)
        return Fitted(chosen, in_own_units(model, samples))

    def fit_batch(
        self, tables: Sequence[Samples], seeds: Sequence[int], progress: Progress
    ) -> Sequence[Model]:
        models = self.fit_several(list(map(as_modelled, tables)), seeds, progress)
        return list(map(in_own_units, models, tables))


def as_modelled(samples: Samples) -> Samples:
    """Return the rows with the target on the scale that is to be modelled."""
    if not samples.log_scale:
        return samples
    return samples.shared(
        "logarithms", lambda: replace(samples, targets=np.log(samples.observed), log_scale=False)
    )


def in_own_units(model: Model, samples: Samples) -> Model:
    """Return a model of `as_modelled(samples)` as one that predicts the target itself."""
    return LogModel(model, float(np.log(samples.observed.max()))) if samples.log_scale else model
