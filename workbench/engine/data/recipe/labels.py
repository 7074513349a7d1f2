"""Edits to the labels of nominal columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.recipe.step import Edit, change_columns
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.wording import counted, listed, trimmed
from workbench.engine.runtime.parameters import parameter


@dataclass(frozen=True)
class RenameLabels(Edit):
    """Labels that get the same name merge. One that gets an empty name becomes a missing value."""

    key = "rename-labels"
    title = "Rename or merge labels"
    column: str
    renames: tuple[tuple[str, str], ...]
    """Each as (old, new)."""

    def describe(self) -> str:
        olds = [old for old, _ in self.renames]
        news = {new for _, new in self.renames}
        if len(news) != 1:
            return f"In '{self.column}', rename {counted(len(olds), 'label')}"
        new = news.pop()
        return f"In '{self.column}', turn {listed(olds)} into " + (
            f"'{new}'" if new else "missing values"
        )

    def apply(self, table: Table) -> Table:
        column = labelled(table.column(self.column))
        renames = dict(self.renames)
        renamed = relabel(column, [renames.get(label, label) for label in column.labels])
        table = note_absent_labels(table, column, list(renames))
        return change_columns(table, (self.column,), lambda _: renamed)


@dataclass(frozen=True)
class TrimLabels(Edit):
    key = "trim-labels"
    title = "Trim spaces from labels"
    columns: tuple[str, ...]
    lower_case: bool = parameter(
        False, "Also make lower case", "Then 'Yes', 'YES' and 'yes' become one label."
    )

    def describe(self) -> str:
        verb = "Trim and lower-case" if self.lower_case else "Trim"
        return f"{verb} the labels of {listed(self.columns)}"

    def apply(self, table: Table) -> Table:
        return change_columns(table, self.columns, self._trim)

    def _trim(self, column: Column) -> Column:
        if not column.labels:
            return column
        labels = map(str.lower, column.labels) if self.lower_case else column.labels
        return relabel(column, [trimmed(label) for label in labels])


def labelled(column: Column) -> Column:
    """Return the column as nominal, since codes such as 1 and 2 may have been read as numbers."""
    return column if column.kind is Kind.TEXT else column.as_nominal()


def relabel(column: Column, names: Sequence[str | None]) -> Column:
    """Give each label the name at its position. None, or a newly empty name, means missing."""
    codes: dict[str, int] = {}
    recoded = [
        np.nan if name is None or (old and not name) else codes.setdefault(name, len(codes))
        for old, name in zip(column.labels, names, strict=True)
    ]
    return replace(column, values=column.by_label(recoded), labels=tuple(codes))


def note_absent_labels(table: Table, column: Column, labels: Sequence[str]) -> Table:
    """Note the labels that the column lacks. That is no error: a new file may lack a rare one."""
    sought = set(labels)
    present = {label for label in column.labels if label in sought}
    if absent := [label for label in labels if label not in present]:
        note = f"The recipe names {listed(absent)}, which '{column.name}' does not have."
        return replace(table, notes=(*table.notes, note))
    return table
