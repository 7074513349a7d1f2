"""Makes a column of dates, from their spellings or from a spreadsheet's day numbers."""

import re
from dataclasses import replace
from itertools import filterfalse
from operator import ne

from workbench.engine.data.identifiers import words_of
from workbench.engine.data.reading import dates
from workbench.engine.data.reading.cells import Spelled
from workbench.engine.data.reading.numbers import parse_number, values_of
from workbench.engine.data.reading.options import AUTO, DATE_FIXES, YEAR_FIX, ReadError, is_listed
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.table import Column, Kind, Notation
from workbench.engine.runtime.arrays import Floats

_DATE_WORD = re.compile(r".*datum|(?:birth|start|end|visit|sample)?date(?:s|time)?|fecha|dob")
_EVENT = re.compile(
    r"day|time|when|at|on|visit|start|end|onset|birth(?:day)?|death|born|sown|caught|seen|taken|admission"
    r"|.*stamp|.{2,}[^e]ed"
)
_YEAR_2000, _YEAR_2037 = 36_526, 50_041


def date_column(column: Spelled, read: list[dates.Date | None], order_of_file: str) -> Column:
    parsed = dates.unswapped(column.texts, read)
    what = "Day and month were swapped back in dates that a spreadsheet had converted"
    column.note_cells(what, list(map(ne, parsed, read)))
    chosen = column.reading.options.date_order.removeprefix(AUTO)
    order = chosen or dates.order_shown(parsed) or order_of_file
    if not chosen and order != "year" and dates.may_start_with_year(parsed):
        why = "have its year first or last"
        raise column.doubt(list(map(bool, parsed)), why, YEAR_FIX, *DATE_FIXES)
    if any(doubts := [bool(date and date.ambiguous) for date in parsed]) or order == "year":
        if not order:
            raise column.doubt(doubts, "have its day or its month first", *DATE_FIXES)
        column.reading.found["date_order"] = order
        column.note(f"Dates were read with the {order} first")
    lost = [bool(text) and not date for text, date in zip(column.texts, parsed, strict=True)]
    column.note_cells("Cells that are no date were read as missing", lost)
    values = column.cells.spread(dates.column_seconds(parsed, order))
    notation = Notation(date_order=order, words=column.some_texts(lost))
    return Column(column.name, Kind.DATE, values, notation=notation)


def days_spelled_out(column: Spelled) -> Spelled:
    """The column with dates in place of its day numbers, if that is what they are."""
    if not any(map(dates.DAY_NUMBER.fullmatch, column.texts)):
        return column
    dated = column.count([bool(dates.parse_date(text)) for text in column.texts])
    # Among dates, any other number is just a cell that is no date.
    others = [] if dated else list(filterfalse(dates.DAY_NUMBER.fullmatch, column.texts))
    days = list(filter(dates.DAY_NUMBER.fullmatch, column.texts))
    if any(map(parse_number, others)) or len(others) > len(days) + 3:
        return column
    values, share = values_of(map(parse_number, days), ""), dated / len(column.line_numbers)
    spelled = replace(column, texts=list(map(dates.spelled_out, column.texts)))
    is_dates = spelled.parse_most(dates.parse_date)
    return spelled if is_dates and are_days(column.name, values, column.reading, share) else column


def are_days(name: str, values: Floats, reading: Reading, dated: float = 0) -> bool:
    """Whether these are day numbers. `dated` is the share of the column's cells that are dates.

    Their size alone never settles it, since a measurement can lie near 45,000 too.
    """
    if not dates.are_day_numbers(values) or is_listed(name, reading.options.as_numbers):
        return False
    words = words_of(name) or [""]
    is_named = is_listed(name, reading.options.as_dates) or any(map(_DATE_WORD.fullmatch, words))
    if is_named or dated >= 0.2:
        reading.remark("A spreadsheet's day numbers were read as dates", name, substituted=True)
        return True
    is_recent = dates.are_day_numbers(values, _YEAR_2000, _YEAR_2037)
    if dated or (is_recent and _EVENT.fullmatch(words[-1])):
        raise ReadError(
            f"Column '{name}' could hold measurements, or dates that a spreadsheet saved as day "
            "numbers (45366 is 15 March 2024), and the file does not show which.",
            reading.adding("They are dates", "as_dates", name),
            reading.adding("They are numbers", "as_numbers", name),
        )
    if is_recent:
        what = "Kept as numbers. If they are a spreadsheet's dates, say so in the import options"
        reading.remark(what, name)
    return False
