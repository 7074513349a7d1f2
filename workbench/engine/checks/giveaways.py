"""Columns that give the class away."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.checks.advice import Advice, names_of
from workbench.engine.data.recipe.columns import RemoveColumns
from workbench.engine.data.table import Column, Table
from workbench.engine.data.wording import listed

_GIVEAWAY_ROWS = 20_000


def giveaways(table: Table, target: Column) -> Iterator[Advice]:
    # Shuffled, so that the order of the file cannot line the classes up among tied values.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~target.is_missing))[:_GIVEAWAY_ROWS]
    classes = target.values[rows]
    sizes = np.unique(classes, return_counts=True)[1]
    by_chance = len(rows) - sizes @ sizes / len(rows)
    if by_chance < 12:
        return

    def gives_away(column: Column) -> bool:
        """In the column's order, the class hardly changes more often than it must."""
        values = column.values[rows]
        changes = np.count_nonzero(np.diff(classes[np.argsort(values, kind="stable")]))
        needed = max(len(sizes), min(len(column.labels), by_chance / 4)) - 1
        if changes > needed + 0.02 * by_chance:
            return False
        if not column.labels:
            return True
        cells = np.unique(np.nan_to_num(values, nan=-1) + 1j * classes, return_counts=True)[1]
        return bool(len(cells) - len(np.unique(values)) <= 0.02 * by_chance)

    if names := names_of([column for column in table.predictors if gives_away(column)]):
        yield Advice(
            "giveaway",
            "A column gives the class away" if len(names) == 1 else "Columns give the class away",
            f"The class can be read almost perfectly from {listed(names)} alone. What was filled "
            "in after the class was known makes every score too good.",
            names,
            fixes={"Remove": RemoveColumns(names)},
            serious=True,
        )
