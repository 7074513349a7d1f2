"""Edits that drop rows."""

import operator
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.duplicates import duplicate_rows
from workbench.engine.data.recipe.labels import labelled, labels_meant, relabel, shown_labels
from workbench.engine.data.recipe.step import Edit, change_columns
from workbench.engine.data.recipe.typed_values import typed_value
from workbench.engine.data.roles import class_column, table_columns, with_task
from workbench.engine.data.table import DAY, Column, Kind, Table
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter

_COMPARISONS = {
    "<": ("below", operator.lt),
    "<=": ("at most", operator.le),
    "=": ("equal to", operator.eq),
    ">=": ("at least", operator.ge),
    ">": ("above", operator.gt),
}


@dataclass(frozen=True)
class _Filter(Edit):
    drops_rows = True
    column: str
    action: str = parameter(
        "drop",
        "Matching rows are",
        "A missing value matches nothing.",
        choices={"drop": "dropped", "keep": "the only ones kept"},
    )

    def _opening(self) -> str:
        return f"{'Keep only' if self.action == 'keep' else 'Drop'} rows where '{self.column}' is"

    def _filter(self, table: Table, matches: Bools) -> Table:
        return _keep(table, matches if self.action == "keep" else ~matches)


@dataclass(frozen=True)
class FilterByLabel(_Filter):
    key = "filter-by-label"
    title = "Filter rows by label"
    labels: tuple[str, ...] = ()

    def describe(self) -> str:
        among = "one of " if len(self.labels) > 1 else ""
        return f"{self._opening()} {among}{listed(self.labels)}"

    def apply(self, table: Table) -> Table:
        column = labelled(table.column(self.column))
        table, meant = labels_meant(table, column, self.labels)
        matches, keep = [label is not None for label in meant], self.action == "keep"
        table = self._filter(table, column.by_label(matches) == 1)
        left = [
            own if hit == keep else None for own, hit in zip(column.labels, matches, strict=True)
        ]
        return change_columns(table, (self.column,), lambda c: relabel(c, left) if c.labels else c)


@dataclass(frozen=True)
class FilterByValue(_Filter):
    key = "filter-by-value"
    title = "Filter rows by value"
    comparison: str = parameter(
        ">",
        "A row matches if it is",
        "How each row's value is compared with yours.",
        choices={sign: words for sign, (words, _) in _COMPARISONS.items()},
    )
    value: str = parameter("", "Value", "A number such as 2.5, or a date such as 2021-04-30.")

    def describe(self) -> str:
        return f"{self._opening()} {_COMPARISONS[self.comparison][0]} {self.value}"

    def apply(self, table: Table) -> Table:
        values, limit = self.operands(table.column(self.column))
        return self._filter(table, _COMPARISONS[self.comparison][1](values, limit))

    def operands(self, column: Column) -> tuple[Floats, float]:
        """Return the column's values and the user's value, as numbers on one scale."""
        if column.kind not in (Kind.NUMERIC, Kind.DATE):
            raise UserError(f"'{column.name}' is {column.kind}. Filter it by label instead.")
        limit = typed_value(self.value, column)
        # A date with no time stands for its whole day.
        by_day = column.kind is Kind.DATE and ":" not in self.value
        return (column.values // DAY * DAY if by_day else column.values), limit


@dataclass(frozen=True)
class DropMissing(Edit):
    key = "drop-gaps"
    title = "Drop rows with missing values"
    drops_rows = True
    columns: tuple[str, ...]

    def describe(self) -> str:
        return f"Drop rows with a missing value in {listed(self.columns)}"

    def apply(self, table: Table) -> Table:
        complete = np.ones(table.rows, np.bool_)
        for column in table_columns(table, self.columns):
            complete &= ~column.is_missing
            if column.labels:
                complete &= column.by_label([n is None for n in shown_labels(table, column)]) == 0
        return _keep(table, complete)


@dataclass(frozen=True)
class DropDuplicates(Edit):
    key = "drop-duplicates"
    title = "Drop duplicate rows"
    drops_rows = True
    ignoring: tuple[str, ...] = ()
    """Columns, such as row numbers, in which duplicates may differ."""

    def describe(self) -> str:
        return self.title + (f", ignoring {listed(self.ignoring)}" if self.ignoring else "")

    def apply(self, table: Table) -> Table:
        ignored = set(self.ignoring)
        compared = [column for column in table.columns if column.name not in ignored]
        return _keep(table, ~duplicate_rows(compared or table.columns))


def _keep(table: Table, rows: Bools) -> Table:
    if not rows.any():
        raise UserError("That would leave no rows.")
    return table if rows.all() else table.take(np.flatnonzero(rows))


@dataclass(frozen=True)
class GroupRows(Edit):
    """The user's answer to the groups that the checks find. A chosen group column stays.

    Groups show by the target, so it keeps the target that the answer was given for.
    """

    key = "group-rows"
    title = "Keep related rows together"
    together: bool = parameter(
        True,
        "Keep them together",
        "Replicates, copies and the rows of one subject stay on one side of every split. Switch "
        "this off only if every row is an independent case.",
    )

    def describe(self) -> str:
        return "Keep related rows together" if self.together else "Treat the rows as independent"

    def apply(self, table: Table) -> Table:
        target = with_task(class_column(table)) if self.together else None
        return replace(table, independent=not self.together, grouped_for=target)
