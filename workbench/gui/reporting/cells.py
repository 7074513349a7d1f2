"""What a view shows, as a table that a background job can write."""

import time
from collections.abc import Callable, Generator, Sequence
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.gui.reporting.turns import GuiTurns
from workbench.gui.widgets.grid import RowsModel
from workbench.gui.widgets.sorted_table import SortedTable
from workbench.gui.widgets.tables import Cell, ResultTable

_TURN_SECONDS = 0.02
_ACROSS = Qt.Orientation.Horizontal


def table_reader(view: QTableView, rows: list[int]) -> Callable[[Progress], Table]:
    """Of these rows, or of all. The result is to be called in a job."""
    model = view.model()
    if not model.rowCount():
        return _nothing
    if isinstance(model, RowsModel):  # It has every digit, and may be too large to ask by cell.
        whole, order = Table("", model.columns), model.table_rows()
        return lambda _: whole.take(order[rows] if rows else order)
    if isinstance(view, ResultTable):  # Its model has only the rows that were scrolled to.
        headers, cells = view.headers, view.rows
        chosen = [cells[row] for row in rows] or cells
        return lambda _: _of_texts(headers, [list(map(_cell_text, row)) for row in chosen])
    if isinstance(view, SortedTable):
        titles, picked = view.headers, [view.lines[row] for row in rows] or view.lines
        return lambda _: _of_texts(titles, [list(map(str, line.cells)) for line in picked])
    return _reader_by_cell(view, rows)


def _reader_by_cell(view: QTableView, rows: list[int]) -> Callable[[Progress], Table]:
    """A model answers only on the GUI thread, so a long one is read there in short turns."""
    model, lines = view.model(), list[list[str]]()
    shown = [column for column in range(model.columnCount()) if not view.isColumnHidden(column)]
    names = [str(model.headerData(column, _ACROSS) or "") for column in shown]
    wanted, size, turns = rows or range(model.rowCount()), model.rowCount(), GuiTurns()

    def text(row: int, column: int) -> str:
        index = model.index(row, column)
        if (words := index.data()) not in (None, ""):
            return str(words)
        tick = index.data(Qt.ItemDataRole.CheckStateRole)
        return "" if tick is None else "no" if Qt.CheckState(tick).value == 0 else "yes"

    def read_on() -> None:
        if model.rowCount() != size:
            raise UserError("The table changed while it was being read. Try again.")
        end = time.monotonic() + _TURN_SECONDS
        while len(lines) < len(wanted) and time.monotonic() < end:
            lines.append([text(wanted[len(lines)], column) for column in shown])

    def in_one_turn() -> Generator[None, None, None]:
        read_on()
        yield from ()

    def read(progress: Progress) -> Table:
        while len(lines) < len(wanted):
            progress.report(len(lines) / len(wanted), "Reading the table")
            turns.call(progress, in_one_turn())
        return _of_texts(names, lines)

    read_on()  # For most tables this is all, so a live one is caught at one moment.
    return read


def _nothing(_: Progress) -> Table:
    raise UserError("This table has no rows yet, so there is nothing to take from it.")


def _cell_text(cell: Cell) -> str:
    return f"{cell.text} (unticked)" if cell.ticked is False else cell.text


def _of_texts(names: Sequence[str], lines: list[list[str]]) -> Table:
    """A column with no words at all holds bars, and is left out."""
    places = np.arange(len(lines), dtype=np.float64)
    columns = zip_longest(names, *lines, fillvalue="")
    return Table("", tuple(Column(c[0], Kind.TEXT, places, c[1:]) for c in columns if any(c)))
