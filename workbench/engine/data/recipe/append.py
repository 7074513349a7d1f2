"""Puts the rows of other files under those of the table."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.engine.data.identifiers import names_rows
from workbench.engine.data.matching import find_columns, look_for_columns
from workbench.engine.data.new_rows import NewRows
from workbench.engine.data.reading.numbers import is_mark, parse_number
from workbench.engine.data.reading.reading import some
from workbench.engine.data.recipe.open_kinds import settled_kinds
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.step import Edit, Reshape, shaped_like
from workbench.engine.data.roles import choose_role, class_column, holds_classes
from workbench.engine.data.table import FILE_NAMES, Column, Kind, Role, Table, finite_number
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Value, parameter
from workbench.engine.runtime.progress import UNWATCHED, Progress

_MOST_EXAMPLES = 3
_SUBSTITUTED = (
    "In appended files, values beyond a limit were replaced by numbers, and codes for a missing "
    "value were read as missing."
)
_ROLES = {
    "group": "A site or a batch (the group)",
    "class": "A class",
    "left-out": "Only a part of the table",
}


@dataclass(frozen=True)
class Append(Reshape):
    key = "append"
    title = "Append files"
    reads_like_table = True
    others: tuple[OtherTable, ...]
    name: str = parameter("file", "Name of the new column", "It will hold each row's file name.")
    role: str = parameter(
        "left-out",
        "Each file is",
        "A group's rows are tested by models that never saw that file. The file's name is no "
        "predictor, since it may give the target away.",
        choices=_ROLES,
    )

    def describe(self) -> str:
        role = "left out" if self.role == Role.LEFT_OUT else f"as the {self.role}"
        return f"Append {listed([other.title for other in self.others])}, with '{self.name}' {role}"

    def holding_tables(self, table: Table, around: Sequence[Edit], progress: Progress) -> Self:
        """Each is held reshaped, since a project cannot go back to the other sheets of its file."""

        def shaped(other: OtherTable) -> OtherTable:
            with _appending(other):
                typed = other.held(table, table.columns, progress).contents(table)
                return replace(other, table=shaped_like(typed, table.columns, around))

        return replace(self, others=tuple(map(shaped, self.others)))

    def apply(self, table: Table) -> Table:
        return self.apply_after(table, ())

    def apply_after(self, table: Table, around: Sequence[Edit]) -> Table:
        if not self.others:
            raise UserError("Choose at least one file.")
        if not self.name.strip() or self.name in {column.name for column in table.columns}:
            raise UserError("The new column needs a name that no other column has. Type one.")
        if len(set(self.others)) < len(self.others) or OtherTable() in self.others:
            raise UserError("A file would be in the table twice. Choose each file once.")
        held = self.holding_tables(table, around, UNWATCHED).held_tables
        table = _with_lettered_ids(table, held)
        settled = settled_kinds(table, held)
        references = [settled.get(column, column) for column in table.columns]
        parts = [table := _read_again(table, settled)]
        for other, typed in zip(self.others, held, strict=True):
            with _appending(other):
                # The part before it has all the labels so far.
                labelled = zip(references, parts[-1].columns, strict=True)
                like = tuple(
                    replace(own, labels=last.labels, ordered=last.ordered) for own, last in labelled
                )
                parts.append(_read_like(typed, like, table.read_options))
        titles, sizes = self._titles(table), [part.rows for part in parts]
        columns = [
            replace(same[-1], values=np.concatenate([column.values for column in same]))
            for same in zip(*(part.columns for part in parts), strict=True)
        ]
        places = np.repeat(np.arange(len(parts), dtype=np.float64), sizes)
        weights = np.concatenate([part.row_weights for part in parts])
        notes = list(_shared_notes(titles[1:], parts[1:], table))
        notes.append(
            f"Appending added {counted(sum(sizes[1:]), 'row')} to the {table.rows:,} here."
        )
        whole = replace(
            table,
            columns=(Column(self.name, Kind.NOMINAL, places, titles, origins=FILE_NAMES), *columns),
            weights=None if (weights == 1).all() else weights,
            notes=(*table.notes, *notes),
            substitutions=tuple(dict.fromkeys(s for part in parts for s in part.substitutions)),
        )
        return choose_role(whole, (self.name,), Role(self.role))

    def apply_to_new(self, table: Table, wanted: Sequence[Column], around: Sequence[Edit]) -> Table:
        """A test file is one more file. Its name does not say which class it holds, though."""
        if self.role == Role.CLASS or look_for_columns(table, [self.name])[0]:
            return table
        name = table.file or table.name  # With its suffix, it cannot pass for a training file.
        own = Column(self.name, Kind.NOMINAL, np.zeros(table.rows), (name,))
        return replace(table, columns=(own, *table.columns))

    def for_model(self, needed: set[str]) -> tuple[None, set[str]]:
        return None, needed

    @property
    def held_tables(self) -> list[Table]:
        return [other.table for other in self.others if other.table]

    def _titles(self, table: Table) -> tuple[str, ...]:
        """The files' names; or their paths, if each site's folder has a file of the same name."""
        of_sheets = table.origin and not any(other.file for other in self.others)
        own = table.origin.sheet if table.origin and of_sheets else table.name
        titles = (own, *(other.title for other in self.others))
        if len(set(titles)) < len(titles):
            titles = (own, *(f"{other.file} {other.sheet}".strip() for other in self.others))
        if len(set(titles)) < len(titles):
            raise UserError("A file would be in the table twice. Choose each file once.")
        return titles


@contextmanager
def _appending(other: OtherTable) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"'{other.title}' cannot be appended. {error}") from error


def _shared_notes(titles: Sequence[str], parts: Sequence[Table], first: Table) -> Iterator[str]:
    """Say each thing once for all its files, and last what the first file had too."""
    files: dict[str, list[str]] = {}
    for title, part in zip(titles, parts, strict=True):
        for note in dict.fromkeys(part.notes):
            files.setdefault(note, []).append(title)
    for note in sorted(files, key=first.notes.__contains__):
        in_all = len(files[note]) == len(titles) > 1
        yield f"In {'each appended file' if in_all else listed(files[note], len(titles))}: {note}"


def _read_again(first: Table, settled: Mapping[Column, Column]) -> Table:
    """The first file, with the kinds that only the other files show."""
    if not settled:
        return first
    new = NewRows(first, {like: own for own, like in settled.items()}, first.read_options)
    read = {own: replace(new.read(like), role=own.role) for own, like in settled.items()}
    first = replace(first, columns=tuple(read.get(column, column) for column in first.columns))
    if changes := [text for pair in read.items() for text in _replaced(*pair)]:
        note = f"The appended files show that these are limits or codes: {some(changes)}."
        substitutions = (*first.substitutions, _SUBSTITUTED)
        return replace(first, notes=(*first.notes, note), substitutions=substitutions)
    return first


def _read_like(typed: Table, like: Sequence[Column], options: Mapping[str, Value]) -> Table:
    """The rows of a file as typed, in the columns, units and labels of the first file."""
    # New rows include empty lines and totals, which a table to learn from does not.
    filled = np.logical_or.reduce([~column.is_missing for column in typed.columns])
    kept = filled & (typed.row_weights > 0)
    typed = typed if kept.all() else typed.take(kept)
    if not typed.rows:
        raise UserError("It has no rows.")
    found = find_columns(typed, like)
    new = NewRows(typed, dict(zip(like, found, strict=True)), options, "the first file")
    columns = tuple(map(new.read, like))
    notes, used = [*typed.notes, *typed.conversions, *new.notes], set(found)
    if not kept.all():
        notes.append(f"Empty rows and totals were left out: {np.sum(~kept):,}.")
    if extra := [column.name for column in typed.columns if column not in used]:
        notes.append(f"Columns that the first file lacks were left out: {listed(extra)}.")
    changes = [text for pair in zip(found, columns, strict=True) for text in _replaced(*pair)]
    if changes:
        notes.append(f"Limits and codes were read as in the first file: {some(changes)}.")
    substitutions = (_SUBSTITUTED,) if changes else ()
    return Table(typed.name, columns, typed.weights, tuple(notes), substitutions=substitutions)


def _replaced(typed: Column, read: Column) -> Iterator[str]:
    """Say what became of the cells that were beyond a limit, or codes for a missing value."""
    if read.kind is not Kind.NUMERIC:
        return
    odd = read.is_missing & ~typed.is_missing
    if typed.labels:
        numbers = [parse_number(label.strip()) for label in typed.labels]
        odd &= typed.by_label([number is not None for number in numbers]) == 1
        odd |= typed.by_label([bool(number and number.bound) for number in numbers]) == 1
    rows = np.flatnonzero(odd)
    rows = rows[np.unique(typed.values[rows], return_index=True)[1]][:_MOST_EXAMPLES]
    if cells := [f"'{typed.text(row)}' as {read.text(row) or 'missing'}" for row in rows.tolist()]:
        yield f"'{read.name}' ({', '.join(cells)})"


def _with_lettered_ids(table: Table, others: Sequence[Table]) -> Table:
    """An id such as 200b in a later file shows that the first file's ids were no numbers."""

    def kept(column: Column) -> Column:
        if column.kind is Kind.NUMERIC and names_rows(column.name):
            theirs = (look_for_columns(other, [column.name])[0] for other in others)
            labels = (label for one in theirs if one for label in one.labels)
            if any(not is_mark(label) and math.isnan(finite_number(label)) for label in labels):
                return column.as_nominal()
        return column

    return replace(table, columns=tuple(map(kept, table.columns)))


def suggested_role(table: Table) -> str:
    """The files are never taken for groups, since each may hold a replicate of every sample."""
    return (Role.LEFT_OUT if holds_classes(class_column(table)) else Role.CLASS).value
