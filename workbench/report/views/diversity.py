"""How differently a stack's members err: as a whole, and pair by pair."""

import math
from collections.abc import Iterator
from itertools import combinations

from workbench.engine.evaluation.diversity import MEASURES, Diversity
from workbench.engine.stacking.result import StackResult
from workbench.report.document import Figure, Name, Row, Table, number, plot_of
from workbench.report.views.classes import row_count
from workbench.report.views.registry import STACK, report_only, view


def member_labels(result: StackResult) -> list[str]:
    return [run.learner.label for run in result.runs]


def why_undefined(diversity: Diversity | None) -> str:
    """The reason why some measure has no value, or nothing if all have one."""
    if diversity and any(map(math.isnan, diversity.values.values())):
        return f"Undefined: {diversity.why_undefined()}"
    return ""


def measures_table(diversity: Diversity | None) -> Table:
    """Every measure for the whole ensemble. The figures are blank while there is no diversity."""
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
    return measures_table(result.members.diversity) if result.runs[1:] else None


@report_only(STACK)
def pairs(result: StackResult) -> Iterator[Table | Figure]:
    from workbench.figures.heat_map import HeatMap

    names, diversity, measure = member_labels(result), result.members.diversity, MEASURES["dis"]
    rows: list[Row] = [
        (names[a], names[b], *(number(values[a, b], "z.3f") for values in diversity.pairs.values()))
        for a, b in combinations(range(len(names)), 2)
    ]
    if rows:
        header = ("Member", "Other member", *(MEASURES[key].title for key in diversity.pairs))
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
