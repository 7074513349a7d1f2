"""A report's tables, one on each sheet, after a sheet with its words."""

import math
import textwrap
from collections.abc import Iterator
from pathlib import Path

from workbench.engine.data import workbook
from workbench.engine.data.wording import shortened
from workbench.engine.data.workbook import MOST_CHARACTERS, Formatted, Sheet, write_workbook
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Cell, Number, Paragraph, Report, Table

_LINE = 120


def write_xlsx(report: Report, path: Path, progress: Progress) -> None:
    words, sheets = [("", report.subtitle)], list[Sheet]()
    for around, part in report.walk():
        is_code = isinstance(part, Paragraph) and part.look == "code"
        if isinstance(part, Table):
            sheets.append(_sheet(f"{len(sheets) + 1} {part.title}", part, progress))
            text = f"Sheet {len(sheets)}: {part.title}. {part.caption}".strip()
        elif isinstance(part, Paragraph):
            text = part.text
        else:
            continue
        lines = text.splitlines() if is_code else textwrap.wrap(text, _LINE)
        for place, line in enumerate(lines):
            words.append(("" if place else ": ".join(around), shortened(line, MOST_CHARACTERS)))
    write_workbook(path, [Sheet("Report", ("Section", report.title), words, (28, _LINE)), *sheets])


def _sheet(name: str, table: Table, progress: Progress) -> Sheet:
    header, columns = zip(*table.spreadsheet_columns(), strict=True)
    widths = [
        min(max(len(str(cell)) for cell in (title, *cells)) + 3, 70)
        for title, cells in zip(header, columns, strict=True)
    ]

    def rows() -> Iterator[list[workbook.Cell]]:
        for row in zip(*columns, strict=True):
            progress.check()
            yield list(map(_cell, row))

    return Sheet(name, header, rows(), widths)


def _cell(cell: Cell) -> workbook.Cell:
    """A number is shown with the decimals that it has on the page."""
    if not isinstance(cell, Number) or not math.isfinite(cell.value):
        return str(cell)
    precision, style = cell.form[:-1].partition(".")[2], cell.form[-1]
    if style not in "f%":
        return cell.value
    return Formatted(cell.value, format(0, f".{precision}{style}"))
