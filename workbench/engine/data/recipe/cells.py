"""Edits that mend the cells of one column."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.duplicates import Hashes, row_hashes
from workbench.engine.data.recipe.labels import labels_meant, relabel
from workbench.engine.data.recipe.step import Edit, change_columns
from workbench.engine.data.recipe.typed_values import typed_value
from workbench.engine.data.table import Column, Kind, Table, finite_number
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter

_LEAST_WITNESSES, _MOST_WITNESSES = 4, 30
_MEASURED = (Kind.NUMERIC, Kind.DATE)


@dataclass(frozen=True)
class MarkMissing(Edit):
    key = "mark-missing"
    title = "Treat a value as missing"
    column: str
    value: str = parameter(
        "", "Value", "A code such as 999 or 'not done'. Other columns keep this value."
    )

    def describe(self) -> str:
        return f"In '{self.column}', treat {listed([self.value])} as missing"

    def apply(self, table: Table) -> Table:
        column = table.column(self.column)
        if not self.value:
            raise UserError("Type the value that means missing.")
        if column.kind in _MEASURED:
            coded = column.values == typed_value(self.value, column)
            marked = replace(column, values=np.where(coded, np.nan, column.values))
        else:
            table, meant = labels_meant(table, column, [self.value])
            names = zip(column.labels, meant, strict=True)
            marked = relabel(column, [None if hit else own for own, hit in names])
        return change_columns(table, (self.column,), lambda _: marked)


@dataclass(frozen=True)
class CorrectCell(Edit):
    """It knows its row by what the row holds, since filters and other files move rows."""

    key = "correct-cell"
    title = "Correct a cell"
    for_new_rows = False
    column: str
    row: int
    """The row's number when the cell was picked. It is only shown."""
    old: str
    witnesses: tuple[str, ...]
    """Other columns, whose cells tell this row from the rest."""
    digest: str
    """A hash of the old cell and those cells, so that the recipe holds no subject's name."""
    twin: tuple[int, int]
    """Among the rows with that hash, this one's position and their number."""
    value: str = parameter("", "New value", "Leave it empty for a missing value.")

    def describe(self) -> str:
        old, new = (listed([text]) if text else "missing" for text in (self.old, self.value))
        return f"In '{self.column}', correct row {self.row:,} from {old} to {new}"

    def apply(self, table: Table) -> Table:
        if (row := self._find(table)) is None:
            note = (
                f"The correction of row {self.row:,} in '{self.column}' was not made, because "
                "this table does not have that row as it was."
            )
            return replace(table, notes=(*table.notes, note))
        return change_columns(table, (self.column,), lambda column: self._corrected(column, row))

    def _find(self, table: Table) -> int | None:
        columns, names = {c.name: c for c in table.columns}, (self.column, *self.witnesses)
        if not columns.keys() >= set(names):
            return None
        if not (self.digest.isdecimal() and len(self.digest) <= 20):
            return None
        rows = np.flatnonzero(_hashes([columns[name] for name in names]) == int(self.digest))
        position, count = self.twin
        return int(rows[position]) if 0 <= position < count == len(rows) else None

    def _corrected(self, column: Column, row: int) -> Column:
        values, text = column.values.copy(), self.value.strip()
        if column.kind in _MEASURED:
            values[row] = typed_value(text, column) if text else np.nan
            return replace(column, values=values)
        labels = column.labels if text in column.labels or not text else (*column.labels, text)
        old, values[row] = values[row], labels.index(text) if text else np.nan
        unused = None if (values == old).any() else old
        names = [None if code == unused else label for code, label in enumerate(labels)]
        ordered = column.ordered and labels == column.labels  # A new label has no place in it.
        return relabel(replace(column, values=values, labels=labels, ordered=ordered), names)


def correction_at(table: Table, name: str, row: int, changed: Collection[str] = ()) -> CorrectCell:
    """Return a step that sets this cell to what it is now.

    The columns in `changed` are witnesses only if need be, as the steps behind them may be undone.
    """
    column = table.column(name)

    def like_this_row(other: Column) -> Bools:
        value = other.values[row]
        return other.is_missing if np.isnan(value) else other.values == value

    def is_steady(other: Column) -> bool:
        return other.name not in changed and not other.origins

    others = [other for other in table.columns if other is not column]
    others.sort(key=lambda other: (not is_steady(other), np.count_nonzero(like_this_row(other))))
    witnesses, alike = list[Column](), like_this_row(column)
    for other in others:
        fewer = alike & like_this_row(other)
        wanted = len(witnesses) < _LEAST_WITNESSES and is_steady(other)
        if wanted or (fewer != alike).any():
            witnesses, alike = [*witnesses, other], fewer
        elif np.count_nonzero(alike) == 1 or len(witnesses) >= _MOST_WITNESSES:
            break
    hashes = _hashes([column, *witnesses])
    twins = np.flatnonzero(hashes == hashes[row]).tolist()
    names, text = tuple(other.name for other in witnesses), column.text(row)
    return CorrectCell(
        name, row + 1, text, names, str(hashes[row]), (twins.index(row), len(twins)), text
    )


def _hashes(columns: Sequence[Column]) -> Hashes:
    return row_hashes(map(_as_numbers, columns))


def _as_numbers(column: Column) -> Floats:
    """A label's code differs from file to file, so its text counts. '7' is the same as 7."""

    def number(label: str) -> float:
        value = finite_number(label)
        return value if abs(value) < 2**53 else zlib.crc32(label.encode(errors="replace")) + 0.5

    return column.by_label(list(map(number, column.labels))) if column.labels else column.values
