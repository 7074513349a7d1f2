"""How alike the rows of a would-be group are in their other columns."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.checks.likeness import less_means, ranks, spread_out
from workbench.engine.checks.truths import Truths
from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Floats, Ints

_MOST_ROWS = 20_000
_MOST_OF_A_GROUP = 200


def resemblance(
    groups: Floats | Ints, truths: Truths, columns: Sequence[Column], rows: Ints, errors: float = 4
) -> float:
    """The share of the columns' variation, beyond the target's part, that the groups explain.

    It is the intraclass correlation of the ranks, or 0 if it lies within so many standard errors
    of chance. A subject's rows resemble each other beyond their target, and a soil type's do not.
    """
    chosen = _part_of_each_group(groups)
    groups, truths = np.unique(groups[chosen], return_inverse=True)[1], truths.take(chosen)
    if not (columns := spread_out(columns)):
        return 0.0
    ranked = ranks(np.column_stack([c.values[rows[chosen]] for c in columns]))
    total, free = truths.unexplained(ranked)
    total = total[:, (total**2).sum(axis=0) > 1e-9]
    total /= np.sqrt((total**2).sum(axis=0))
    cells = truths.split(groups)
    free_within = len(cells) - cells.max() - 1
    if not total.size or not 0 < free_within < free:
        return 0.0
    within = float((less_means(total, cells) ** 2).sum(axis=0).mean())
    # Columns that go together are worth fewer independent ones.
    independent = total.shape[1] ** 2 / ((total.T @ total) ** 2).sum()
    f_ratio = (1 - within) / (free - free_within) / max(within / free_within, 1e-12)
    error = np.sqrt(2 / independent * (1 / (free - free_within) + 1 / free_within))
    return 1 - within / free_within * free if f_ratio > 1 + errors * error else 0.0


def _part_of_each_group(groups: Floats | Ints) -> Ints:
    """The places of a limited number of rows, taken group by group so that each keeps its mates."""
    known = np.flatnonzero(~np.isnan(groups))
    if len(known) <= _MOST_ROWS:
        return known
    places = np.unique(groups[known], return_inverse=True)[1]
    places = np.random.default_rng(0).permutation(places.max() + 1)[places]
    order = np.argsort(places, kind="stable")
    turns = np.arange(len(order)) - np.searchsorted(places[order], places[order])
    return known[order[turns < _MOST_OF_A_GROUP][:_MOST_ROWS]]
