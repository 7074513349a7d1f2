"""A report's tables, one on each sheet, after a sheet with its words."""

import math
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from workbench.engine.data import workbook
from workbench.engine.data.wording import shortened
from workbench.engine.data.workbook import MOST_CHARACTERS, Formatted, Sheet, write_workbook
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Cell, Interval, Number, Paragraph, Report, Table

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
    header, widths = [], []
    for title, *cells in zip(table.header, *table.rows, strict=True):
        twofold = any(isinstance(cell, Interval) for cell in cells)
        for text in (f"{title}: from", f"{title}: to") if twofold else (title,):
            header.append(text)
            widths.append(min(max(len(str(cell)) for cell in (text, *cells)) + 3, 70))

    def rows() -> Iterator[list[workbook.Cell]]:
        for row in table.rows:
            progress.check()
            parts = (cell if isinstance(cell, Interval) else (cell,) for cell in row)
            yield [_cell(cell) for part in parts for cell in part]

    return Sheet(name, header, rows(), widths)


def _cell(cell: Cell) -> workbook.Cell:
    """A number is shown with the decimals that it has on the page."""
    if not isinstance(cell, Number) or not math.isfinite(cell.value):
        return str(cell)
    if shape := re.fullmatch(r"[-+]?[\d,]+(\.\d+)?(%?)", cell.text):
        return Formatted(cell.value, "0" + re.sub(r"\d", "0", shape[1] or "") + shape[2])
    return cell.value
