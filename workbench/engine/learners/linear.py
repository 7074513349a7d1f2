"""The model that the linear learners share."""

from typing import NamedTuple, TypeVar

import numpy as np

from workbench.engine.learners.standard_inputs import StandardInputs
from workbench.engine.runtime.arrays import Floats, Ints, Singles
from workbench.engine.storage.bounds import shaped
from workbench.engine.storage.registry import stored

IMPOSSIBLE = -1e30
"""The score of a class that had no training rows."""


Scores = TypeVar("Scores", Floats, Singles)


def softmax(scores: Scores) -> Scores:
    # numpy is many times slower along short rows than down long columns.
    odds: Scores = np.exp(scores - np.asfortranarray(scores).max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


@stored("linear")
class LinearModel(NamedTuple):
    inputs: StandardInputs
    slopes: Floats
    """(inputs, classes)"""
    offsets: Floats

    def outputs(self, values: Floats) -> Floats:
        return softmax(self.inputs.of(values) @ self.slopes + self.offsets)

    @property
    def columns_used(self) -> Ints:
        return self.inputs.columns_of(np.flatnonzero(self.slopes.any(axis=1)))

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.slopes, "f8", self.inputs.checked_width(labels), classes)
        shaped(self.offsets, "f8", classes)
