"""The class by which a run is judged when a high accuracy would say little."""

from typing import NamedTuple

import numpy as np

from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.runtime.arrays import Floats, Ints

_UNBALANCED_FROM = 4
_LEAST_ROWS = 5


class Detected(NamedTuple):
    """Rows of the table, and not tests of them. A row that was tested often counts by its mean."""

    label: str
    found: int
    rows: int
    false_alarms: int
    exact: bool
    """Whether each row was tested once."""


def rare_class(plan: Plan, pair: tuple[int, int] | None) -> int | None:
    """Return the positive or the rarest tested class, if the classes are unbalanced."""
    if not plan.problem.target.labels:
        return None
    tested = plan.problem.samples.without_values(plan.tested_rows)
    rarest = rarest_class(tested.classes, tested.weights)
    return pair[0] if pair and rarest is not None else rarest


def rarest_class(classes: Ints, row_weights: Floats) -> int | None:
    """Return the rarest class of these rows, if their classes are unbalanced."""
    rows, weights = np.bincount(classes), np.bincount(classes, row_weights)
    # A stray row or two of some class do not make a table of common classes unbalanced.
    judged = np.flatnonzero(rows >= _LEAST_ROWS)
    judged = judged if len(judged) > 1 else np.flatnonzero(rows)
    rarest = int(judged[weights[judged].argmin()])
    return None if weights.max() < _UNBALANCED_FROM * weights[rarest] else rarest


def detected(plan: Plan, predictions: Predictions, label: int) -> Detected:
    called, own = predictions.predicted == label, predictions.classes == label
    classes = plan.problem.samples.classes
    # Random thirds stand for the whole table, though they may miss a row of it.
    classes = classes if plan.averaged else classes[plan.tested_rows]
    rows = int(np.count_nonzero(classes == label))
    found = round(rows * called[own].mean()) if own.any() else 0
    false_alarms = round((len(classes) - rows) * called[~own].mean()) if not own.all() else 0
    name = plan.problem.target.labels[label]
    return Detected(name, found, rows, false_alarms, len(plan.repeats) == 1)
