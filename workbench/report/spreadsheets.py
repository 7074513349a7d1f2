"""A table for pasting into a spreadsheet or opening in one, where no text may become a formula."""

import csv
import io
import re
from dataclasses import replace
from html import escape
from itertools import chain
from pathlib import Path

import numpy as np

from workbench.engine.data.table import Column, Kind, Table, number_text
from workbench.engine.data.writing import csv_lines, write_table
from workbench.engine.runtime.atomic import write_atomically
from workbench.engine.runtime.progress import Progress
from workbench.report import document

_NUMBER = re.compile(r"[-+]?[\d,]*\.?\d+(?:e[-+]?\d+)?%?", re.ASCII)
_FORMULA = re.compile(r"\s*[-+=@].", re.DOTALL)


def in_full(table: document.Table) -> Table:
    """A result table as data: numbers have every digit, and percentages are fractions."""

    def text(cell: document.Cell) -> str:
        if isinstance(cell, document.Number):
            return number_text(cell.value) if cell.defined else ""
        unticked = isinstance(cell, document.Name) and cell.ticked is False
        return f"{cell} (unticked)" if unticked else str(cell)

    places = np.arange(float(len(table.rows)))
    columns = (
        Column(title, Kind.TEXT, places, tuple(map(text, cells)))
        for title, cells in table.spreadsheet_columns()
    )
    return Table(table.title, tuple(columns))


def save_for_spreadsheets(table: Table, path: Path, progress: Progress) -> None:
    """Saves in the suffix's format. A CSV file is marked as Unicode, or Excel would garble it."""
    if path.suffix.lower() != ".csv":
        write_table(table, path, progress)
        return
    columns = tuple(
        replace(column, name=_inert(column.name), labels=tuple(map(_inert, column.labels)))
        for column in table.columns
    )
    write_atomically(path, chain(["\ufeff"], csv_lines(Table(table.name, columns), progress)))


def clipboard_texts(table: Table, progress: Progress) -> tuple[str, str]:
    """Gives the table as plain text with tabs, and as HTML."""
    lines = [[column.name for column in table.columns]]
    for row in range(table.rows):
        progress.report(row / table.rows, "Copying")
        lines.append([column.text(row) for column in table.columns])
    plain = io.StringIO()
    csv.writer(plain, "excel-tab", lineterminator="\n").writerows(map(_inert, c) for c in lines)
    rows = (
        f"<tr>{''.join(_html_cell('td' if place else 'th', cell) for cell in cells)}</tr>"
        for place, cells in enumerate(lines)
    )
    start = '<meta charset="utf-8"><table border="1" style="border-collapse: collapse">'
    return plain.getvalue(), f"{start}{''.join(rows)}</table>"


def _html_cell(tag: str, text: str) -> str:
    if _NUMBER.fullmatch(text):
        return f'<{tag} align="right">{text}</{tag}>'
    # The style has Excel leave the text alone. For other programs, the mark is invisible.
    shown = escape(_inert(text, "\N{WORD JOINER}"))
    return f"""<{tag} style='mso-number-format: "\\@"'>{shown}</{tag}>"""


def _inert(text: str, mark: str = "'") -> str:
    return mark + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
