"""The tables and figures of a pruning run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted
from workbench.engine.evaluation.result import UNSCORED
from workbench.engine.evaluation.uncertainty import SIGNIFICANT
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.result import PruneResult
from workbench.report.document import (
    FIGURE_WIDTH,
    Figure,
    Name,
    Number,
    Paragraph,
    Row,
    Table,
    number,
    plot_of,
)
from workbench.report.views.registry import PRUNE, report_only, view
from workbench.report.views.scores import INTERVAL, estimated, score, scores_table, smallest

_F1 = "F1 is 1 if all of a class's rows are found, and no others."


def method_name(key: str) -> Name:
    return Name(METHODS[key].title, key, METHODS[key].meaning)


def _as_run(result: PruneResult, key: str) -> Name:
    return Name(result.title_of(key), ("method", key), METHODS[key].meaning)


def _test_error(result: PruneResult) -> str:
    metric = result.settings.plain_metric
    return f"Test {metric.noun}" if metric.in_units else "Test error"


def _like(result: PruneResult) -> float:
    """The error whose format suits all of the run's."""
    return smallest(method.test_error.mean for method in result.methods.values())


def scope_of_scores(result: PruneResult) -> str:
    """Says what the tests of the method describe, if that is not the selected subset."""
    if not result.picked:
        return ""
    pages = "scores, classes and curves" if result.task is Task.CLASSIFICATION else "test results"
    return (
        f"The {pages} describe the run's own choice of "
        f"{counted(result.pool.choice.size, 'member')}, and not the selected subset of "
        f"{result.selected.size:,}."
    )


@view(PRUNE, listed=False)
def selection(result: PruneResult) -> Iterator[Paragraph]:
    yield Paragraph(f"The model keeps {result.members_text} of the final pool.")
    if scope := scope_of_scores(result):
        yield Paragraph(scope, "warning")


@view(PRUNE)
def scores(result: PruneResult) -> Table:
    names = {("method", key): _as_run(result, key) for key in result.methods}
    names["baseline", "baseline"] = Name(result.baseline.title, tone="muted")
    advice = f"A p below {SIGNIFICANT} is shaded, with no allowance for making many comparisons."
    return scores_table(result, names, advice)


@view(PRUNE)
def errors(result: PruneResult) -> Table:
    rows: list[Row] = [
        (
            _as_run(result, key),
            *estimated(result.settings.plain_metric, method.test_error, _like(result)),
            number(method.size, ".1f"),
            number(method.consulted, ".1f"),
        )
        for key, method in result.methods.items()
    ]
    header = ["Method", _test_error(result), INTERVAL, "Mean size in tests"]
    caption = "Each split prunes a pool of its own."
    if result.pool.final.has_margins:
        header.append("Consulted")
        caption += " 'Consulted' is how many members vote on a row."
    if result.settings.balance:
        caption += " Each class counts equally."
    rows = [row[: len(header)] for row in rows]
    return Table("Errors and sizes", header, rows, caption, strong=0, dots=True)


@report_only(PRUNE)
def meanings(result: PruneResult) -> list[Paragraph]:
    methods = [METHODS[key] for key in result.methods if key != "mbpep"]
    return [Paragraph(f"{method.title}: {method.meaning}", "note") for method in methods]


@report_only(PRUNE)
def front_figure(result: PruneResult) -> Figure:
    from workbench.figures.front import FrontPlot

    caption = (
        "The Pareto front of the final pool, and the error to expect on new rows at each size. The "
        "ring marks the subset that the model keeps."
    )
    return Figure(caption, (plot_of(FrontPlot, FrontPlot.show_front, result.pool, result),), 440)


@view(PRUNE)
def front(result: PruneResult) -> Table:
    kept, settings = result.selected, result.settings
    points = sorted(dict.fromkeys((*result.pool.front, kept)), key=lambda point: point.size)
    chosen = {kept: "yes"}
    if result.picked:
        chosen = {result.pool.choice: "by the run", kept: f"yes ({result.claim.doubts[0]})"}
    rows = [
        (
            number(point.size),
            number(point.error, settings.search_format(points[-1].error)),
            *estimated(
                settings.plain_metric, result.expected_error(point) or UNSCORED, _like(result)
            ),
            chosen.get(point, ""),
        )
        for point in points
    ]
    search = f"{settings.loss_title} in the search (not a test)"
    return Table(
        "The Pareto front",
        ("Members", search, _test_error(result), INTERVAL, "Chosen"),
        rows,
        "The members were picked for doing well in the search, so that figure is no estimate of "
        "the real error. The test error is that of each split's best subset of at most this size. "
        "For the run's own choice, it is that of each split's own choice.",
        strong=points.index(kept),
    )


@report_only(PRUNE)
def pool_figure(result: PruneResult) -> Figure:
    from workbench.figures.pool import PoolMap

    search, kept, size = result.pool, result.selected, result.settings.pool_size
    merges = "predicts their mean"
    if search.final.has_margins:
        merges = f"votes {'with' if search.margin else 'without'} MCP"
    return Figure(
        f"The final pool. The model keeps the {kept.size:,} blue members of {size:,}, and "
        f"{merges}.",
        (plot_of(PoolMap, PoolMap.show_pool, search.final, kept.members),),
        260 if size <= 150 else 560,
        FIGURE_WIDTH if size <= 600 else 600,  # Tiles too narrow for some numbers go without any.
    )


@view(PRUNE, printed=False, task=Task.CLASSIFICATION)
def f1(result: PruneResult) -> Table:
    return _f1_table(result, "F1 by class", ("mbpep", "bagging", "pareto", "pareto+mcp"))


@view(PRUNE, printed=False, task=Task.CLASSIFICATION)
def mcp_effects(result: PruneResult) -> Iterator[Table]:
    """One table for each method that was tested both without MCP and with it."""
    tested = {key: METHODS[key] for key in result.methods}
    by_stages = {(one.subset, one.margin, one.selector): key for key, one in tested.items()}
    for (subset, margin, selector), key in by_stages.items():
        if not margin and (other := by_stages.get((subset, True, selector))):
            table = _f1_table(result, f"What MCP does to F1: {METHODS[key].title}", (key, other))
            rows = [
                (label, before, after, number(after.value - before.value, "+z.3f"))
                for label, before, after in table.rows
                if isinstance(before, Number) and isinstance(after, Number)
            ]
            header = ("Class", "Without MCP", "With MCP", "Change")
            yield replace(table, header=header, rows=rows, most_shown=0, name=f"mcp-after-{key}")


def _f1_table(result: PruneResult, title: str, keys: Sequence[str]) -> Table:
    columns = (result.methods[key].f1 for key in keys)
    rows = [
        (label, *(number(value, ".3f") for value in values))
        for label, *values in zip(result.plan.problem.target.labels, *columns, strict=True)
        if any(value is not None for value in values)
    ]
    header = ("Class", *(result.title_of(key) for key in keys))
    return Table(title, header, rows, f"Over all test rows. {_F1}")


@report_only(PRUNE)
def repeats(result: PruneResult) -> Table:
    by_repeat = zip(*(method.errors for method in result.methods.values()), strict=True)
    metric = result.settings.plain_metric
    return Table(
        f"{_test_error(result)} in each repeat",
        ("Repeat", *(result.title_of(key) for key in result.methods)),
        [
            (number(n), *(score(metric, e, _like(result)) for e in row))
            for n, row in enumerate(by_repeat, 1)
        ],
        most_shown=0,
    )
