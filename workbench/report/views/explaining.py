"""Which columns matter to a model, once the user has had them measured."""

from collections.abc import Iterator

from workbench.engine.data.clusters import Cluster
from workbench.engine.data.privacy import is_private
from workbench.engine.data.wording import amount_format, counted, listed
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.explaining.columns import Importance
from workbench.engine.explaining.kept import explanations_of
from workbench.engine.explaining.losses import LOSSES
from workbench.report.document import (
    Block,
    Figure,
    Interval,
    Name,
    Paragraph,
    Table,
    number,
    plot_of,
)
from workbench.report.views.registry import STACK, report_only
from workbench.report.views.scores import INTERVAL

RESPONSE = (
    "A curve shows the mean prediction when every row is given each value. The rest of a "
    "cluster moves in step. That does not show a cause."
)
BANDS = "Each bar is a band of neighbouring wavelengths, and each line is its 95% interval."
_RISE = (
    "A test row that is given another row's values is predicted worse: its {} rises. This is "
    "the part of that rise which is due to these columns (their Shapley value)."
)
_STANDS_OUT = "Whether that part is clearly above 0, allowing for the number of columns tested."
_MOST_NAMED = 10


def importance_verdict(result: RunResult, found: Importance) -> str:
    columns, standing = _names(result), found.standing_out
    if not standing:
        if found.whole.low > 0:
            return (
                "No column stands out. The model gains from the columns as a whole, but these test "
                "rows are too few to tell which of them matter."
            )
        return (
            "No column stands out. The model is not clearly worse when it gets another row's "
            "values, so the order of the columns may be chance."
        )
    count, first = found.columns_standing_out, standing[0].cluster
    share = sum(effect.importance.mean for effect in standing) / found.whole.mean
    noun = "band" if all(effect.cluster.band for effect in standing) else "cluster"
    sets = f", in {counted(len(standing), noun)}" if count > len(standing) else ""
    leader = listed([columns[first.columns[0]]])
    if first.band and len(first.columns) > 1:
        leader = f"the band from {leader} to {listed([columns[first.columns[-1]]])}"
    elif len(first.columns) > 1:
        leader = f"the cluster of {leader}"
    part = "all" if share >= 0.995 else f"{share:.0%}"
    if count == 1:
        return (
            f"Only {leader} stands out. It accounts for {part} of what the model gains from its "
            "columns."
        )
    return (
        f"{count:,} of {counted(len(columns), 'column')} stand out{sets}. They account for "
        f"{part} of what the model gains from its columns, led by {leader}."
    )


def importance_table(result: RunResult, entrant: Entrant, found: Importance) -> Table:
    """A row's key is its place in `found.effects`."""
    names, rows, loss = _names(result), [], LOSSES[result.task]
    most, meaning, form = found.effects[0].importance.mean, _RISE.format(loss.noun), "z.3f"
    if loss.in_units:
        form = amount_format(max(abs(effect.importance.mean) for effect in found.effects))
        meaning += " It is in the target's own units."
    for place, effect in enumerate(found.effects):
        cluster, rise = effect.cluster, effect.importance
        name = Name(
            cluster.title(names),
            place,
            "" if cluster.band or len(cluster.columns) < 3 else _members(cluster, names),
            "" if effect.stands_out else "muted",
            max(rise.mean, 0) / most if most > 0 else 0.0,
        )
        mean, low, high = (number(x, form) for x in (rise.mean, rise.low, rise.high))
        rows.append((name, mean, Interval(low, high), "yes" if effect.stands_out else "no"))
    caption = f"{entrant.title}, on {counted(found.rows, 'test row')}. {meaning}"
    if any(len(effect.cluster.columns) > 1 for effect in found.effects):
        caption += " Columns that go together are measured as one cluster."
    if any(one.importance.low > 0 and not one.stands_out for one in found.effects):
        caption += " With many columns tested, an interval above 0 is not enough to stand out."
    header = ("Column", loss.rise, INTERVAL, "Stands out")
    meanings = ("", meaning, "", _STANDS_OUT)
    return Table(
        "Which columns matter",
        header,
        rows,
        caption,
        most_shown=20,
        meanings=meanings,
        name="importance",
    )


def cluster_table(result: RunResult, cluster: Cluster) -> Table:
    names = _names(result)
    header = "In the band" if cluster.band else "In the cluster, the most telling first"
    return Table("Columns of the cluster", (header,), [(names[at],) for at in cluster.columns])


@report_only(STACK)
def importance(result: RunResult) -> Iterator[Block]:
    for identity, found in explanations_of(result).importances:
        entrant = result.entrant(identity)
        yield Paragraph(f"Which columns matter: {entrant.title}", "h2")
        yield Paragraph(importance_verdict(result, found))
        yield importance_table(result, entrant, found)
        yield from _cluster_tables(result, found)
        yield from _figures(result, found)


def _cluster_tables(result: RunResult, found: Importance) -> Iterator[Table]:
    names = _names(result)
    clusters = [effect.cluster for effect in found.standing_out if not effect.cluster.band]
    if any(len(cluster.columns) > 2 for cluster in clusters):
        caption = (
            "Within a cluster, the columns that tell most about the target come first. The "
            "report as XLSX lists every column."
        )
        rows = [(cluster.title(names), _members(cluster, names)) for cluster in clusters]
        header = ("Cluster", "Columns")
        yield Table(
            "The clusters that stand out", header, rows, caption, most_shown=10, name="clusters"
        )
        every = [(names[at], one.title(names)) for one in clusters for at in one.columns]
        yield Table(
            "The columns that stand out",
            ("Column", "Cluster"),
            every,
            most_shown=0,
            name="standing-out",
        )


def _figures(result: RunResult, found: Importance) -> Iterator[Figure]:
    from workbench.figures.band_importance import BandImportance
    from workbench.figures.response import ResponsePlot

    if any(effect.cluster.band for effect in found.effects):
        bands = plot_of(BandImportance, BandImportance.show_bands, found, LOSSES[result.task])
        yield Figure(f"Importance along the spectrum. {BANDS}", (bands,), 300)
    problem = result.plan.problem
    plots = [
        plot_of(ResponsePlot, ResponsePlot.show_effect, effect, problem)
        for effect in found.standing_out
        if len(effect.grid) and not is_private(problem.predictors[effect.cluster.columns[0]])
    ]
    if plots:
        yield Figure(f"The columns that matter most. {RESPONSE}", tuple(plots[:2]), 290)


def _names(result: RunResult) -> list[str]:
    return [column.name for column in result.plan.problem.predictors]


def _members(cluster: Cluster, names: list[str]) -> str:
    return listed([names[at] for at in cluster.columns], _MOST_NAMED)
