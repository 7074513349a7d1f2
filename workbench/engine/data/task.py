"""The two kinds of target. `guess_roles` chooses once, and the target column then says which.

Learners, metrics, parameters, methods and views each declare the task that they suit.
"""

from enum import StrEnum

import numpy as np

from workbench.engine.storage.registry import stored


@stored("task")
class Task(StrEnum):
    CLASSIFICATION = "classification"
    REGRESSION = "regression"

    @property
    def target_words(self) -> str:
        """What it predicts, to follow "for", as in "This setting is for classes"."""
        return "classes" if self is Task.CLASSIFICATION else "a continuous target"

    @property
    def truth_noun(self) -> str:
        """What a row's target is called, as in "rows with no class"."""
        return "class" if self is Task.CLASSIFICATION else "target value"


def output_type(task: Task) -> type[np.float32 | np.float64]:
    """Single precision is ample for a probability, but not for a target such as 1013.2501."""
    return np.float32 if task is Task.CLASSIFICATION else np.float64


@stored("scale")
class Scale(StrEnum):
    """How a continuous target is modelled. Predictions are in its own units either way."""

    LINEAR = "linear"
    LOG = "log"
