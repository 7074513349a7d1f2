"""Gradient boosting (Friedman 2001) on squared error."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.boosting import BoostedModel, Boosting
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.learners.regression.units import in_standard_units
from workbench.engine.learners.trees.model import Trees
from workbench.engine.runtime.arrays import Floats
from workbench.engine.storage.registry import stored

_STEPS = 2.0**18
"""The target is rounded to so many steps in a standard deviation. That is finer than any tree
needs, yet hides the rounding errors by which its units could sway a split."""


@stored("boosted-sum")
class BoostedSum(BoostedModel):
    """It has one score, which is the prediction, in the target's units."""

    __slots__ = ()

    def outputs(self, values: Floats) -> Floats:
        return self.scores(values)


@dataclass(frozen=True)
class RegressionBoosting(Regressor, Boosting):
    @property
    def tuning(self) -> str:
        return self._tuning(super().tuning, "the squared error")

    def _prepared(self, samples: Samples) -> Samples:
        standard = in_standard_units(samples)[0]
        return replace(standard, targets=np.rint(standard.observed * _STEPS) / _STEPS)

    def _model(self, samples: Samples, missing_values: Floats, trees: Trees) -> BoostedModel:
        mean, spread = in_standard_units(samples)[1]
        trees.shares["share"] *= spread
        return BoostedSum(missing_values, np.array([mean]), trees)
