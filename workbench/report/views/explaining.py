"""Which columns matter to a stack, once the user has had them measured."""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from workbench.engine.evaluation.result import RunResult
from workbench.engine.explaining.columns import ColumnEffect
from workbench.report.document import Figure, Interval, Name, Table, plot_of
from workbench.report.views.registry import STACK, report_only, view
from workbench.report.views.scores import change

MEASURED: WeakKeyDictionary[RunResult, Sequence[ColumnEffect]] = WeakKeyDictionary()
"""Measuring is slow, so only the window does it, on request. Reports and projects then have it."""
RESPONSE = (
    "A curve shows what the stack predicts when every row is given each value. That does not show "
    "a cause."
)


@view(STACK, listed=False)
def importance(result: RunResult) -> Table | None:
    if not (effects := MEASURED.get(result)):
        return None
    metric, columns, rows = result.metric, result.plan.problem.predictors, []
    most = max(effects[0].importance.mean, 1e-9)
    for place, effect in enumerate(effects):
        loss = effect.importance
        mean, *ends = (change(metric, -metric.sign * x) for x in (loss.mean, loss.low, loss.high))
        name = Name(
            columns[effect.column].name, place, bar=loss.mean / most if loss.mean > 0 else 0
        )
        rows.append((name, mean, Interval(*sorted(ends))))
    caption = (
        f"{metric.title} on test rows, with each column shuffled in turn. Columns that carry the "
        "same information can both look unimportant."
    )
    if len(effects) < len(columns):
        caption += f" Only the {len(effects)} most informative columns in training were measured."
    shuffled = "Change when shuffled (points)" if metric.percent else "Change when shuffled"
    header = ("Column", shuffled, "Over the shuffles")
    return Table("Which columns matter", header, rows, caption, most_shown=20)


@report_only(STACK)
def responses(result: RunResult) -> Iterator[Figure]:
    from workbench.figures.response import ResponsePlot

    if effects := MEASURED.get(result):
        show, problem = ResponsePlot.show_effect, result.plan.problem
        plots = tuple(plot_of(ResponsePlot, show, effect, problem) for effect in effects[:2])
        yield Figure(f"The columns that matter most. {RESPONSE}", plots, 290)
