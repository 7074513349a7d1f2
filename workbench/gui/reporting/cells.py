"""What a view shows, as a table that a background job can write."""

import time
from collections.abc import Callable, Generator
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from workbench.engine.data.table import Table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.figures.confusion import ConfusionMatrix
from workbench.gui.reporting.turns import GuiTurns
from workbench.gui.widgets.grid import RowsModel
from workbench.gui.widgets.tables import ResultTable
from workbench.report import document
from workbench.report.spreadsheets import in_full
from workbench.report.views.classes import confusion_table

Tabular = QTableView | ConfusionMatrix
_TURN_SECONDS = 0.02
_ACROSS = Qt.Orientation.Horizontal


def table_shape(view: Tabular) -> tuple[int, int]:
    if isinstance(view, ConfusionMatrix):
        classes = len(view.counted[0])
        return classes, classes + 1
    return view.model().rowCount(), view.model().columnCount()


def table_reader(view: Tabular, rows: list[int]) -> Callable[[Progress], Table]:
    """Returns the work for a job that reads these rows of the view, or all if none are given."""
    if not table_shape(view)[0]:
        return _nothing
    if isinstance(view, ConfusionMatrix):
        counted = view.counted
        return lambda _: in_full(confusion_table(*counted))
    model = view.model()
    if isinstance(model, RowsModel):  # It has every digit, and may be too large to ask by cell.
        whole, order = Table("", model.columns), model.table_rows()
        return lambda _: whole.take(order[rows] if rows else order)
    if isinstance(view, ResultTable):  # Its model has only the rows that were scrolled to.
        chosen = replace(view.table, rows=[view.rows[row] for row in rows] or view.rows)
        return lambda _: in_full(chosen)
    return _reader_by_cell(view, rows)


def _reader_by_cell(view: QTableView, rows: list[int]) -> Callable[[Progress], Table]:
    """A model answers only on the GUI thread, so a long one is read there in short turns."""
    model, lines = view.model(), list[list[str]]()
    shown = [column for column in range(model.columnCount()) if not view.isColumnHidden(column)]
    names = [str(model.headerData(column, _ACROSS) or "") for column in shown]
    wanted, size, turns = rows or range(model.rowCount()), model.rowCount(), GuiTurns()

    def text(row: int, column: int) -> str:
        return str(model.index(row, column).data() or "")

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
        return in_full(document.Table("", names, lines))

    read_on()  # For most tables this is all, so a live one is caught at one moment.
    return read


def _nothing(_: Progress) -> Table:
    raise UserError("This table has no rows yet, so there is nothing to take from it.")
