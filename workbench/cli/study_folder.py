"""What `study` writes in its output folder, beside the pieces."""

import math
from pathlib import Path

import numpy as np

from workbench.engine.data.table import Column, Kind, Table, number_text
from workbench.engine.runtime.atomic import write_atomically
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.report import document
from workbench.report.spreadsheets import save_for_spreadsheets

PIECES = "pieces"


def write_tables(tables: dict[str, document.Table], kind: str, folder: Path) -> None:
    """They take the place of the tables of the last study of that kind, and of no other file."""
    tables = {f"{kind}-{name}.csv": table for name, table in tables.items()}
    record, names = folder / PIECES / f"{kind}-tables.txt", set(tables)
    earlier = set(record.read_text("utf-8", "replace").split()) if record.exists() else set()
    present = {path.name for path in folder.glob("*.csv")}
    if foreign := (names & present) - earlier:
        raise UserError(
            f"'{folder / min(foreign)}' is not from a study, and would be overwritten. Move it, "
            "and give the command again: the finished work is kept."
        )
    for name in (earlier & present) - names:
        try:
            (folder / name).unlink()
        except OSError as error:
            raise UserError(f"'{folder / name}' cannot be removed: {error.strerror}.") from None
    write_atomically(record, (f"{name}\n" for name in sorted(names)))
    for name, table in tables.items():
        columns = (_column(*column) for column in zip(table.header, *table.rows, strict=True))
        save_for_spreadsheets(Table(name, tuple(columns)), folder / name, Progress())


def _column(title: str, *cells: document.Cell) -> Column:
    """With numbers in full, and fractions for percentages."""

    def text(cell: document.Cell) -> str:
        if not isinstance(cell, document.Number):
            return str(cell)
        return "" if math.isnan(cell.value) else number_text(cell.value)

    return Column(title, Kind.TEXT, np.arange(float(len(cells))), tuple(map(text, cells)))
