"""A subset of a pruning run's final pool, member by member and as a whole."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.evaluation.diversity import ERROR_MEASURES
from workbench.engine.evaluation.metrics import METRICS, USUAL_METRIC
from workbench.engine.pruning.final import Profile
from workbench.engine.pruning.result import PoolSearch
from workbench.report.document import Name, Number, Row, Table, number

_KINDS = {
    Task.CLASSIFICATION: "An oblique tree also splits on projections, which are weighted sums of "
    "columns.",
    Task.REGRESSION: "'Ridge + tree' is a linear formula, and a tree that corrects its errors.",
}
_MARGINS = {
    "Entropy": "Margin entropy is high for a member that is right where the kept members' vote is "
    "close.",
    "With MCP": "The share of rows on which MCP would let it vote.",
}
_DIVERSITY = {
    Task.CLASSIFICATION: (
        "Disagreement",
        "The share of rows on which one of a pair of members is right and the other wrong.",
    ),
    Task.REGRESSION: ("Error correlation", ERROR_MEASURES["error_correlation"].meaning),
}


class Subset(NamedTuple):
    search: PoolSearch
    members: tuple[int, ...]


def members_table(subset: Subset) -> Table:
    """Every member of the pool, the kept ones first."""
    pool, kept = subset.search.final, set(subset.members)
    task, typical = pool.settings.task, float(np.fmin.reduce(pool.scores))
    metric = METRICS[USUAL_METRIC[task]]
    columns = {
        "Member": "Its number on the tile map. Tick it to keep it.",
        "Kind": _KINDS[task],
        metric.title: "On rows that it was not trained on.",
        "Leaves": "How many leaves its tree has.",
        "Size (kB)": "In memory.",
    }
    use = np.full((2, len(pool.leaves)), np.nan)
    if pool.has_margins:
        columns |= _MARGINS
        use[:, subset.members] = pool.margin_use(subset.members)
    rows = [
        (
            Name(str(at + 1), at, tone="" if at in kept else "muted", ticked=at in kept),
            pool.validated.kinds[at],
            number(pool.scores[at], metric.format_of(typical)),
            number(pool.leaves[at]) if pool.leaves[at] else "",
            number(pool.bytes[at] / 1000, ",.1f"),
            Number(float(use[0, at]), ".3f", undefined=""),
            Number(float(use[1, at]), ".0%", undefined=""),
        )[: len(columns)]
        for at in sorted(range(len(pool.leaves)), key=lambda at: at not in kept)
    ]
    return Table("Members", list(columns), rows, meanings=list(columns.values()))


def profile_table(subset: Subset | None, task: Task) -> Table:
    """The whole pool beside the subset. It is blank while there is none."""

    def cells(profile: Profile) -> Row:
        return (
            Number(profile.diversity, "z.3f", undefined="–"),
            number(profile.bytes / 1000, ",.1f" if profile.bytes < 1e7 else ",.0f"),
            number(1e6 * profile.seconds, ",.1f"),
        )

    whole: Row = ("", "", "")
    kept = whole
    if subset:
        pool = subset.search.final
        whole = cells(pool.profile(tuple(range(pool.settings.pool_size)), False))
        kept = cells(pool.profile(subset.members, subset.search.margin))
    with_rows = " With MCP, it includes the rows needed." if task is Task.CLASSIFICATION else ""
    lines = (
        _DIVERSITY[task],
        ("Size in memory (kB)", f"A saved file is smaller.{with_rows}"),
        ("1,000 rows take (ms)", "The time to predict them, on one core of this computer."),
    )
    names = [Name(title, title, meaning) for title, meaning in lines]
    rows = list(zip(names, whole, kept, strict=True))
    return Table("Before and after pruning", ("", "Pool", "Kept"), rows)
