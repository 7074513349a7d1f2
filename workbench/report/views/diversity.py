"""How differently a stack's members err: as a whole, and pair by pair."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from workbench.engine.data.table import Column, Kind
from workbench.engine.data.task import Task
from workbench.engine.data.wording import amount_format
from workbench.engine.evaluation.diversity import ERROR_MEASURES, MEASURES, Diversity, Measure
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.residuals import Points, drawn_entries
from workbench.engine.stacking.result import StackResult
from workbench.report.document import Figure, Name, Number, Row, Table, number, plot_of
from workbench.report.views.classes import row_count
from workbench.report.views.registry import STACK, report_only, view
from workbench.report.views.scores import score, smallest

_MOST_POINTS = 2000
SPLIT = (
    "The members' mean squared error, less the ambiguity, is the squared error of their plain "
    "average (Krogh and Vedelsby 1995)."
)


def member_labels(result: StackResult) -> list[str]:
    return [run.learner.label for run in result.runs]


def why_undefined(diversity: Diversity | None) -> str:
    """The reason why some measure has no value, or nothing if all have one."""
    if diversity and any(map(math.isnan, diversity.values.values())):
        return f"Undefined: {diversity.why_undefined()}"
    return ""


def measure_cell(measure: Measure, value: float, like: Diversity) -> Number:
    """Mean squares take the format of the mean member error in `like`, so that they add up."""
    squares = measure.in_squared_units
    return number(value, amount_format(like.values["member_error"], 4) if squares else "z.3f")


def measures_table(task: Task, diversity: Diversity | None) -> Table:
    """Every measure for the whole ensemble. The figures are blank while there is no diversity."""
    return _split_table(diversity) if task is Task.REGRESSION else _votes_table(diversity)


def _split_table(diversity: Diversity | None) -> Table:
    rows: list[Row] = [
        (
            Name(measure.title, key, measure.meaning),
            measure_cell(measure, diversity.values[key], diversity) if diversity else "",
        )
        for key, measure in ERROR_MEASURES.items()
    ]
    caption = f"{SPLIT} {why_undefined(diversity)}".strip()
    return Table("Diversity of the members", ("Diversity of the ensemble", "Value"), rows, caption)


def _votes_table(diversity: Diversity | None) -> Table:
    rows = []
    for key, measure in MEASURES.items():
        figures: Row = ("", "")
        if diversity:
            value = diversity.values[key]
            figures = number(value, "z.3f"), number(measure.standardised(value), "z.3f")
        name = Name(f"{measure.title} ({measure.symbol})", key, measure.meaning)
        rows.append((name, *figures, "higher" if measure.rises_with_diversity else "lower"))
    caption = f"Lanes et al. print 'Both correct' under the name df. {why_undefined(diversity)}"
    header = ("Diversity of the ensemble", "Value", "On 0 to 1", "Diverse if")
    return Table("Diversity of the members", header, rows, caption.strip())


@view(STACK, listed=False)
def measures(result: StackResult) -> Table | None:
    return measures_table(result.task, result.members.diversity) if result.runs[1:] else None


@report_only(STACK)
def pairs(result: StackResult) -> Iterator[Table | Figure]:
    from workbench.figures.heat_map import HeatMap

    names, diversity = member_labels(result), result.members.diversity
    pairwise = [diversity.measures[key] for key in diversity.pairs]
    measure = pairwise[0]
    rows: list[Row] = [
        (names[a], names[b], *(number(values[a, b], "z.3f") for values in diversity.pairs.values()))
        for a, b in combinations(range(len(names)), 2)
    ]
    if rows:
        header = ("Member", "Other member", *(one.title for one in pairwise))
        yield Table("Diversity of each pair", header, rows, most_shown=0)
        caption = f"{measure.title} of each pair. {measure.meaning} Darker is more diverse."
        plot = plot_of(HeatMap, HeatMap.show_pairs, names, diversity, measure)
        yield Figure(caption, (plot,), min(30 * len(names) + 30, 800))


def pair_table(result: StackResult, first: int, second: int) -> Table:
    """The test rows, by which of these two members gets them right."""
    names, sides = member_labels(result), {1: "right", 0: "wrong"}
    assert result.members.diversity.counts is not None
    counts = result.members.diversity.counts[:, :, first, second]
    return Table(
        "Rows that the pair gets right and wrong",
        ("Test rows", *(f"{names[second]} {word}" for word in sides.values())),
        [
            (f"{names[first]} {word}", *(row_count(counts[side, other]) for other in sides))
            for side, word in sides.items()
        ],
    )


def pair_points(result: StackResult, first: int, second: int) -> Points:
    """One member's residuals against another's."""
    plan, names = result.plan, member_labels(result)
    entries = drawn_entries(plan, result.stack, _MOST_POINTS)
    x, y = (
        Column(
            f"Residual of {names[at]}",
            Kind.NUMERIC,
            result.members.scores[at].predictions.take(entries).residuals,
        )
        for at in (first, second)
    )
    return Points(x, y, plan.table_rows[entries])


def pair_sentence(result: StackResult, first: int, second: int) -> str:
    """How alike two members' errors are, and what averaging the two would gain."""
    names, diversity, rmse = member_labels(result), result.members.diversity, METRICS["rmse"]
    if first == second:
        return diversity.why_undefined((first, second))
    a, b = (result.members.scores[at].predictions for at in (first, second))
    mean = replace(a, predicted=(a.predicted + b.predicted) / 2)
    errors = [result.score_of(one, rmse) for one in (a, b, mean)]
    own, other, both = (score(rmse, error, smallest(errors)) for error in errors)
    correlation = number(diversity.pairs["error_correlation"][first, second], "z.2f")
    return (
        f"The correlation of their errors is {correlation}. The RMSE is {own} for {names[first]}, "
        f"{other} for {names[second]}, and {both} for their average."
    )
