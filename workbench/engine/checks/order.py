"""Dates and run numbers that sort the classes. A model would learn when a row was measured."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.checks.advice import Advice, giving_role, open_predictors
from workbench.engine.checks.clocks import in_order_of, tells_time
from workbench.engine.checks.group_search import GroupSearch, given_groups
from workbench.engine.checks.likeness import chance_of_differing, class_stretches
from workbench.engine.data.identifiers import is_whole, names_measurement
from workbench.engine.data.problem import as_partition
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.runtime.arrays import Floats, Ints

_MOST_ROWS = 50_000


def sorting_columns(table: Table, target: Column) -> Iterator[Advice]:
    rows = np.flatnonzero(~target.is_missing)
    classes = as_partition(target.values[rows])
    for column in open_predictors(table):
        sorts = _may_order(column) and _sorts(column, column.values[rows], classes)
        if sorts and not _only_replicates(table, target, column):
            what = "date" if column.kind is Kind.DATE else "row order"
            yield Advice(
                "order",
                f"A {what} sorts the classes",
                f"In the order of '{column.name}', the classes come in blocks. That shows when a "
                "row was measured and not what it is, so the column is left out.",
                (column.name,),
                serious=True,
                fixes={"Use it as a predictor": SetRole((column.name,), "predictor")},
                mend=giving_role([column.name], Role.LEFT_OUT),
            )


def _only_replicates(table: Table, target: Column, column: Column) -> bool:
    """Whether the blocks are just related rows with one date, which a run keeps together anyway."""
    if table.independent or len(np.unique(column.values)) > 0.75 * table.rows:
        return False
    search, by_columns = GroupSearch(table, target), not table.with_role(Role.GROUP)
    groups = search.groups(given_groups(table), by_columns=by_columns, by_time=False)[0]
    rows, classes = search.first_rows(groups)
    changes = np.diff(classes[in_order_of(column.values[rows])]) != 0
    return len(rows) < table.rows * 0.75 and changes.mean() > 0.6 * chance_of_differing(classes)


def _may_order(column: Column) -> bool:
    if column.labels:
        return False
    steps = np.diff(column.values[:: len(column.values) // 30 + 1])
    one_way = not ((steps > 0).any() and (steps < 0).any())
    return tells_time(column) or (one_way and not names_measurement(column.name))


def _sorts(column: Column, values: Floats, classes: Ints) -> bool:
    part = slice(None, None, len(values) // _MOST_ROWS + 1)
    order = in_order_of(values[part])
    ordered, stretches = values[part][order], class_stretches(classes[part][order])
    if stretches is None or len(np.unique(ordered)) < 2 * len(np.unique(classes)):
        return False
    if tells_time(column):
        return True
    # The table may be sorted by a measurement. A counter goes up in whole or even steps, and the
    # class then changes at once, with no stretch in which it is mixed.
    steps = np.diff(values[~np.isnan(values)])
    counts = is_whole(ordered) or np.allclose(steps, steps[0], rtol=0.05)
    one_way = (steps >= 0).all() or (steps <= 0).all()
    mostly_distinct = np.count_nonzero(steps) > len(steps) / 2  # Or it may number the subjects.
    return bool(counts and one_way and mostly_distinct and np.bincount(stretches).min() >= 3)
