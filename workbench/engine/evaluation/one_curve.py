"""Predicts a continuous target from one column, by joining the means of its bins with lines."""

import numpy as np

from workbench.engine.data.problem import as_partition
from workbench.engine.data.samples import Samples
from workbench.engine.evaluation.metrics import Predictions, of_numbers
from workbench.engine.evaluation.plan import Plan
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import column_blocks

_MOST_PICKING_ROWS, _MOST_FITTING_ROWS = 1000, 5000
_FINALISTS, _MOST_LABELLED = 3, 20
_FAR_WORSE = 4
"""From this ratio of squared errors in training, it is not worth trying every split."""


def predict_by_curves(plan: Plan, model: Predictions) -> tuple[Predictions, list[int]] | None:
    """Return the predictions and each split's column, or None if it is plainly far worse."""
    samples, random = plan.problem.samples, np.random.default_rng(0)
    predicted, picks = np.empty(len(plan.rows)), []
    # Beside a very good model, a column can have many times its error and still be nearly as good.
    hopeless = max(_FAR_WORSE * np.mean(model.residuals**2), model.observed.var() / 4)
    for split, entries in zip(plan.splits, plan.entries, strict=True):
        rows = random.permutation(split.training)[:_MOST_FITTING_ROWS]
        targets, weights = samples.observed[rows], samples.weights[rows]
        errors = {}
        for column in _finalists(samples, rows[:_MOST_PICKING_ROWS]).tolist():
            cells, labels = samples.values[rows, column], samples.label_counts[column]
            misses = np.empty(len(rows))
            for own, other in (np.s_[::2], np.s_[1::2]), (np.s_[1::2], np.s_[::2]):
                fitted = _curve(cells[other], targets[other], weights[other], labels, cells[own])
                misses[own] = fitted - targets[own]
            errors[column] = np.mean(misses**2)
        picks.append(column := min(errors, key=errors.__getitem__))
        if errors[column] > hopeless:
            return None
        cells, labels = samples.values[:, column], samples.label_counts[column]
        predicted[entries] = _curve(cells[rows], targets, weights, labels, cells[split.test])
    return of_numbers(model.observed, model.weights, predicted), picks


def _finalists(samples: Samples, rows: Ints) -> Ints:
    """The numbers that follow the target or its ranks most closely, and the first labels."""
    numeric, targets = np.flatnonzero(samples.label_counts == 0), samples.observed[rows]
    ways = _unit_columns(np.column_stack((targets, np.searchsorted(np.sort(targets), targets))))
    merits = np.zeros((len(samples.label_counts), 2))
    for block in column_blocks(numeric, len(rows)):
        merits[block] = np.abs(_unit_columns(samples.values[np.ix_(rows, block)]).T @ ways)
    best = np.argsort(-merits, axis=0, kind="stable")[:_FINALISTS]
    return np.union1d(best, np.flatnonzero(samples.label_counts)[:_MOST_LABELLED])


def _unit_columns(cells: Floats) -> Floats:
    """Centre each column and give it a length of 1. A missing value becomes 0."""
    known = ~np.isnan(cells)
    cells = np.where(known, cells, 0)
    cells = cells / np.abs(cells).max(axis=0).clip(1e-300)  # or the squares could overflow
    cells = np.where(known, cells - cells.sum(axis=0) / known.sum(axis=0).clip(1), 0)
    return np.asarray(cells / np.linalg.norm(cells, axis=0).clip(1e-300))


def _curve(cells: Floats, targets: Floats, weights: Floats, labels: int, new: Floats) -> Floats:
    """Each new cell gets its label's mean, or its place on the curve. Without one, the mean."""
    mean = float(np.average(targets, weights=weights)) if len(targets) else 0.0
    known = ~np.isnan(cells)
    if not known.any():
        return np.full(len(new), mean)
    cells, targets, weights = cells[known], targets[known], weights[known]
    keys = cells
    if not labels:
        count = round(len(cells) ** (1 / 3)) + 1
        keys = np.floor(np.searchsorted(np.sort(cells), cells) * count / len(cells))
    knots, bins = np.unique(keys), as_partition(keys)
    shares = weights / np.bincount(bins, weights)[bins]
    heights = np.bincount(bins, shares * targets)
    if labels:
        return np.where(np.isin(new, knots), np.interp(new, knots, heights), mean)
    knots = np.bincount(bins, shares * cells).astype(np.float64)
    unit = np.abs(cells).max() or 1
    if len(knots) > 1:
        # The outer lines go on to the ends of the training range.
        ends, inner, outer = np.array([cells.min(), cells.max()]), [1, -2], [0, -1]
        reach = (ends / unit - knots[outer] / unit) / (knots[outer] / unit - knots[inner] / unit)
        first, last = heights[outer] + reach * (heights[outer] - heights[inner])
        knots, heights = np.r_[ends[0], knots, ends[1]], np.r_[first, heights, last]
    return np.where(np.isnan(new), mean, np.interp(new, knots, heights))
