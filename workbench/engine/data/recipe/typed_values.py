"""A number or a date that the user typed into a step."""

import math
from datetime import datetime

import numpy as np

from workbench.engine.data.new_rows import NewRows
from workbench.engine.data.reading.dates import seconds
from workbench.engine.data.table import Column, Kind, Table, finite_number
from workbench.engine.runtime.errors import UserError


def date_seconds(text: str) -> float:
    """Parse a date such as 2021-04-30. Any other text gives NaN."""
    try:
        return seconds(datetime.fromisoformat(text.strip()))
    except (ValueError, OverflowError):
        return math.nan


def typed_value(text: str, column: Column) -> float:
    """Return the text as a value of this column of numbers or dates, or raise `UserError`."""
    if column.kind is Kind.DATE:
        if math.isnan(value := date_seconds(text)):
            raise UserError(f"'{text.strip()}' is not a date. Type one such as 2021-04-30.")
    elif math.isnan(value := finite_number(text)):
        raise UserError(f"'{text}' is not a number. Type one such as 2.5.")
    return value


def plainly_spelled(text: str, column: Column, table: Table) -> str:
    """Respell what was typed as in the file, such as 6,27 or 14:30, for `typed_value`.

    A step keeps the plain spelling, which means the same in any file. Other text stays as it is.
    """
    plain = date_seconds if column.kind is Kind.DATE else finite_number
    if column.kind not in (Kind.NUMERIC, Kind.DATE) or not math.isnan(plain(text)):
        return text
    cell = Column(column.name, Kind.NOMINAL, np.zeros(1), (text,))
    try:
        read = NewRows(Table("", (cell,)), {column: cell}, table.read_options).read(column)
    except UserError:
        return text
    return read.text(0) or text
