"""Turns a table whose samples are in columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

import numpy as np
from numpy.lib.stride_tricks import as_strided

from workbench.engine.data.matching import count_known, look_for_columns
from workbench.engine.data.new_rows import is_in_doubt
from workbench.engine.data.reading import Reading, ReadOptions
from workbench.engine.data.reading.numbers import parse_number
from workbench.engine.data.reading.reading import check_size
from workbench.engine.data.recipe.step import Edit, Reshape
from workbench.engine.data.table import (
    Column,
    Kind,
    Table,
    TypedColumn,
    exact_columns,
    finite_number,
)
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.foreground import give_way
from workbench.engine.runtime.parameters import parameter


@dataclass(frozen=True)
class Turn(Reshape):
    key = "turn"
    title = "Turn the table"
    column: str
    """The one whose cells become the names of the new columns."""
    ignoring: tuple[str, ...] = ()
    """The columns that are no samples, such as a description of each gene."""
    name: str = parameter(
        "sample", "Name of the first column", "It will hold the present columns' names."
    )

    def describe(self) -> str:
        without = f", without {listed(self.ignoring)}" if self.ignoring else ""
        return f"Turn the table, with column names from '{self.column}'{without}"

    def apply(self, table: Table) -> Table:
        if table.weights is not None:
            raise UserError("Its rows have weights, which turning would lose.")
        return self._turned(table, table.column(self.column), as_typed=False)

    def apply_to_new(self, table: Table, wanted: Sequence[Column], around: Sequence[Edit]) -> Table:
        """A new file may have been turned already. The place of the known names shows that."""
        names = look_for_columns(table, [self.column])[0] or table.columns[0]
        known = [column.name for column in wanted if column.name != self.name]
        across = count_known([column.name for column in table.columns], known)
        if 2 * across > len(known) or across >= count_known(names.as_nominal().labels, known):
            return table
        return self._turned(table, names, as_typed=True)

    def _turned(self, table: Table, names: Column, *, as_typed: bool) -> Table:
        ignored = {names, *look_for_columns(table, self.ignoring)}
        samples = [column for column in table.columns if column not in ignored]
        if not samples:
            raise UserError("No column is left to become a row.")
        if not self.name.strip():
            raise UserError("The first column needs a name. Type one.")
        check_size(len(samples), table.rows)
        above = max(len(sample.notation.subheadings) for sample in samples)
        titles = [*_subheadings(names, above), *_texts(names)]
        if not all(titles):
            titles = [title or f"row_{place}" for place, title in enumerate(titles, 1)]
        reading = Reading(ReadOptions().changed(**table.read_options))
        first, *titles = reading.distinct_names([self.name, *titles])
        numbers, worded = _numbers_by_row(samples)
        texts = dict(enumerate(zip(*(_subheadings(one, above) for one in samples), strict=True)))
        texts |= {above + row: cells for row, cells in _cells_of(samples, worded).items()}
        spelled = _columns_of({titles[at]: texts[at] for at in texts}, samples, reading, as_typed)
        columns = [*(spelled[t] for t in titles[:above]), *exact_columns(titles[above:], numbers)]
        for at in texts:
            columns[at] = spelled[titles[at]]
        # The topmost row of labels goes last, where the class is looked for.
        labelled = [column for column in spelled.values() if column.labels and not as_typed]
        ids = np.arange(len(samples), dtype=np.float64)
        columns = [
            Column(first, Kind.NOMINAL, ids, tuple(sample.name for sample in samples)),
            *filterfalse(set(labelled).__contains__, columns),
            *reversed(labelled),
        ]
        notes = [
            f"The table was turned, into {counted(len(samples), 'row')} and "
            f"{counted(len(columns), 'column')}."
        ]
        if labelled:
            notes.append(f"Rows of labels became columns: {listed([c.name for c in labelled])}.")
        all_notes = (*table.notes, *notes, *reading.notes)
        return replace(table, columns=tuple(columns), weights=None, notes=all_notes)


def _subheadings(column: Column, count: int) -> tuple[str, ...]:
    return (*column.notation.subheadings, *[""] * count)[:count]


def _texts(column: Column) -> list[str]:
    column = column.as_nominal()
    labels = np.array((*column.labels, ""), object)
    return list(labels[np.nan_to_num(column.values, nan=-1).astype(int)].tolist())


def _numbers_by_row(samples: Sequence[Column]) -> tuple[Floats, list[int]]:
    """The cells as (rows, samples), and the rows that have more than plain numbers in them."""
    worded = {row for sample in samples for row, _ in sample.notation.word_cells}

    def numbers_of(sample: Column) -> Floats:
        give_way()
        in_doubt = isinstance(sample, TypedColumn) and is_in_doubt(sample)
        if sample.kind is Kind.NUMERIC and not in_doubt:
            return sample.values
        sample = sample.as_nominal()
        values = sample.by_label([_plain_number(label, sample) for label in sample.labels])
        worded.update(np.flatnonzero(np.isnan(values) & ~sample.is_missing).tolist())
        return values

    return _stacked(list(map(numbers_of, samples))).T, sorted(worded)


def _stacked(rows: Sequence[Floats]) -> Floats:
    """The rows as one array. It is a view if they are evenly spaced in a reader's one block."""
    first = rows[0]
    alike = (row.base is first.base and row.strides == first.strides for row in rows)
    if first.base is not None and all(alike):
        steps = np.unique(np.diff([row.ctypes.data for row in rows]))
        if len(steps) == 1:
            return as_strided(first, (len(rows), len(first)), (steps[0], *first.strides))
    return np.stack(rows)


def _plain_number(text: str, column: Column) -> float:
    """NaN if the text may be a code, such as 007, or have a thousands point, such as 7.400."""
    number = parse_number(text) if text[-4:-3] == "." else None
    if number and number.ambiguous and column.notation.decimal != "point":
        return math.nan
    return math.nan if text[:1] == "0" and text[1:2].isdecimal() else finite_number(text)


def _cells_of(samples: Sequence[Column], rows: list[int]) -> dict[int, tuple[str, ...]]:
    """These rows as the file wrote them."""

    def cells(sample: Column) -> list[str]:
        give_way()
        words = dict(sample.notation.word_cells)
        respelled = sample.kind is Kind.NUMERIC and sample.notation.decimal == "comma"
        mark = "," if respelled and not isinstance(sample, TypedColumn) else "."
        return [words.get(row) or sample.text(row).replace(".", mark) for row in rows]

    return dict(zip(rows, zip(*map(cells, samples), strict=True), strict=True)) if rows else {}


def _columns_of(
    texts: dict[str, tuple[str, ...]], samples: Sequence[Column], reading: Reading, as_typed: bool
) -> dict[str, Column]:
    """Read the texts as the columns of a file are read."""
    if not texts:
        return {}
    from workbench.engine.data.reading.cells import Cells
    from workbench.engine.data.reading.kinds import Kinds
    from workbench.engine.data.reading.label_columns import labelled

    def cells_of(row: tuple[str, ...]) -> Cells:
        places = {text: place for place, text in enumerate(dict.fromkeys(row))}
        return Cells(list(places), np.array([places[text] for text in row]))

    names, cells = list(texts), list(map(cells_of, texts.values()))
    decimal = max(sample.notation.decimal for sample in samples)
    if as_typed:
        return {
            name: labelled(name, row, [t or None for t in row.spellings]).noted(decimal=decimal)
            for name, row in zip(names, cells, strict=True)
        }
    lines = np.arange(len(samples)) + 2  # as if the turned table were a file with a header
    columns = Kinds(reading, lines, decimal, set()).columns(names, cells)
    return dict(zip(names, columns, strict=True))
