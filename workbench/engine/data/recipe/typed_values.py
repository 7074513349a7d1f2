"""A number or a date that the user typed into a step."""

import math
from datetime import datetime

from workbench.engine.data.reading.dates import seconds
from workbench.engine.data.table import Column, Kind, finite_number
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
