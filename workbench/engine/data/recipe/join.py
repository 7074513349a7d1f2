"""Adds the columns of a second table to the rows that have the same key."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Self

import numpy as np

from workbench.engine.data.identifiers import could_name, names_units
from workbench.engine.data.matching import count_known, look_for_columns, matched_values
from workbench.engine.data.recipe.keys import with_keys
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.step import Edit, Reshape
from workbench.engine.data.roles import holds_classes
from workbench.engine.data.table import Column, Kind, Table, TypedColumn, finite_number
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import UNWATCHED, Progress

_MOST_CANDIDATES = 12
_COMPARED_LABELS = 2000
_MOST_EXAMPLES = 5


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

    @property
    def advice(self) -> str:
        """For a new file that lacks columns."""
        return (
            f"In training, some columns came from '{self.other.title}'. A new workbook can have "
            f"them on a second sheet, with the key '{self.other_column}'."
        )

    def holding_tables(self, table: Table, around: Sequence[Edit], progress: Progress) -> Self:
        return replace(self, other=self.other.held(table, None, progress))

    def apply(self, table: Table) -> Table:
        return self.apply_after(table, ())

    def apply_after(self, table: Table, around: Sequence[Edit]) -> Table:
        other, key = self.other.contents(table), with_keys(table, around).column(self.column)
        their_key = other.column(self.other_column)
        if len(other.columns) == 1:
            raise UserError(f"'{self.other.title}' has no column but the key.")
        rows, unused = self._rows(key, their_key, other)
        if (rows < 0).all():
            raise UserError(
                f"No value of '{key.name}' is in '{their_key.name}' of '{self.other.title}'. "
                "Choose two columns that name the same things. If only a part of a name does, "
                "use Edit columns > Take part of a name first."
            )
        theirs = [column for column in other.columns if column is not their_key]
        names = self._free_names([column.name for column in theirs], table)
        added = [_spread(column, rows, name) for column, name in zip(theirs, names, strict=True)]
        # The last column is the class by default, so it stays last if it is likely to be one.
        last = table.columns[-1]
        is_class = holds_classes(last) and 2 * len(last.labels) <= table.rows
        place = len(table.columns) - (last.name != key.name and is_class)
        notes = (
            *(f"In '{self.other.title}': {note}" for note in other.notes),
            self._summary(key, rows, unused, other.rows),
        )
        return replace(
            table,
            columns=(*table.columns[:place], *added, *table.columns[place:]),
            notes=(*table.notes, *notes),
            substitutions=tuple(dict.fromkeys((*table.substitutions, *other.substitutions))),
        )

    def _free_names(self, names: list[str], table: Table) -> list[str]:
        """The names, with the other table's title added to any that this table has too."""
        own = [column.name for column in table.columns]
        if set(names).isdisjoint(own):
            return names
        taken, free = set(own), []
        for name in names:
            while name in taken:
                name = self._marked(name)
            taken.add(name)
            free.append(name)
        return free

    def _summary(self, key: Column, rows: Ints, unused: int, others: int) -> str:
        """It gives the numbers of rows and not their keys, which may name subjects."""
        lacking, matched = np.flatnonzero(rows < 0) + 1, rows[rows >= 0]
        examples = [f"row {row:,}" for row in lacking[:_MOST_EXAMPLES]]
        if len(lacking) > _MOST_EXAMPLES:
            examples.append("…")
        where = f" ({', '.join(examples)})" if examples else ""
        summary = (
            f"'{self.other.title}' was joined. Rows with a match: {len(matched):,} of "
            f"{len(rows):,}. Rows with none, whose new cells are missing: {len(lacking):,}{where}. "
            f"Rows of '{self.other.title}' that matched nothing: {unused:,} of {others:,}."
        )
        if len(np.unique(matched)) < len(matched):
            summary += f" Rows that have the same '{key.name}' got the same cells."
        return summary

    def apply_to_new(self, table: Table, wanted: Sequence[Column], around: Sequence[Edit]) -> Table:
        """Add the wanted columns that it lacks, from the first other table that has any."""
        names = [column.name for column in wanted]
        found = look_for_columns(table, names)
        lacking = sorted(name for name, column in zip(names, found, strict=True) if column is None)
        if not lacking or not (key := look_for_columns(with_keys(table, around), [self.column])[0]):
            return table
        plain = {name.removesuffix(self._marked("")): name for name in lacking}
        for where, other in self._for_new_rows(table, wanted):
            their_key, *offered = look_for_columns(other, [self.other_column, *plain])
            pairs = zip(plain.values(), offered, strict=True)
            supplied = {name: column for name, column in pairs if column not in (None, their_key)}
            if their_key and supplied and (rows := self._rows(key, their_key, other)[0]).max() >= 0:
                note = f"{listed(list(supplied))} came from {where}, by '{key.name}'."
                if without := int(np.sum((rows < 0) & (table.row_weights > 0))):
                    note += f" {counted(without, 'row')} found no match, so values are missing."
                added = (_spread(column, rows, name) for name, column in supplied.items() if column)
                columns, notes = (*table.columns, *added), (*table.conversions, note)
                return replace(table, columns=columns, conversions=notes)
        return table

    def _for_new_rows(self, table: Table, wanted: Sequence[Column]) -> Iterator[tuple[str, Table]]:
        """Its own sheets, and then a joined file. A joined sheet belongs to its own workbook,
        since the next batch may well number its samples from 1 again."""
        sheets = table.origin.other_sheets if table.origin else ()
        for sheet in sorted(sheets, key=lambda name: name != self.other.sheet)[:_MOST_CANDIDATES]:
            options = (self.other.options if sheet == self.other.sheet else {}) | {"sheet": sheet}
            with suppress(UserError):
                yield f"its sheet '{sheet}'", OtherTable("", options).read(table, wanted, UNWATCHED)
        if self.other.file and self.other.table:
            yield f"'{self.other.title}', as it was in training", self.other.table

    def for_model(self, needed: set[str]) -> tuple[Self, set[str]]:
        table = self.other.table if self.other.file else None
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
        own = np.nan_to_num(_matched_keys(key.as_nominal(), their_key), nan=-1).astype(np.int64)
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


def _matched_keys(key: Column, their_key: Column) -> Floats:
    """Plot 1.10 is not plot 1.1, if this table has both."""
    exact = set(key.labels) & set(their_key.labels)
    taken = {number for number in map(finite_number, exact) if not math.isnan(number)}
    is_other = [label not in exact and finite_number(label) in taken for label in key.labels]
    return np.where(key.by_label(is_other) == 1, np.nan, matched_values(key, their_key)[0])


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
    columns = [
        c for c in table.columns if c.kind is Kind.DATE or could_name(c) or names_units(c.name)
    ]
    columns.sort(key=lambda column: not (column.labels or names_units(column.name)))
    return [column.as_nominal() for column in columns[:_MOST_CANDIDATES] or table.columns[:1]]
