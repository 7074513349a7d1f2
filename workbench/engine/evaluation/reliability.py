"""Whether one class's probabilities are right on average: calibration, measured on test rows.

The splits are pooled, unlike for AUC. A probability means the same whichever model gave it.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.engine.evaluation.metrics import LEAST_PROBABILITY, Predictions, ratio
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.uncertainty import Estimate, estimate_sums, share_in_cells
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Singles

_CELLS = 2000  # Rows with nearly equal log odds are fitted as one, so that a fit takes no time.
_ROWS_FOR_TEN_BINS = 300  # on the rarer side. Few rows in a bin would only show noise.
_MOST_CLASSES = 20
_TOPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


class CalibrationLine(NamedTuple):
    """Cox's (1958) logistic regression of the class on the log odds of its probability."""

    slope: Estimate
    """Of the rows whose probability is not certain."""
    intercept: Estimate
    """Calibration in the large: the intercept with the slope held at 1."""


class Bin(NamedTuple):
    start: float
    end: float
    rows: float
    """As a mean over the repeats, so that all bins together have each tested row once."""
    predicted: float
    observed: Estimate


def calibration_line(plan: Plan, predictions: Predictions, label: int) -> CalibrationLine:
    given = predictions.probabilities[:, label].astype(np.float64)
    certain, given = is_certain(given), given.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    logits = np.log(given / (1 - given))
    places = ((logits - logits.min()) * (_CELLS / (np.ptp(logits) or 1))).astype(np.int64)
    places = 2 * places + certain
    used = np.bincount(places) > 0
    places, weights = (np.cumsum(used) - 1)[places], predictions.weights
    centres = np.bincount(places, weights * logits) / np.bincount(places, weights)
    in_doubt, ones = np.flatnonzero(used) % 2 == 0, np.ones((len(centres), 1))
    both = np.column_stack((ones, centres - centres.mean()))[in_doubt]
    always, never = ~in_doubt & (centres > 0), ~in_doubt & (centres < 0)
    # Each fit starts where the last ended, which is close: they differ by a block or two.
    free, level = np.zeros(2), np.zeros(1)

    def line(sums: Floats) -> list[float]:
        others, events = sums.reshape(-1, 2).T
        # No shift moves a probability of 0 or 1, so those rows alone may exceed a side's total.
        totals, intercept = events + others, math.nan
        if totals[always].sum() < events.sum() and totals[never].sum() < others.sum():
            intercept = level[0] = _logistic(ones, centres, events, others, level)[0]
        events, others = events[in_doubt], others[in_doubt]
        if not _overlap(np.flatnonzero(events), np.flatnonzero(others)):
            return [math.nan, intercept]  # No slope would be steep enough.
        free[:] = _logistic(both, 0.0, events, others, free)
        return [free[1], intercept]

    cells = 2 * places + (predictions.classes == label)
    return CalibrationLine(*estimate_sums(plan, cells, 2 * len(centres), weights, line))


def calibration_bins(plan: Plan, predictions: Predictions, label: int) -> list[Bin]:
    """Return the bins of equal width that have rows. They span only what a rare class needs."""
    given, weights = predictions.probabilities[:, label], predictions.weights
    own = plan.problem.samples.classes[plan.tested_rows] == label
    count = 10 if min(own.sum(), (~own).sum()) >= _ROWS_FOR_TEN_BINS else 5
    edges = np.linspace(0, round_top(float(given.max())), count + 1)
    places = np.searchsorted(edges[1:-1].astype(np.float32), given, "right")
    rows = np.bincount(places, minlength=count) * len(plan.tested_rows) / len(places)
    sizes, said = (np.bincount(places, values, count) for values in (weights, weights * given))
    observed = share_in_cells(plan, places, predictions.classes == label, weights, rows)
    return [
        Bin(edges[at], edges[at + 1], rows[at], ratio(said[at], sizes[at]), observed[at])
        for at in np.flatnonzero(rows).tolist()
    ]


def classes_to_calibrate(result: RunResult) -> list[int]:
    """Return the positive class of two, or else the tested classes, up to the commonest few."""
    if result.two_classes:
        return [result.two_classes[0]]
    sizes = np.bincount(result.main.predictions.classes)
    commonest = np.argsort(-sizes, kind="stable")[:_MOST_CLASSES]
    return sorted(commonest[sizes[commonest] > 0].tolist())


def round_top(probability: float) -> float:
    """Return a round end for an axis of probabilities that must reach this one."""
    return next((top for top in _TOPS if top >= probability), 1.0)


def is_shifted(result: RunResult, model: Entrant) -> bool:
    """Whether balancing has shifted a model's probabilities towards the rare classes.

    A stack and its members undo that themselves, but a share of votes does not. It is measured as
    it is, since predictions give it so, and Bayes' rule would shift it back much too far.
    """
    return result.settings.balance and model.kind in ("vote", "method")


def is_certain(probabilities: Floats | Singles) -> Bools:
    """Which are as good as 0 or 1. Their log odds would be arbitrary, and decide the slope."""
    return np.asarray(np.minimum(probabilities, 1 - probabilities) <= LEAST_PROBABILITY)


def _overlap(first: Ints, second: Ints) -> bool:
    """Whether each of two rising lists starts before the other ends."""
    return bool(len(first) and len(second) and first[0] < second[-1] and second[0] < first[-1])


def _logistic(
    design: Floats, offset: Floats | float, events: Floats, others: Floats, start: Floats
) -> Floats:
    """The likeliest coefficients, by Newton's steps that are halved until they gain."""
    totals = events + others

    def loss_at(coefficients: Floats) -> tuple[float, Floats]:
        logits = design @ coefficients + offset
        logs = np.logaddexp(0, logits)
        return float(totals @ logs - events @ logits), np.exp(logits - logs)

    coefficients, (loss, shares) = start, loss_at(start)
    for _ in range(100):
        curvature = design.T * (totals * shares * (1 - shares) + 1e-12 * totals) @ design
        step = np.linalg.solve(curvature, (events - totals * shares) @ design)
        while (size := np.abs(step).max()) > 1e-4:
            if (tried := loss_at(coefficients + step))[0] <= loss:
                loss, shares = tried
                break
            step /= 2
        coefficients = coefficients + step
        if not size > 1e-4:
            break
    return coefficients
