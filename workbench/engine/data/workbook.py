"""Rows into an Excel workbook. Text is always written as text, never as a formula or a link."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workbench.engine.runtime.atomic import replacing
from workbench.engine.runtime.errors import UserError

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767


class Formatted(NamedTuple):
    value: float
    pattern: str
    """Excel's, such as 0.0%."""


Cell = str | float | Formatted | datetime | None


class Sheet(NamedTuple):
    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    widths: Sequence[int] = ()
    """Of the columns, in letters. By default they go by the header."""


def check_fits(rows: int, columns: int) -> None:
    """Refuse a table that is too large for an Excel sheet."""
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise UserError(
            f"A sheet holds at most {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns. "
            "Save as CSV instead."
        )


def write_workbook(path: Path, sheets: Iterable[Sheet]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with replacing(path) as draft:
        try:
            with Workbook(draft, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
                bold = book.add_format({"bold": True})
                moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
                day = book.add_format({"num_format": "yyyy-mm-dd"})
                shown_as = cache(lambda pattern: book.add_format({"num_format": pattern}))
                for name, header, rows, widths in sheets:
                    sheet = book.add_worksheet(_sheet_name(name, book.sheetnames))
                    sheet.freeze_panes(1, 0)
                    for column, title in enumerate(header):
                        width = widths[column] if widths else min(max(len(title) + 2, 19), 40)
                        sheet.set_column(column, column, width)
                        sheet.write_string(0, column, _fitting(title), bold)
                    for row, cells in enumerate(rows, 1):
                        check_fits(row, len(cells))
                        for column, cell in enumerate(cells):
                            if isinstance(cell, str):
                                sheet.write_string(row, column, _fitting(cell))
                            elif isinstance(cell, datetime):
                                timed = cell.time() != datetime.min.time()
                                sheet.write_datetime(row, column, cell, moment if timed else day)
                            elif isinstance(cell, Formatted):
                                sheet.write_number(row, column, cell.value, shown_as(cell.pattern))
                            elif cell is not None:
                                sheet.write_number(row, column, cell)
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError behind it


def _fitting(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise UserError(f"A cell holds at most {MOST_CHARACTERS:,} letters. Save as CSV instead.")
    return text


def _sheet_name(name: str, taken: Iterable[str]) -> str:
    """Excel allows 31 letters, bars a few signs, and ignores case."""
    plain, used = re.sub(r"[][:*?/\\']", " ", name).strip() or "Table", set(map(str.lower, taken))
    names = (plain[:31], *(f"{plain[:25]} ({number})" for number in range(2, len(used) + 2)))
    return next(name for name in names if name.lower() not in used)
