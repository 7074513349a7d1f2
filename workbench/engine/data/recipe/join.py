"""Adds the columns of a second table to the rows that have the same key."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Self

import numpy as np

from workbench.engine.data.identifiers import could_name, names_rows
from workbench.engine.data.matching import count_known, look_for_columns, matched_values
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.step import Reshape
from workbench.engine.data.roles import class_problem
from workbench.engine.data.table import Column, Kind, Table, TypedColumn
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import UNWATCHED, Progress

_MOST_CANDIDATES = 12
_COMPARED_LABELS = 2000


@dataclass(frozen=True)
class Join(Reshape):
    """Every row stays, once: a key may repeat in the table, but not in the other one."""

    key = "join"
    title = "Join a sheet or file"
    other: OtherTable
    column: str
    other_column: str

    def describe(self) -> str:
        theirs = "" if self.other_column == self.column else f" and its '{self.other_column}'"
        return f"Join '{self.other.title}' by '{self.column}'{theirs}"

    def holding_tables(self, data: Table, progress: Progress) -> Self:
        return replace(self, other=self.other.held(data, None, progress))

    def apply(self, table: Table) -> Table:
        other, key = self.other.contents(table), table.column(self.column)
        their_key = other.column(self.other_column)
        if len(other.columns) == 1:
            raise UserError(f"'{self.other.title}' has no column but the key.")
        rows, unused = self._rows(key, their_key, other)
        if (rows < 0).all():
            raise UserError(
                f"No value of '{key.name}' is in '{their_key.name}' of '{self.other.title}'. "
                "Choose two columns that name the same things."
            )
        taken, added = {column.name for column in table.columns}, []
        for column in (column for column in other.columns if column is not their_key):
            name = column.name
            while name in taken:
                name = self._marked(name)
            taken.add(name)
            added.append(_spread(column, rows, name))
        # The last column is the class by default, so it stays last if it can be one.
        last = table.columns[-1]
        place = len(table.columns) - (last is not key and not class_problem(last))
        notes = (
            *(f"In '{self.other.title}': {note}" for note in other.notes),
            f"'{self.other.title}' was joined. Rows with a match: {np.sum(rows >= 0):,} of "
            f"{table.rows:,}. Rows with none, whose new cells are missing: {np.sum(rows < 0):,}. "
            f"Rows of '{self.other.title}' that matched nothing: {unused:,} of {other.rows:,}.",
        )
        return replace(
            table,
            columns=(*table.columns[:place], *added, *table.columns[place:]),
            notes=(*table.notes, *notes),
            substitutions=tuple(dict.fromkeys((*table.substitutions, *other.substitutions))),
        )

    def apply_to_new(self, table: Table, wanted: Sequence[Column]) -> Table:
        """Add the wanted columns that it lacks, from its own sheet or else from the held table."""
        names = [column.name for column in wanted]
        key, *found = look_for_columns(table, [self.column, *names])
        lacking = {name for name, column in zip(names, found, strict=True) if column is None}
        if not (key and lacking):
            return table
        other = self.other.table
        if self.other.is_sheet_of(table):
            other = self.other.read(table, wanted, UNWATCHED)
        their_key = other and look_for_columns(other, [self.other_column])[0]
        if not (other and their_key):
            return table
        plain = {name.removesuffix(self._marked("")): name for name in sorted(lacking)}
        offered = zip(plain.values(), look_for_columns(other, list(plain)), strict=True)
        supplied = {name: c for name, c in offered if c and c is not their_key}
        if not supplied or ((rows := self._rows(key, their_key, other)[0]) < 0).all():
            return table
        notes = table.conversions
        if without := int(np.sum(rows < 0)):
            notes += (
                f"{counted(without, 'row')} found no match in '{self.other.title}', so values "
                f"are missing in {listed(list(supplied))}.",
            )
        added = (_spread(column, rows, name) for name, column in supplied.items())
        return replace(table, columns=(*table.columns, *added), conversions=notes)

    def for_model(self, needed: set[str]) -> tuple[Self, set[str]]:
        table = self.other.table
        if table and (used := _among(table, needed, self._marked("")) - {self.other_column}):
            kept = tuple(c for c in table.columns if c.name in {*used, self.other_column})
            table, needed = Table(table.name, kept), needed | {self.column}
        else:
            table = None
        other = OtherTable(PurePosixPath(self.other.file).name, self.other.options, table)
        return replace(self, other=other), needed

    @property
    def held_tables(self) -> list[Table]:
        return [self.other.table] if self.other.table else []

    def _marked(self, name: str) -> str:
        return f"{name} ({self.other.title})"

    def _rows(self, key: Column, their_key: Column, other: Table) -> tuple[Ints, int]:
        """Each row's row in `other`, or -1; and the number of rows there that nothing matches."""
        their_key = their_key.as_nominal()
        theirs = np.nan_to_num(their_key.values, nan=-1).astype(np.int64)
        # The last place stands for a missing key, which matches nothing.
        firsts = np.full(len(their_key.labels) + 1, -1)
        codes, places = np.unique(theirs, return_index=True)
        firsts[codes], firsts[-1] = places, -1
        if not their_key.labels:
            return np.full(len(key.values), -1), other.rows
        own = np.nan_to_num(matched_values(key.as_nominal(), their_key)[0], nan=-1).astype(np.int64)
        used = np.isin(theirs, own) & (theirs >= 0)
        repeats = np.flatnonzero(used & (firsts[theirs] != np.arange(other.rows)))
        differ = np.zeros(len(repeats), bool)
        for column in other.columns if len(repeats) else ():
            first, again = column.values[firsts[theirs[repeats]]], column.values[repeats]
            differ |= (first != again) & ~(np.isnan(first) & np.isnan(again))
        if differ.any():
            keys = [their_key.labels[code] for code in np.unique(theirs[repeats[differ]])]
            raise UserError(
                f"In '{self.other.title}', '{their_key.name}' has {listed(keys)} in several rows "
                "that differ, so it is not clear which to take. Choose another key, or open that "
                "table and join this one to it."
            )
        return firsts[own], int(np.sum(~used))


def _among(table: Table, names: Collection[str], mark: str) -> set[str]:
    """The table's columns that have these names once they are joined."""
    pairs = ((column.name, column.name + mark) for column in table.columns)
    return {name for name, marked in pairs if name in names or marked in names}


def _spread(column: Column, rows: Ints, name: str) -> Column:
    taken = column.take(rows)
    taken.values[rows < 0] = np.nan
    if isinstance(taken, TypedColumn):
        taken.typed[rows < 0] = 0
    return replace(taken, name=name)


def suggested_join(table: Table, other: OtherTable) -> Join:
    """Join by the two columns that share most values, of which the other table's do not repeat."""
    contents = other.contents(table)

    def merit(pair: tuple[Column, Column]) -> tuple[float, bool]:
        ours, theirs = pair
        shared = count_known(ours.labels[:_COMPARED_LABELS], theirs.labels)
        distinct = len(theirs.labels) / max(1, contents.rows - theirs.missing)
        alike = ours.name.casefold() == theirs.name.casefold()
        return shared * distinct**4 * (2 if alike else 1), alike

    candidates = _candidates(contents)
    ours, theirs = max(((a, b) for a in _candidates(table) for b in candidates), key=merit)
    return Join(other, ours.name, theirs.name)


def _candidates(table: Table) -> list[Column]:
    columns = [c for c in table.columns if c.kind is Kind.DATE or could_name(c)]
    columns.sort(key=lambda column: not (column.labels or names_rows(column.name)))
    return [column.as_nominal() for column in columns[:_MOST_CANDIDATES] or table.columns[:1]]
