"""Seeks related rows by the target, and by its other forms. They stay related if it changes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.checks.group_search import Evidence, GroupSearch
from workbench.engine.data.roles import choose_role, class_problem, is_continuous
from workbench.engine.data.table import Column, Kind, Role, Table, finite_number
from workbench.engine.data.task import Scale, Task
from workbench.engine.runtime.arrays import Ints


class Relatives(NamedTuple):
    groups: Ints
    evidence: list[Evidence]
    naming: list[Column]
    """See `GroupSearch.naming`."""


def find_relatives(table: Table, target: Column, groups: Ints) -> Relatives:
    """Widen these groups by all that the user has confirmed, and all that is found now."""

    def widened(found: Relatives, by: Column) -> Relatives:
        search = GroupSearch(table if by is target else _with_target(table, target, by), by)
        wider, evidence = search.groups(found.groups, by_columns=not table.with_role(Role.GROUP))
        return Relatives(wider, found.evidence + evidence, found.naming + search.naming)

    found = Relatives(groups, [], [])
    former = table.grouped_for
    if former and _form(former) != _form(target) and not class_problem(former):
        found = widened(found, former)
    found = widened(found, target)
    if amounts := _amounts_behind(target):
        # Nearly as many classes as samples hide the samples. But groups must not be the classes.
        finer = widened(found, amounts)
        known = ~target.is_missing
        if len(np.unique(finer.groups[known])) > len(np.unique(target.values[known])):
            return finer
    return found


def _form(target: Column) -> object:
    return target.name, target.task, target.labels


def _with_target(table: Table, target: Column, other: Column) -> Table:
    """The present target becomes a chosen predictor, so that it is never made the group."""
    columns = choose_role(table, (target.name,), Role.PREDICTOR).columns
    kept = (column for column in columns if column.name != other.name)
    return replace(table, columns=(*kept, replace(other, role=Role.CLASS)))


def _amounts_behind(target: Column) -> Column | None:
    """The target as numbers, if its classes are measurements and not codes that count up."""
    if target.task is Task.REGRESSION or not target.labels:
        return None
    numbers = [*map(finite_number, target.labels)]
    if np.isnan(numbers).any() or np.mean(np.diff(np.sort(numbers)) == 1) >= 0.9:
        return None
    amounts = Column(target.name, Kind.NUMERIC, target.by_label(numbers), scale=Scale.LINEAR)
    return amounts if is_continuous(amounts) else None
