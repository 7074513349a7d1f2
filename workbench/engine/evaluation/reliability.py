"""Whether one class's probabilities are right on average: calibration, measured on test rows.

The splits are pooled, unlike for AUC. A probability means the same whichever model gave it.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.evaluation.metrics import LEAST_PROBABILITY, Predictions, ratio
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.uncertainty import Estimate, estimate_sums, share_in_cells
from workbench.engine.runtime.arrays import Floats

_CELLS = 2000  # Rows with nearly equal log odds are fitted as one, so that a fit takes no time.
_ROWS_FOR_TEN_BINS = 1000  # Few rows in a bin would only show noise.
_MOST_CLASSES = 20
_TOPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


class CalibrationLine(NamedTuple):
    """Cox's (1958) logistic regression of the class on the log odds of its probability."""

    slope: Estimate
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
    given = given.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    logits = np.log(given / (1 - given))
    places = ((logits - logits.min()) * (_CELLS / (np.ptp(logits) or 1))).astype(np.int64)
    used = np.bincount(places) > 0
    places, weights = (np.cumsum(used) - 1)[places], predictions.weights
    centres = np.bincount(places, weights * logits) / np.bincount(places, weights)
    ones = np.ones((len(centres), 1))
    both = np.column_stack((ones, centres - centres.mean()))
    # Each fit starts where the last ended, which is close: they differ by a block or two.
    free, level = np.zeros(2), np.zeros(1)

    def line(sums: Floats) -> list[float]:
        others, events = sums.reshape(-1, 2).T
        if not (others.any() and events.any()):
            return [math.nan, math.nan]
        level[:] = _logistic(ones, centres, events, others, level)
        with_others, with_events = np.flatnonzero(others), np.flatnonzero(events)
        if with_others[-1] <= with_events[0] or with_events[-1] <= with_others[0]:
            return [math.nan, level[0]]  # The sides do not overlap, so no slope is steep enough.
        free[:] = _logistic(both, 0.0, events, others, free)
        return [free[1], level[0]]

    cells = 2 * places + (predictions.classes == label)
    return CalibrationLine(*estimate_sums(plan, cells, 2 * len(centres), weights, line))


def calibration_bins(plan: Plan, predictions: Predictions, label: int) -> list[Bin]:
    """Return the bins of equal width that have rows. They span only what a rare class needs."""
    given, weights = predictions.probabilities[:, label], predictions.weights
    count = 10 if len(plan.tested_rows) >= _ROWS_FOR_TEN_BINS else 5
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


def shifted_back(result: RunResult, model: Entrant) -> Predictions | None:
    """Return a model's predictions with the effect of balancing undone, or None if it has none.

    A stack and its members undo it themselves. A share of votes does not: it takes the classes to
    be equally common. Bayes' rule puts back their shares of each split's training rows.
    """
    if not result.settings.balance or model.kind not in ("vote", "method"):
        return None
    samples, shares = result.plan.problem.samples, model.predictions.probabilities.copy()
    for split, entries in zip(result.plan.splits, result.plan.entries, strict=True):
        rows = split.training
        shares[entries] *= np.bincount(
            samples.classes[rows], samples.weights[rows], shares.shape[1]
        )
    totals = shares.sum(axis=1, keepdims=True)
    np.divide(shares, totals, out=shares, where=totals > 0)
    return replace(model.predictions, probabilities=shares)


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
