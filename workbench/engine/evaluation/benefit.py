"""Decision curves (Vickers and Elkin 2006): what acting on one class's probability would gain."""

from typing import NamedTuple

import numpy as np

from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.reliability import round_top
from workbench.engine.evaluation.uncertainty import Estimate, estimate_sums
from workbench.engine.runtime.arrays import Floats

_ROUND = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, *(np.arange(1, 10) / 10)])


class Benefit(NamedTuple):
    """Net benefit: true positives per row, less false positives times the threshold's odds."""

    threshold: float
    model: Estimate
    treat_all: float
    """Treating none always has 0."""
    over_all: Estimate
    """The model's lead over treating all, on the same rows."""


def net_benefit(
    plan: Plan, predictions: Predictions, label: int, thresholds: Floats
) -> list[Benefit]:
    """A row is treated if its probability reaches the threshold. The thresholds must rise."""
    given, odds = predictions.probabilities[:, label], thresholds / (1 - thresholds)
    reached = np.searchsorted(thresholds.astype(np.float32), given, "right")

    def benefits(sums: Floats) -> Floats:
        false, true = np.cumsum(sums.reshape(-1, 2)[::-1], axis=0)[::-1].T / sums.sum()
        own = true[1:] - false[1:] * odds
        return np.concatenate((own, own - (true[0] - false[0] * odds), true[:1]))

    count, cells = len(thresholds), 2 * reached + (predictions.classes == label)
    *found, events = estimate_sums(plan, cells, 2 * (count + 1), predictions.weights, benefits)
    # A model can gain no more than all the events.
    most = float(np.fmin(events.high, 1))
    found[:count] = (Estimate(one.mean, one.low, min(one.high, most)) for one in found[:count])
    return [
        Benefit(threshold, own, own.mean - lead.mean, lead)
        for threshold, own, lead in zip(
            thresholds.tolist(), found[:count], found[count:], strict=True
        )
    ]


def prevalence(predictions: Predictions, label: int) -> float:
    return float(np.average(predictions.classes == label, weights=predictions.weights))


def highest_threshold(predictions: Predictions, label: int) -> float:
    """Nobody asks for a high risk before acting on an outcome that is very rare."""
    return round_top(5 * prevalence(predictions, label))


def round_thresholds(predictions: Predictions, label: int) -> Floats:
    """Return a few thresholds for a table."""
    top = highest_threshold(predictions, label)
    return np.asarray(_ROUND[(top / 25 <= _ROUND) & (top >= _ROUND)])
