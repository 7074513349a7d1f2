"""Tables into ARFF, CSV and Excel files."""

import math
import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from workbench.engine.data.table import Column, Kind, Table, number_text
from workbench.engine.data.workbook import Cell, Sheet, check_fits, write_workbook
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.atomic import write_atomically
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

_BLOCK_CELLS = 100_000
_FIRST_EXCEL_DATE = -2_203_891_200  # 1 March 1900
_ARFF_PLAIN = re.compile(r"""[^\s\x00-\x1f,{}%'"\\?@]+""")
_ARFF_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
# Beyond what CSV demands, quote what a reader could trim, or take for a comment or a missing value.
_CSV_QUOTED = re.compile(r"""[,;|\t"\r\n]|^[\s'#%/`]|\s$|^(?:[?.]|n/?a|nan|null)$""", re.I)


def write_table(table: Table, path: Path | str, progress: Progress | None = None) -> list[str]:
    """Write in the format of the path's suffix, and say what that format could not hold.

    A file that is already there is replaced only once the new one is complete.
    """
    path, progress = Path(path), progress or Progress()
    suffix = path.suffix.lower()
    check_suffix(path)
    if suffix == ".xlsx":
        check_fits(table.rows, len(table.columns))
        header = [column.name for column in table.columns]
        write_workbook(path, [Sheet(table.name, header, _cells(table, progress))])
    else:
        write_atomically(path, (_arff if suffix == ".arff" else csv_lines)(table, progress))
    if suffix != ".arff" and table.weights is not None:
        return [f"{suffix[1:].upper()} has no place for row weights. Save as ARFF to keep them."]
    return []


def check_suffix(path: Path) -> None:
    """Refuse a path whose suffix names no format that can be written."""
    if path.suffix.lower() not in (".arff", ".csv", ".xlsx"):
        raise UserError(f"'{path.name}' must end in .arff, .csv or .xlsx, to say which to write.")


def _cells(table: Table, progress: Progress) -> Iterator[list[Cell]]:
    def cell(column: Column, row: int) -> Cell:
        value = float(column.values[row])
        if math.isnan(value):
            return None
        if column.kind is Kind.DATE and value >= _FIRST_EXCEL_DATE:
            return datetime(1970, 1, 1) + timedelta(seconds=value)
        return value if column.kind is Kind.NUMERIC else column.text(row)

    for row in range(table.rows):
        if row % 1000 == 0:
            progress.report(row / table.rows, "Writing the rows")
        yield [cell(column, row) for column in table.columns]


def csv_lines(table: Table, progress: Progress) -> Iterator[str]:
    yield ",".join(_csv_text(column.name) for column in table.columns) + "\n"
    for row in _rows(table, _csv_text, "", progress):
        # A row of nothing but missing values would pass for an empty line.
        yield (row if row.strip(",") else "?" + row) + "\n"


def _csv_text(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _CSV_QUOTED.search(text) else text


def _arff(table: Table, progress: Progress) -> Iterator[str]:
    yield f"@relation {_arff_text(table.name or 'table')}\n\n"
    for column in table.columns:
        yield f"@attribute {_arff_text(column.name)} {_arff_type(column)}\n"
    yield "\n@data\n"
    for row, weight in zip(_rows(table, _arff_text, "?", progress), table.row_weights, strict=True):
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
    return "ms" if (known % 1).any() else "s" if (known % 86_400).any() else "D"


def _rows(
    table: Table, quote: Callable[[str], str], missing: str, progress: Progress
) -> Iterator[str]:
    spellers = [_speller(column, quote) for column in table.columns]
    step = max(100, _BLOCK_CELLS // len(spellers))
    for start in range(0, table.rows, step):
        progress.report(start / table.rows, "Writing the rows")
        block = []
        for column, spell in zip(table.columns, spellers, strict=True):
            values = column.values[start : start + step]
            known = ~np.isnan(values)
            cells = np.full(len(values), missing, object)
            cells[known] = spell(values[known])
            block.append(cells.tolist())
        yield from map(",".join, zip(*block, strict=True))


def _speller(column: Column, quote: Callable[[str], str]) -> Callable[[Floats], list[str]]:
    if column.kind is Kind.NUMERIC:
        return lambda values: [number_text(value) for value in values.tolist()]
    if column.kind is Kind.DATE:
        unit = f"datetime64[{_date_unit(column)}]"
        return lambda values: [
            *np.rint(values * 1000).astype("datetime64[ms]").astype(unit).astype(str).tolist()
        ]
    labels = [quote(label) for label in column.labels]
    return lambda values: [labels[place] for place in values.astype(int).tolist()]
