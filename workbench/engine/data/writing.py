"""Tables into ARFF, CSV and Excel files."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

import numpy as np

from workbench.engine.data.formulas import guarded
from workbench.engine.data.reading.numbers import COMMON_MARKS
from workbench.engine.data.table import DAY, Column, Kind, Table, TypedColumn, number_text
from workbench.engine.data.workbook import Cell, Formatted, Sheet, check_fits, write_workbook
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.atomic import write_atomically
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

_BLOCK_CELLS = 100_000
_FIRST_EXCEL_DATE = -2_203_891_200  # 1 March 1900
_LAST_ZERO = re.compile(r"-?\d+[.,](\d*0)")
_ARFF_PLAIN = re.compile(r"""[^\s\x00-\x1f,{}%'"\\?@]+""")
_ARFF_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
# Beyond what CSV demands, quote what a reader could trim, or take for a comment or a missing value.
_CSV_QUOTED = re.compile(r"""[,;|\t"\r\n]|^[\s'#%/`]|\s$|^(?:[?.]|n/?a|nan|null)$""", re.I)

_Speller = Callable[[slice], list[str]]
"""Gives these rows of a column as they are to be written."""


def write_table(table: Table, path: Path | str, progress: Progress | None = None) -> list[str]:
    """Write in the format of the path's suffix, and say what that format could not hold.

    A file that is already there is replaced only once the new one is complete.
    """
    path, progress = Path(path), progress or Progress()
    suffix = path.suffix.lower()
    check_suffix(path)
    if suffix != ".csv":
        columns = (_codes_as_labels(column, suffix == ".arff") for column in table.columns)
        table = replace(table, columns=tuple(columns))
    if suffix == ".xlsx":
        check_fits(table.rows, len(table.columns))
        header = [column.name for column in table.columns]
        write_workbook(path, [Sheet(table.name, header, _cells(table, progress))])
    elif suffix == ".arff":
        write_atomically(path, _arff(table, progress))
    else:
        # Without the byte order mark, Excel garbles all that is not ASCII.
        write_atomically(path, chain(["\ufeff"], csv_lines(table, progress)))
    if suffix != ".arff" and table.weights is not None:
        return [f"{suffix[1:].upper()} has no place for row weights. Save as ARFF to keep them."]
    return []


def check_suffix(path: Path) -> None:
    """Refuse a path whose suffix names no format that can be written."""
    if path.suffix.lower() not in (".arff", ".csv", ".xlsx"):
        raise UserError(f"'{path.name}' must end in .arff, .csv or .xlsx, to say which to write.")


def _codes_as_labels(column: Column, one_kind: bool) -> Column:
    """Where a format tells numbers from text, cells that numbers would respell must be text.

    `one_kind` is for a format in which a column of numbers can hold nothing else.
    """
    if not isinstance(column, TypedColumn):
        return column
    known = ~column.is_missing
    others = {text.decode() for text in column.spellings[~known].tolist()} - COMMON_MARKS
    cells = zip(column.spellings[known].tolist(), column.values[known].tolist(), strict=True)
    numbers = column.measured or all(text.decode() == number_text(value) for text, value in cells)
    return column if numbers and not (one_kind and others) else column.as_nominal()


def _cells(table: Table, progress: Progress) -> Iterator[list[Cell]]:
    def cell(column: Column, row: int) -> Cell:
        value = float(column.values[row])
        typed = column.text(row) if isinstance(column, TypedColumn) else ""
        if math.isnan(value):
            return typed or None
        if padded := _LAST_ZERO.fullmatch(typed):
            return Formatted(value, f"0.{'0' * len(padded[1])}")
        if column.kind is Kind.DATE and value >= _FIRST_EXCEL_DATE:
            return datetime(1970, 1, 1) + timedelta(seconds=value)
        return value if column.kind is Kind.NUMERIC else column.text(row)

    for row in range(table.rows):
        if row % 1000 == 0:
            progress.report(row / table.rows, "Writing the rows")
        yield [cell(column, row) for column in table.columns]


def csv_lines(table: Table, progress: Progress) -> Iterator[str]:
    yield ",".join(_csv_text(column.name) for column in table.columns) + "\n"
    for row in _rows(table, list(map(_csv_speller, table.columns)), progress):
        # A row of nothing but missing values would pass for an empty line.
        yield (row if row.strip(",") else "?" + row) + "\n"


def _csv_speller(column: Column) -> _Speller:
    if not isinstance(column, TypedColumn):
        return _speller(column, _csv_text, "")

    def spell(rows: slice) -> list[str]:
        part = column.take(rows)
        texts = [text.decode() for text in part.spellings.tolist()]
        # Only a number without a comma is sure to need no quotes and no guard.
        plain = ~part.is_missing & (column.kind is Kind.NUMERIC)
        plain[part.rows_with(b",")] = False
        for row in np.flatnonzero(~plain).tolist():
            texts[row] = texts[row] if texts[row] in COMMON_MARKS else _csv_text(texts[row])
        return texts

    return spell


def _csv_text(text: str) -> str:
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if _CSV_QUOTED.search(text) else text


def _arff(table: Table, progress: Progress) -> Iterator[str]:
    yield f"@relation {_arff_text(table.name or 'table')}\n\n"
    for column in table.columns:
        yield f"@attribute {_arff_text(column.name)} {_arff_type(column)}\n"
    yield "\n@data\n"
    spellers = [_speller(column, _arff_text, "?") for column in table.columns]
    for row, weight in zip(_rows(table, spellers, progress), table.row_weights, strict=True):
        yield f"{row}\n" if weight == 1 else f"{row},{{{number_text(weight)}}}\n"


def _arff_text(text: str) -> str:
    return text if _ARFF_PLAIN.fullmatch(text) else f"'{text.translate(_ARFF_ESCAPES)}'"


def _arff_type(column: Column) -> str:
    if column.kind is Kind.NOMINAL:
        return "{" + ",".join(map(_arff_text, column.labels)) + "}"
    if column.kind is Kind.DATE:
        time = {"D": "", "s": "'T'HH:mm:ss", "ms": "'T'HH:mm:ss.SSS"}[_date_unit(column)]
        return f'date "yyyy-MM-dd{time}"'
    return "numeric" if column.kind is Kind.NUMERIC else "string"


def _date_unit(column: Column) -> str:
    """The coarsest unit that loses nothing."""
    known = column.values[~column.is_missing]
    return "ms" if (known % 1).any() else "s" if (known % DAY).any() else "D"


def _rows(table: Table, spellers: list[_Speller], progress: Progress) -> Iterator[str]:
    step = max(100, _BLOCK_CELLS // len(spellers))
    for start in range(0, table.rows, step):
        progress.report(start / table.rows, "Writing the rows")
        block = [spell(slice(start, start + step)) for spell in spellers]
        yield from map(",".join, zip(*block, strict=True))


def _speller(column: Column, quote: Callable[[str], str], missing: str) -> _Speller:
    spell_values = _value_speller(column, quote)

    def spell(rows: slice) -> list[str]:
        values = column.values[rows]
        known = ~np.isnan(values)
        cells = np.full(len(values), missing, object)
        cells[known] = spell_values(values[known])
        return list(cells.tolist())

    return spell


def _value_speller(column: Column, quote: Callable[[str], str]) -> Callable[[Floats], list[str]]:
    if column.kind is Kind.NUMERIC:
        return lambda values: [number_text(value) for value in values.tolist()]
    if column.kind is Kind.DATE:
        unit = f"datetime64[{_date_unit(column)}]"
        return lambda values: [
            *np.rint(values * 1000).astype("datetime64[ms]").astype(unit).astype(str).tolist()
        ]
    labels = [quote(label) for label in column.labels]
    return lambda values: [labels[place] for place in values.astype(int).tolist()]
