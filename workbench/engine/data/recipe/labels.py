"""Edits to the labels of nominal columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.class_labels import class_names
from workbench.engine.data.recipe.step import Edit, change_columns
from workbench.engine.data.roles import class_column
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
        table, meant = labels_meant(table, column, list(renames))
        names = zip(meant, column.labels, strict=True)
        renamed = relabel(column, [renames[old] if old is not None else own for old, own in names])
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


@dataclass(frozen=True)
class OrderLabels(Edit):
    """Labels that it does not name come last, in the order that they had."""

    key = "order-labels"
    title = "Order the labels"
    column: str
    order: tuple[str, ...]

    def describe(self) -> str:
        return f"Order the labels of '{self.column}' as {listed(self.order, 5)}"

    def apply(self, table: Table) -> Table:
        column = labelled(table.column(self.column))
        table, meant = labels_meant(table, column, self.order)
        ranks = {label: rank for rank, label in enumerate(self.order)}
        keys = [len(self.order) if label is None else ranks[label] for label in meant]
        codes = np.argsort(keys, kind="stable")
        labels = tuple(column.labels[code] for code in codes)
        values = column.by_label(np.argsort(codes))
        ordered = replace(column, values=values, labels=labels, ordered=True)
        return change_columns(table, (self.column,), lambda _: ordered)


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
    # Merging labels that are not neighbours destroys their order.
    ordered = column.has_order and not any(np.diff([c for c in recoded if not np.isnan(c)]) < 0)
    return replace(column, values=column.by_label(recoded), labels=tuple(codes), ordered=ordered)


def shown_labels(table: Table, column: Column) -> Sequence[str | None]:
    """Return each label as the window and runs have it, where a class has only one spelling."""
    return class_names(column) if column.name == class_column(table).name else column.labels


def labels_meant(
    table: Table, column: Column, named: Sequence[str]
) -> tuple[Table, list[str | None]]:
    """Return, for each label of the column, the one that a step names it by, or None.

    The table gets a note of the named labels that it lacks. A new file may well lack a rare one.
    """
    sought = set(named)
    meant = [
        own if own in sought else shown if shown in sought else None
        for own, shown in zip(column.labels, shown_labels(table, column), strict=True)
    ]
    present = set(meant)
    if absent := [label for label in named if label not in present]:
        note = f"The recipe names {listed(absent)}, which '{column.name}' does not have."
        table = replace(table, notes=(*table.notes, note))
    return table, meant
