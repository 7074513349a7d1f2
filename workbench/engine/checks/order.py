"""Dates and run numbers that sort the target. A model would learn when a row was measured."""

from collections.abc import Iterator

import numpy as np

from workbench.engine.checks.advice import Advice, giving_role, open_predictors
from workbench.engine.checks.clocks import in_order_of, is_clock, tells_time
from workbench.engine.checks.group_search import GroupSearch, given_groups
from workbench.engine.checks.truths import Truths, successive_differences, truths_of
from workbench.engine.data.identifiers import is_whole, names_measurement
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.task import Task
from workbench.engine.runtime.arrays import Floats

_MOST_ROWS = 50_000


def sorting_columns(table: Table, target: Column) -> Iterator[Advice]:
    rows = np.flatnonzero(~target.is_missing)
    truths = truths_of(target, rows)
    sorted_thing, effect = "the classes", "the classes come in blocks"
    if target.task is Task.REGRESSION:
        sorted_thing, effect = "the target", f"neighbouring rows are alike in '{target.name}'"
    for column in open_predictors(table):
        sorts = _may_order(column, target) and _sorts(column, column.values[rows], truths)
        if sorts and not _only_replicates(table, target, column):
            what = "date" if column.kind is Kind.DATE else "row order"
            yield Advice(
                "order",
                f"A {what} sorts {sorted_thing}",
                f"In the order of '{column.name}', {effect}. That shows when a "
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
    rows, truths = search.first_rows(groups)
    changes = successive_differences(truths.take(in_order_of(column.values[rows])))
    return len(rows) < table.rows * 0.75 and changes.mean() > 0.6 * truths.chance


def _may_order(column: Column, target: Column) -> bool:
    if column.labels:
        return False
    if target.task is Task.REGRESSION:
        # An unnamed counter looks just like a good predictor by which the file is sorted. Only an
        # exact match tells them apart, and that is a give-away.
        return is_clock(column, target)
    steps = np.diff(column.values[:: len(column.values) // 30 + 1])
    one_way = not ((steps > 0).any() and (steps < 0).any())
    return tells_time(column) or (one_way and not names_measurement(column.name))


def _sorts(column: Column, values: Floats, truths: Truths) -> bool:
    part = slice(None, None, len(values) // _MOST_ROWS + 1)
    order = in_order_of(values[part])
    ordered, stretches = values[part][order], truths.take(part).take(order).stretches()
    if stretches is None or len(np.unique(ordered)) < 2 * truths.kinds:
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
