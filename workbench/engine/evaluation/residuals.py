"""How predictions of a continuous target miss: row by row, and by the size of the prediction."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.summaries import some_rows
from workbench.engine.data.table import Column, Kind
from workbench.engine.data.task import Scale
from workbench.engine.data.wording import shortened
from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.uncertainty import Estimate, coverage, share_in_cells
from workbench.engine.runtime.arrays import Floats, Ints

MOST_LISTED = 20
"""Of the largest errors. A plot of a sample has them all."""


class Band(NamedTuple):
    """How the prediction intervals do on some of the test rows."""

    name: str
    rows: int
    coverage: Estimate
    width: float
    """The mean distance from an interval's lower end to its upper one."""
    rmse: float
    lowest: float
    highest: float
    """The ends of its predictions."""


class Points(NamedTuple):
    """Test rows, as a plot has them."""

    x: Column
    y: Column
    rows: Ints
    """In the table of the test rows."""
    log_scale: bool = False
    """Whether the target's values, but not its residuals, are drawn on a logarithmic axis."""
    bounds: Floats | None = None
    """(points, 2): the intervals of `y`."""


def interval_bands(plan: Plan, predictions: Predictions) -> list[Band]:
    """Return `all` the rows, and then those with a `low`, a `middle` and a `high` prediction.

    Those are thirds, but equal predictions stay together, and so a band may be missing.
    """
    cells = np.searchsorted(
        np.quantile(predictions.predicted, (1 / 3, 2 / 3)), predictions.predicted
    )
    # A row's repeats can fall in different bands, so it is shared among them.
    rows = np.bincount(cells, 1 / np.bincount(plan.rows)[plan.rows], 3).astype(np.float64)
    shares = share_in_cells(plan, cells, predictions.covered, predictions.weights, rows)
    bands = [_band("all", len(plan.tested_rows), coverage(plan, predictions), predictions)]
    for cell, name in enumerate(("low", "middle", "high")):
        if rows[cell] and cells.any():
            bands.append(
                _band(name, round(rows[cell]), shares[cell], predictions.take(cells == cell))
            )
    return bands


def _band(name: str, rows: int, covered: Estimate, own: Predictions) -> Band:
    assert own.bounds is not None
    width = float(np.average(own.bounds[:, 1] - own.bounds[:, 0], weights=own.weights))
    ends = float(own.predicted.min()), float(own.predicted.max())
    return Band(name, rows, covered, width, METRICS["rmse"].of(own), *ends)


def first_tests(plan: Plan) -> Ints:
    """Return one entry for each tested row. A mean over its repeats would flatter the model."""
    if len(plan.rows) == len(plan.tested_rows):
        return np.arange(len(plan.rows))
    return np.unique(plan.rows, return_index=True)[1]


def largest_errors(plan: Plan, predictions: Predictions) -> Ints:
    """Return the entries of the rows that are missed by most, the worst first."""
    entries = first_tests(plan)
    sizes = -np.abs(predictions.residuals[entries])
    worst = np.sort(np.argpartition(sizes, min(MOST_LISTED, len(sizes) - 1))[:MOST_LISTED])
    return entries[worst[np.argsort(sizes[worst], kind="stable")]]


def drawn_entries(plan: Plan, predictions: Predictions, most: int) -> Ints:
    """Return an entry for each row, or for a random sample of them and the largest errors."""
    entries = first_tests(plan)
    return np.union1d(entries[some_rows(len(entries), most)], largest_errors(plan, predictions))


def predicted_points(target: Column, drawn: Predictions, rows: Ints) -> Points:
    """Predicted against observed. `drawn` has one entry for each of these rows."""
    observed = _amounts("Observed", target, drawn.observed)
    predicted = _amounts("Predicted", target, drawn.predicted)
    positive = bool((drawn.observed > 0).all() and (drawn.predicted > 0).all())
    return Points(observed, predicted, rows, target.scale is Scale.LOG and positive, drawn.bounds)


def residual_points(
    target: Column, drawn: Predictions, rows: Ints, against: Column | None = None
) -> Points:
    """Residuals against the prediction, or against a column of the test rows' table."""
    residuals = Column("Observed − predicted", Kind.NUMERIC, drawn.residuals)
    if against is None:
        own = predicted_points(target, drawn, rows)
        return Points(own.y, residuals, rows, own.log_scale)
    known = np.flatnonzero(~(x := against.take(rows)).is_missing)
    return Points(x.take(known), residuals.take(known), rows[known])


def _amounts(what: str, target: Column, values: Floats) -> Column:
    unit = f" ({target.notation.unit})" if target.notation.unit else ""
    return Column(f"{what} {shortened(target.name, 24)}{unit}", Kind.NUMERIC, values)
