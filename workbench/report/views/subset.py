"""A subset of a pruning run's final pool, member by member and as a whole."""

from typing import NamedTuple

import numpy as np

from workbench.engine.pruning.final import Profile
from workbench.engine.pruning.result import PoolSearch
from workbench.report.document import Name, Number, Row, Table, number

_COLUMNS = {
    "Member": "Its number on the tile map. Tick it to keep it.",
    "Kind": "An oblique tree also splits on projections, which are weighted sums of columns.",
    "Accuracy": "On rows that it was not trained on.",
    "Leaves": "How many leaves its tree has.",
    "Size (kB)": "In memory.",
    "Entropy": "Margin entropy is high for a member that is right where the kept members' vote is "
    "close.",
    "With MCP": "The share of rows on which MCP would let it vote.",
}
_PROFILE = {
    "Disagreement": "The share of rows on which one of a pair of members is right and the other "
    "wrong.",
    "Size in memory (kB)": "A saved file is smaller. With MCP, it includes the rows needed.",
    "1,000 rows take (ms)": "The time to predict them, on one core of this computer.",
}


class Subset(NamedTuple):
    search: PoolSearch
    members: tuple[int, ...]


def members_table(subset: Subset) -> Table:
    """Every member of the pool, the kept ones first."""
    pool, kept = subset.search.final, set(subset.members)
    use = np.full((2, len(pool.leaves)), np.nan)
    use[:, subset.members] = pool.margin_use(subset.members)
    rows = [
        (
            Name(str(at + 1), at, tone="" if at in kept else "muted", ticked=at in kept),
            pool.validated.kinds[at],
            number(pool.accuracies[at], ".1%"),
            number(pool.leaves[at]) if pool.leaves[at] else "",
            number(pool.bytes[at] / 1000, ",.1f"),
            Number(float(use[0, at]), ".3f", undefined=""),
            Number(float(use[1, at]), ".0%", undefined=""),
        )
        for at in sorted(range(len(pool.leaves)), key=lambda at: at not in kept)
    ]
    return Table("Members", list(_COLUMNS), rows, meanings=list(_COLUMNS.values()))


def profile_table(subset: Subset | None) -> Table:
    """The whole pool beside the subset. It is blank while there is none."""

    def cells(profile: Profile) -> Row:
        return (
            Number(profile.disagreement, ".3f", undefined="–"),
            number(profile.bytes / 1000, ",.1f" if profile.bytes < 1e7 else ",.0f"),
            number(1e6 * profile.seconds, ",.1f"),
        )

    whole: Row = ("", "", "")
    kept = whole
    if subset:
        pool = subset.search.final
        whole = cells(pool.profile(tuple(range(pool.settings.pool_size)), False))
        kept = cells(pool.profile(subset.members, subset.search.margin))
    names = [Name(title, title, meaning) for title, meaning in _PROFILE.items()]
    rows = list(zip(names, whole, kept, strict=True))
    return Table("Before and after pruning", ("", "Pool", "Kept"), rows)
