"""Every score of one model, with its interval. `model` is by default the run's main entrant."""

from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.standings import estimates
from workbench.report.document import Name, Row, Table
from workbench.report.views.classes import rate_rows, rates_caption
from workbench.report.views.probabilities import shift_warning
from workbench.report.views.registry import PRUNE, STACK, view
from workbench.report.views.scores import INTERVAL, averaging_sentence, estimated, optimism


@view(STACK, PRUNE)
def intervals(result: RunResult, model: Entrant | None = None) -> Table:
    model = model or result.main
    rows: list[Row] = [
        (Name(metric.title, key, metric.meaning), *estimated(metric, found))
        for key, found in estimates(result, model.predictions).items()
        for metric in [result.metrics[key]]
    ]
    caption = f"{model.title}, on {len(result.plan.tested_rows):,} test rows."
    if result.plan.problem.groups is not None:
        caption += " The intervals allow for rows that belong together."
    if result.two_classes:
        rows += rate_rows(result, result.two_classes[0], model)
        caption += f" {rates_caption(result, result.two_classes[0], model)}"
    caption += f" {averaging_sentence(result)}"
    caption = f"{caption} {shift_warning(result, model)}".strip()
    title = f"Every score with its interval{optimism(result, model)}"
    return Table(title, ("Score", "Value", INTERVAL), rows, caption)
