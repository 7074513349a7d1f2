"""A table for saving or for pasting into a spreadsheet, where no text may become a formula."""

import csv
import io
from html import escape

import numpy as np

from workbench.engine.data.formulas import NUMBER, guarded
from workbench.engine.data.table import Column, Kind, Table, number_text
from workbench.engine.runtime.progress import Progress
from workbench.report import document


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


def clipboard_texts(table: Table, progress: Progress) -> tuple[str, str]:
    """Gives the table as plain text with tabs, and as HTML."""
    lines = [[column.name for column in table.columns]]
    for row in range(table.rows):
        progress.report(row / table.rows, "Copying")
        lines.append([column.text(row) for column in table.columns])
    plain = io.StringIO()
    csv.writer(plain, "excel-tab", lineterminator="\n").writerows(map(guarded, c) for c in lines)
    rows = (
        f"<tr>{''.join(_html_cell('td' if place else 'th', cell) for cell in cells)}</tr>"
        for place, cells in enumerate(lines)
    )
    start = '<meta charset="utf-8"><table border="1" style="border-collapse: collapse">'
    return plain.getvalue(), f"{start}{''.join(rows)}</table>"


def _html_cell(tag: str, text: str) -> str:
    if NUMBER.fullmatch(text):
        return f'<{tag} align="right">{text}</{tag}>'
    # The style has Excel leave the text alone. For other programs, the mark is invisible.
    shown = escape(guarded(text, "\N{WORD JOINER}"))
    return f"""<{tag} style='mso-number-format: "\\@"'>{shown}</{tag}>"""
