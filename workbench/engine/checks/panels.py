"""A predictor that names units which are measured again and again, such as firms over years.

To keep it is right for later rows of the same units, and wrong for new units. Only the user knows.
"""

from collections.abc import Iterator

import numpy as np

from workbench.engine.checks.advice import Advice
from workbench.engine.checks.clocks import tells_time
from workbench.engine.checks.truths import truths_of
from workbench.engine.data.identifiers import could_name, names_measurement, words_of
from workbench.engine.data.problem import as_partition
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import ChosenColumn
from workbench.engine.data.table import Column, Role, Table
from workbench.engine.runtime.arrays import Floats

_TIME_WORDS = {
    *("year", "yr", "quarter", "month", "week", "day", "days", "hour", "time", "date"),
    *("period", "season", "wave", "visit", "session", "occasion", "round", "timepoint"),
}
_LEAST_UNITS, _LEAST_TIMES = 5, 3
_MOST_TIME_COLUMNS = 5


def repeated_units(table: Table, target: Column) -> Iterator[Advice]:
    if table.with_role(Role.GROUP):
        return
    times = [c for c in table.columns if c is not target and _is_time(c)][:_MOST_TIME_COLUMNS]
    rows = np.flatnonzero(~target.is_missing)
    for column in table.predictors if times else ():
        if _is_time(column) or names_measurement(column.name) or not could_name(column):
            continue
        time = next((one for one in times if _are_crossed(column.values, one.values)), None)
        if time and truths_of(target, rows).likeness(column.values[rows]).differing <= 0.5:
            yield _advice(column, time)
            return


def _is_time(column: Column) -> bool:
    return tells_time(column) or not _TIME_WORDS.isdisjoint(words_of(column.name))


def _are_crossed(units: Floats, times: Floats) -> bool:
    """Whether a unit has one row for each time, and at least half of such pairs occur."""
    known = ~np.isnan(units) & ~np.isnan(times)
    unit_count, time_count = (len(np.unique(cells[known])) for cells in (units, times))
    if unit_count < _LEAST_UNITS or not _LEAST_TIMES <= time_count <= 2 * known.sum() / unit_count:
        return False
    pairs = as_partition(units[known]) * time_count + as_partition(times[known])
    return bool(len(np.unique(pairs)) >= 0.95 * len(pairs))


def _advice(column: Column, time: Column) -> Advice:
    name, chosen = column.name, isinstance(column, ChosenColumn)
    count = len(np.unique(column.values[~column.is_missing]))
    fixes: dict[str, Step] = {"Use as group": SetRole((name,), "group")}
    if not chosen:
        fixes["Keep it as a predictor"] = SetRole((name,), "predictor")
    return Advice(
        "repeated-units",
        "The same units are measured many times",
        f"Each '{name}' has a row for each '{time.name}', and '{name}' explains most of the "
        f"target. It is a predictor, so the scores hold only for these {count:,}. To learn how "
        f"well a new '{name}' is predicted, use that column as the group.",
        (name,),
        serious=not chosen,
        fixes=fixes,
    )
