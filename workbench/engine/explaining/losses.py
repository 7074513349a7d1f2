"""The loss of one row, whose rise says how much a model needs a column."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.runtime.arrays import Floats, Records

_SMOOTHING = 0.01
"""The part of each probability that is spread over all classes, so that 0 has a finite loss."""


class Loss(NamedTuple):
    noun: str
    of: Callable[[Floats, Records], Floats]
    """From (rows, steps, outputs) and each row's class or value, to (rows, steps, 1)."""
    in_units: bool = False

    @property
    def rise(self) -> str:
        return f"Rise in {self.noun}"


def _log_loss(shares: Floats, classes: Records) -> Floats:
    true = np.take_along_axis(shares, classes[:, None, None], axis=2)
    return np.asarray(-np.log((1 - _SMOOTHING) * true + _SMOOTHING / shares.shape[2]))


def _absolute_error(predicted: Floats, observed: Records) -> Floats:
    """Unlike the squared error, it is in the target's units, and a few rows cannot rule it."""
    return np.asarray(np.abs(predicted - observed[:, None, None]))


LOSSES = {
    Task.CLASSIFICATION: Loss("log loss", _log_loss),
    Task.REGRESSION: Loss("absolute error", _absolute_error, in_units=True),
}
