"""Excel and OpenDocument workbooks. A sheet's cells go the same way as a CSV file's."""

import io
import re
import zipfile
import zlib
from contextlib import suppress

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
)

from workbench.engine.data.reading.delimited import read_lines
from workbench.engine.data.reading.hiding import LITERAL, PADDING, hide
from workbench.engine.data.reading.lines import Block, Lines
from workbench.engine.data.reading.options import Fix, ReadError
from workbench.engine.data.reading.percents import column_number, percent_cells
from workbench.engine.data.reading.reading import Reading, check_bytes, check_size
from workbench.engine.data.table import Table, number_text
from workbench.engine.data.wording import listed

_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


def read_workbook(name: str, data: bytes, reading: Reading) -> Table:
    reading.form = "workbook"
    try:
        _check_extent(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _choose_sheet(book, reading)
        percents = percent_cells(data, sheet.name)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        raise ReadError(
            "This file is not a workbook that can be read: it may be damaged, locked with a "
            "password, or another kind of document. Save the table again as .xlsx or CSV."
        ) from None
    lines: list[str] = []
    margin = sheet.start[1] if sheet.start else 0
    for row in sheet.iter_rows(preserve_errors=True):
        if (place := len(lines)) % 500 == 0:
            reading.progress.report(0.3 * place / (sheet.total_height + 1), "Reading the sheet")
        cells = list(map(_spelled, row))
        for column, cell in enumerate(row) if percents else ():
            is_shown = (place, column + margin) in percents
            if is_shown and isinstance(cell, float | int) and not isinstance(cell, bool):
                cells[column] = hide(_spelled(float(f"{100 * cell:.15g}")).strip() + "%")
        lines.append("\t".join(cells))
    with suppress(MergedCellsNotSupported):  # in .ods
        _fill_merged(lines, sheet, margin, reading)
    blocks = (Block.of(lines[start : start + 10_000]) for start in range(0, len(lines), 10_000))
    with Lines(blocks, reading) as plain:
        return read_lines(name, plain, "\t", reading, set())


def _fill_merged(lines: list[str], sheet: CalamineSheet, margin: int, reading: Reading) -> None:
    """A cell that is merged downwards holds its value for each of its rows."""
    filled = set()
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and 0 <= left - margin < sheet.width:
            for place in range(top + 1, min(bottom + 1, len(lines))):
                cells = lines[place].split("\t")
                cells[left - margin] = lines[top].split("\t")[left - margin]
                lines[place] = "\t".join(cells)
                filled.add(place + 1)
    reading.note_lines("Merged cells were copied into each of their rows", sorted(filled))


def _check_extent(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so its size must be known beforehand."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if member.filename.startswith("xl/worksheets/") and not member.flag_bits & 1:
                with archive.open(member) as part:
                    extent = _EXTENT.search(part.read(4096))
                if extent:
                    check_size(int(extent[2]), column_number(extent[1]))


def _choose_sheet(book: CalamineWorkbook, reading: Reading) -> CalamineSheet:
    sheets = {}
    for about in book.sheets_metadata:
        reading.progress.check()
        if about.typ == SheetTypeEnum.WorkSheet:
            try:
                sheets[about.name] = book.get_sheet_by_name(about.name, load_merged_cells=True)
            except MergedCellsNotSupported:
                sheets[about.name] = book.get_sheet_by_name(about.name, load_merged_cells=False)
    sizes = {name: sheet.height * sheet.width for name, sheet in sheets.items() if sheet.height}
    reading.sheets = tuple(sizes)
    if not sizes:
        raise ReadError("Every sheet of this workbook is empty.")
    chosen = reading.options.sheet
    if not chosen:
        # The first sheet, unless it is a cover page or a legend beside a far larger one.
        chosen = next(name for name, size in sizes.items() if 2 * size >= max(sizes.values()))
        reading.found["sheet"] = chosen
        if others := [name for name in sizes if name != chosen]:
            reading.notes.append(f"Sheet '{chosen}' was read. There is also {listed(others)}.")
    elif chosen not in sizes:
        cause = f"No sheet '{chosen}' holds data. The sheets are {listed(reading.sheets, 20)}."
        raise ReadError(cause, Fix("Find the sheet", "sheet", ""))
    return sheets[chosen]


def _spelled(cell: object) -> str:
    if isinstance(cell, float):
        text = number_text(cell)
        return text + PADDING if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    text = hide((cell.value if isinstance(cell, CellError) else str(cell)).strip())
    # Text such as 7.400 must not pass for a stored number, whose mark is beyond doubt.
    return text + LITERAL if text[-4:-3] == "." else text
