"""Puts the rows of other files under those of the table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.engine.data.identifiers import names_rows, repeats
from workbench.engine.data.matching import find_columns, look_for_columns
from workbench.engine.data.new_rows import NewRows
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.step import Reshape, shaped_like
from workbench.engine.data.roles import choose_role, class_column, class_problem
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress

_ROLES = {
    "group": "A site or a batch (the group)",
    "class": "A class",
    "left-out": "Only a part of the table",
}


@dataclass(frozen=True)
class Append(Reshape):
    key = "append"
    title = "Append files"
    others: tuple[OtherTable, ...]
    name: str = parameter("file", "Name of the new column", "It will hold each row's file name.")
    role: str = parameter(
        "left-out",
        "Each file is",
        "A group's rows are tested by models that never saw that file. The file's name is no "
        "predictor, since it may give the class away.",
        choices=_ROLES,
    )

    def describe(self) -> str:
        role = "left out" if self.role == Role.LEFT_OUT else f"as the {self.role}"
        return f"Append {listed([other.title for other in self.others])}, with '{self.name}' {role}"

    def holding_tables(self, data: Table, progress: Progress) -> Self:
        others = (other.held(data, data.columns, progress) for other in self.others)
        return replace(self, others=tuple(others))

    def apply(self, table: Table) -> Table:
        return self.apply_after(table, ())

    def apply_after(self, table: Table, earlier: Sequence[Reshape]) -> Table:
        if not self.others:
            raise UserError("Choose at least one file.")
        if not self.name.strip() or self.name in {column.name for column in table.columns}:
            raise UserError("The new column needs a name that no other column has. Type one.")
        if len(set(self.others)) < len(self.others) or OtherTable() in self.others:
            raise UserError("A file would be in the table twice. Choose each file once.")
        parts = [table]
        for other in self.others:
            try:
                typed = shaped_like(other.contents(table, table.columns), table.columns, earlier)
                # The part before it has all the labels so far.
                labelled = zip(table.columns, parts[-1].columns, strict=True)
                like = tuple(
                    replace(own, labels=last.labels, ordered=last.ordered) for own, last in labelled
                )
                parts.append(_read_like(typed, replace(table, columns=like)))
            except UserError as error:
                raise UserError(f"'{other.title}' cannot be appended. {error}") from error
        titles, sizes = self._titles(table), [part.rows for part in parts]
        columns = [
            replace(same[-1], values=np.concatenate([column.values for column in same]))
            for same in zip(*(part.columns for part in parts), strict=True)
        ]
        places = np.repeat(np.arange(len(parts), dtype=np.float64), sizes)
        weights = np.concatenate([part.row_weights for part in parts])
        notes = [
            f"In '{title}': {note}"
            for title, part in zip(titles[1:], parts[1:], strict=True)
            for note in part.notes
        ]
        notes.append(
            f"Appending added {counted(sum(sizes[1:]), 'row')} to the {table.rows:,} here."
        )
        whole = replace(
            table,
            columns=(Column(self.name, Kind.NOMINAL, places, titles), *columns),
            weights=None if (weights == 1).all() else weights,
            notes=(*table.notes, *notes),
        )
        return choose_role(whole, (self.name,), Role(self.role))

    def apply_to_new(self, table: Table, wanted: Sequence[Column]) -> Table:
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


def _read_like(typed: Table, table: Table) -> Table:
    """The rows of a file as typed, in the columns, units and labels of `table`."""
    # New rows include empty lines and totals, which a table to learn from does not.
    filled = np.logical_or.reduce([~column.is_missing for column in typed.columns])
    kept = filled & (typed.row_weights > 0)
    typed = typed if kept.all() else typed.take(kept)
    if not typed.rows:
        raise UserError("It has no rows.")
    found = find_columns(typed, table.columns)
    new = NewRows(typed, dict(zip(table.columns, found, strict=True)), table.read_options)
    columns = tuple(map(new.read, table.columns))
    notes, used = [*typed.notes, *typed.conversions, *new.notes], set(found)
    if not kept.all():
        notes.append(f"Empty rows and totals were left out: {np.sum(~kept):,}.")
    if extra := [column.name for column in typed.columns if column not in used]:
        notes.append(f"Columns that the first file lacks were left out: {listed(extra)}.")
    return Table(typed.name, columns, typed.weights, tuple(notes))


def suggested_role(appended: Table, name: str) -> str:
    """What the files stand for, judged from the table with the column `name` left out."""
    files, target = appended.column(name), class_column(appended)
    if class_problem(target):
        return Role.CLASS.value
    known = ~target.is_missing
    pairs = np.unique(np.column_stack((files.values[known], target.values[known])), axis=0)
    # Folds of whole files would lack classes, or would split a subject who is in several files.
    has_subjects = any(names_rows(c.name) and repeats(c) for c in appended.columns)
    if len(pairs) <= len(files.labels) or has_subjects:
        return Role.LEFT_OUT.value
    return Role.GROUP.value
