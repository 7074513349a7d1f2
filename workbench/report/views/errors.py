"""How a run misses a continuous target. `model` is by default its main entrant."""

from collections.abc import Iterator

from workbench.engine.data.task import Task
from workbench.engine.data.wording import amount_format
from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.residuals import (
    drawn_entries,
    interval_bands,
    largest_errors,
    predicted_points,
    residual_points,
)
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.predicting.amounts import format_showing
from workbench.report.document import Figure, Interval, Name, Row, Table, number, plot_of
from workbench.report.views.registry import PRUNE, STACK, report_only, view
from workbench.report.views.scores import INTERVAL, SHARE, estimated, optimism

COVERAGE = "The share of the observed values that lie within their interval. It should be 90%."
_MOST_POINTS = 2000
"""In a report, where each is a shape of its own."""
_BANDS = {"all": "All", "low": "Low", "middle": "Middle", "high": "High"}
_BY_BAND = {
    "Predictions": "All the test rows, and then thirds of them, by the size of their prediction.",
    "Coverage": COVERAGE,
    INTERVAL: "",
    "Mean width": "From an interval's lower end to its upper one, in the target's units.",
    "RMSE": METRICS["rmse"].meaning,
    "Rows": "Each counts once, however often it was tested.",
    "Predicted values": "",
}


def points_remark(result: RunResult, drawn: int) -> str:
    """Says which rows and tests a plot has, unless it has them all. It starts with a space."""
    remark, rows = "", len(result.plan.tested_rows)
    if drawn < rows:
        remark = f" The points are a sample of the {rows:,} rows, with the largest errors added."
    return remark + _first_test_remark(result)


def _first_test_remark(result: RunResult) -> str:
    repeated = len(result.plan.rows) > len(result.plan.tested_rows)
    return " A row that was tested in several repeats has its first test here." if repeated else ""


@report_only(STACK, PRUNE, task=Task.REGRESSION)
def error_plots(result: RunResult) -> Iterator[Figure]:
    from workbench.figures.residuals import DiagonalPlot, ResidualPlot

    plan, own = result.plan, result.main.predictions
    entries = drawn_entries(plan, own, _MOST_POINTS)
    drawn = plan.problem.target, own.take(entries), plan.table_rows[entries]
    points = predicted_points(*drawn)._replace(bounds=None)
    caption = (
        f"{result.main.title}{optimism(result)}, on the test rows. Left: predicted against observed"
        f"{', on logarithmic axes' if points.log_scale else ''}, with the 1:1 line in dashes. "
        f"Right: the residuals against the prediction.{points_remark(result, len(entries))}"
    )
    left = plot_of(DiagonalPlot, DiagonalPlot.show_points, points)
    right = plot_of(ResidualPlot, ResidualPlot.show_points, residual_points(*drawn))
    yield Figure(caption, (left, right), 360)


@view(STACK, PRUNE, task=Task.REGRESSION)
def coverage(result: RunResult, model: Entrant | None = None) -> Table | None:
    model = model or result.main
    if model.predictions.bounds is None:
        return None
    bands = interval_bands(result.plan, model.predictions)
    form = format_of_values(model.predictions)
    rows: list[Row] = [
        (
            Name(_BANDS[band.name], band.name),
            *estimated(SHARE, band.coverage),
            number(band.width, amount_format(bands[0].width)),
            number(band.rmse, amount_format(bands[0].rmse)),
            number(band.rows),
            Interval(number(band.lowest, form), number(band.highest, form)),
        )
        for band in bands
    ]
    title = f"Coverage of the 90% prediction intervals{optimism(result, model)}"
    caption = f"{model.title}. Each interval was made without its test row."
    return Table(title, list(_BY_BAND), rows, caption, strong=0, meanings=list(_BY_BAND.values()))


def largest_errors_table(result: RunResult, model: Entrant | None = None) -> Table:
    """A row's key is its place in the table of the test rows.

    Only the window has it, since a report is for others to read, and lists no subject's values.
    """
    model, plan = model or result.main, result.plan
    entries, form = largest_errors(plan, model.predictions), format_of_values(model.predictions)
    worst = model.predictions.take(entries)
    columns = plan.table_rows[entries].tolist(), worst.observed, worst.predicted, worst.residuals
    rows: list[Row] = [
        (
            Name(f"{row + 1:,}", row),
            number(seen, form),
            number(guess, form),
            number(miss, f"+{form}"),
        )
        for row, seen, guess, miss in zip(*columns, strict=True)
    ]
    header = ("Row", "Observed", "Predicted", "Residual")
    meanings = ("It counts from 1, after the recipe's edits.", "", "", "Observed less predicted.")
    title, caption = f"Largest errors{optimism(result, model)}", _first_test_remark(result).strip()
    return Table(title, header, rows, caption, meanings=meanings)


def format_of_values(own: Predictions) -> str:
    """As many decimals as the errors have, so that values such as 1013.25 stay apart."""
    return format_showing(own.observed, METRICS["rmse"].of(own) / 10)
