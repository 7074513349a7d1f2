"""Rescales a learner's probabilities to match how often it is right on held-out rows."""

from typing import NamedTuple

import numpy as np

from workbench.engine.learners.linear import softmax
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Outputs, Singles
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.registry import stored

_FLOOR = 1e-6
_MOST_ROWS = 5000
_POWERS = (0.05, 8.0)


@stored("calibration")
class Calibration(NamedTuple):
    """Probabilities are raised to a power and multiplied by a factor for each class."""

    power: float
    log_factors: Floats

    def of(self, probabilities: Outputs) -> Outputs:
        """Return these (rows, classes) probabilities after calibration."""
        if self.power == 1 and not self.log_factors.any():
            return probabilities
        logs: Singles = np.log(probabilities + np.float32(_FLOOR)) * np.float32(self.power)
        logs += self.log_factors.astype(np.float32)
        return softmax(logs)


def unchanged(class_count: int) -> Calibration:
    """Return the calibration that leaves every output as it is."""
    return Calibration(1.0, np.zeros(class_count))


def fit_calibration(
    probabilities: Outputs,
    classes: Ints,
    weights: Floats,
    by_class: bool,
    progress: Progress = UNWATCHED,
) -> Calibration:
    """Fit a calibration by maximum likelihood.

    Unless `by_class` asks for a factor for each class, the most likely class never changes.
    """
    rows = np.arange(len(classes))
    if len(rows) > _MOST_ROWS and not by_class:
        rows = np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False)
    logs = np.log(probabilities[rows] + _FLOOR, dtype=np.float64)
    weights, start = weights[rows] / weights.mean(), np.zeros(logs.shape[1])
    return calibrate_logs(logs, classes[rows], weights, start, by_class, progress)


def calibrate_logs(
    logs: Floats,
    classes: Ints,
    weights: Floats,
    log_factors: Floats,
    by_class: bool,
    progress: Progress,
) -> Calibration:
    """As `fit_calibration`, for the logarithms of probabilities, and weights whose mean is 1.

    The factors start as given, and stay so unless `by_class`.
    """
    factors = log_factors.copy()
    power = _fit(logs, classes, weights, by_class, factors, progress.stop_flag)
    progress.check()
    return Calibration(power, factors)


@kernel
def _fit(
    logs: Floats, classes: Ints, weights: Floats, by_class: bool, factors: Floats, stop: Bools
) -> float:
    power, shares = 1.0, np.empty(len(factors))
    wanted, expected = np.empty(len(factors)), np.empty(len(factors))
    for _ in range(100):
        # A little pull towards no change keeps a perfect learner's power finite.
        slope, curvature = power - 1, 1.0
        wanted[:] = expected[:] = 0.5
        for row in range(len(logs)):
            mean, variance = _moments(logs[row], power, factors, shares)
            slope += weights[row] * (mean - logs[row, classes[row]])
            curvature += weights[row] * variance
            wanted[classes[row]] += weights[row]
            for label in range(len(factors)):
                expected[label] += weights[row] * shares[label]
        # Newton's step, held short so that it cannot overshoot far.
        moved = min(
            max(power - slope / curvature, 0.6 * power, _POWERS[0]), 1.5 * power, _POWERS[1]
        )
        change, power = abs(moved / power - 1), moved
        for label in range(len(factors) if by_class else 0):
            step = np.log(wanted[label] / expected[label])
            change, factors[label] = max(change, abs(step)), factors[label] + 0.7 * step
        if change < 0.005 or is_set(stop):
            break
    return power


@inner
def _moments(logs: Floats, power: float, factors: Floats, shares: Floats) -> tuple[float, float]:
    """Fill in the calibrated shares; return the mean and variance of the logs under them."""
    total = mean = square = 0.0
    for label in range(len(logs)):
        shares[label] = np.exp(power * logs[label] + factors[label])
        total += shares[label]
    for label in range(len(logs)):
        shares[label] /= total
        mean += shares[label] * logs[label]
        square += shares[label] * logs[label] ** 2
    return mean, square - mean * mean
