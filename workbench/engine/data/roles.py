"""The columns' roles, as the user chooses them or as their names and values suggest."""

from dataclasses import fields, replace

import numpy as np

from workbench.engine.data.identifiers import (
    is_identifier,
    is_repeating_id,
    is_whole,
    names_rows,
)
from workbench.engine.data.problem import MOST_CLASSES, scale_problem
from workbench.engine.data.table import FILE_NAMES, Column, Kind, Role, Table
from workbench.engine.data.task import Scale, Task
from workbench.engine.runtime.errors import UserError
from workbench.engine.storage.registry import stored


@stored("chosen-column")
class ChosenColumn(Column):
    """A column whose role the user chose, so that no guess overrides it."""


def choose_role(table: Table, names: tuple[str, ...], role: Role) -> Table:
    """Give the columns a role. A class or group that this displaces has its role guessed again."""
    chosen = {column.name for column in table_columns(table, names)}
    single = role in (Role.CLASS, Role.GROUP)
    if single and len(chosen) > 1:
        raise UserError(f"Only one column can be the {role_word(role)}. Choose one.")

    def recast(c: Column) -> Column:
        if c.name in chosen:
            return _as(ChosenColumn, c, role)
        if not (single and c.role is role):
            return c
        # A file's name may give any other class away too.
        return _as(Column, c, Role.LEFT_OUT if c.origins == FILE_NAMES else Role.PREDICTOR)

    return replace(table, columns=tuple(map(recast, table.columns)))


def role_word(role: Role, task: Task = Task.REGRESSION) -> str:
    """Return the role as users read it. "Target" is right for either task, and "class" for one."""
    return "target" if role is Role.CLASS and task is Task.REGRESSION else role.value


def _as(kind: type[Column], column: Column, role: Role) -> Column:
    parts = {part.name: getattr(column, part.name) for part in fields(Column)}
    return replace(kind(**parts), role=role, scale=column.scale if role is Role.CLASS else None)


def table_columns(table: Table, names: tuple[str, ...]) -> list[Column]:
    """Look up thousands of columns in one pass."""
    by_name = {column.name: column for column in table.columns}
    return [by_name.get(name) or table.column(name) for name in names]


def with_named_roles(table: Table, target: str | None, group: str | None) -> Table:
    """Return the table with this class column and this group column, where they are named."""
    if target is not None and target == group:
        raise UserError(f"'{target}' cannot be both the target and the group. Choose two columns.")
    for name, role in ((target, Role.CLASS), (group, Role.GROUP)):
        if name is not None:
            table = choose_role(table, (name,), role)
    return table


def class_column(table: Table) -> Column:
    """Return the class column, which is the last one with an open role unless one is chosen."""
    return (table.with_role(Role.CLASS) or guessed(table, Role.PREDICTOR) or table.columns)[-1]


def guess_roles(table: Table) -> Table:
    """Guess the class and the identifiers, where the user left them open. See also `examine`."""
    target = class_column(table)
    open_columns = [column for column in guessed(table, Role.PREDICTOR) if column is not target]
    roles = {} if target.role is Role.CLASS else {target: Role.CLASS}
    for column in open_columns:
        if is_identifier(column) or is_repeating_id(column):
            roles[column] = Role.IDENTIFIER
    if all(column in roles for column in table.with_role(Role.PREDICTOR)):
        # A lone rising number, such as a dose series, must be what the user means to learn from.
        for column in open_columns:
            if column.kind is Kind.NUMERIC and not names_rows(column.name):
                del roles[column]
    columns = tuple(replace(c, role=roles[c]) if c in roles else c for c in table.columns)
    table = replace(table, columns=columns)
    target = table.with_role(Role.CLASS)[0]
    if (scaled := with_task(target)) is target:
        return table
    return replace(table, columns=tuple(scaled if c is target else c for c in columns))


def with_task(target: Column) -> Column:
    """Measurements are predicted as numbers. An edit may have said so of other numbers too."""
    if target.scale or not is_measurement(target):
        return target
    return replace(target, scale=Scale.LINEAR)


def guessed(table: Table, role: Role) -> list[Column]:
    """Return the columns that have this role by a guess, not by the user's choice."""
    return [column for column in table.with_role(role) if not isinstance(column, ChosenColumn)]


def is_continuous(column: Column) -> bool:
    """Whether the values read as measurements, not as codes such as 0/1 or 1/2/3."""
    if column.kind is not Kind.NUMERIC:
        return False
    known = column.values[~column.is_missing]
    distinct = np.unique(known)
    if is_whole(distinct):
        return len(distinct) > min(50, max(10, len(known) / 4))
    return len(distinct) > min(10, max(2, len(known) / 2))


def is_measurement(column: Column) -> bool:
    """Whether it is predicted as a number unless the user says otherwise.

    Prices and counts may all differ, and a table may be sorted by them. So as the target, only a
    name such as 'id' makes an identifier, or a gapless count in a column that nobody chose.
    """
    if not is_continuous(column):
        return False
    if not is_identifier(column):
        return True
    distinct = np.unique(column.values[~column.is_missing])
    counts_rows = np.mean(np.diff(distinct) == 1) >= 0.9 and not isinstance(column, ChosenColumn)
    return not (names_rows(column.name) or counts_rows)


def holds_classes(column: Column) -> bool:
    """Whether it can be the target, and its values are then classes."""
    as_number = column.task is Task.REGRESSION or is_measurement(column)
    return not as_number and not class_problem(column)


def class_problem(column: Column) -> str | None:
    """Return the reason why this column cannot be the target, or None if it can."""
    known = column.values[~column.is_missing]
    distinct = len(np.unique(known))
    start = f"'{column.name}' cannot be the target:"
    if distinct < 2:
        return f"{start} it {'has only one value' if distinct else 'is empty'}."
    if column.task is Task.REGRESSION or is_measurement(column):
        return scale_problem(column)
    if is_identifier(column) and column.kind is not Kind.TEXT:
        return f"{start} it is an identifier, which names rows instead of sorting them into kinds."
    if column.kind is Kind.DATE:
        return f"{start} it holds dates."
    if column.kind is Kind.TEXT and distinct > len(known) / 2:
        return f"{start} it is free text, which differs from row to row."
    if distinct > MOST_CLASSES:
        return f"{start} it has {distinct:,} different values, and the limit is {MOST_CLASSES:,}."
    return None
