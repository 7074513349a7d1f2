"""Dates as people spell them, as seconds since 1970. A time zone is converted to UTC."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from workbench.engine.data.reading.times import clock_seconds
from workbench.engine.data.table import DAY
from workbench.engine.runtime.arrays import Floats

DAY_NUMBER = re.compile(r"[1-5][0-9]{4}(?:[.,][0-9]+)?")
"""A spreadsheet's way to store a date from 1927 to 2064."""
_SPREADSHEET_1970 = 25_569
_CENTURY = 36_525 * DAY
_FEW_YEARS = _CENTURY / 20
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {name[:n]: i for i, name in enumerate(_MONTH_NAMES.split(), 1) for n in (3, 4, 9)}
_ORDERS = ("day", "month", "year")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)")
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})|(\d{4})年(\d\d?)月(\d\d?)日"
    r"|(?:(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([a-z]{3,9})\.?"
    r"|([a-z]{3,9})\.?[- ](\d\d?)(?!\d)(?:st|nd|rd|th)?)"
    r",?[- /]?(\d{4}|\d\d))"
    r"(?:(?:[t:_]|,? +)((?:[01]?\d|2[0-4]):\d\d(?![.,]).*))?"
)
_JAVA_FIELDS = {
    **{"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j"},
    **{"H": "%H", "k": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"},
    **{"E": "%a", "EEEE": "%A", "Z": "%z", "X": "%z", "z": "%Z"},
}


class Date(NamedTuple):
    day_first: float
    """NaN if it cannot be read that way."""
    month_first: float
    year_first: float = math.nan
    """Only where it differs from the others, as for 22.06.14."""
    short_year: bool = False
    """Whether its century is only assumed."""

    def value(self, order: str) -> float:
        """Return the seconds since 1970, with the `day`, `month` or `year` first if it can be."""
        ways = (self[_ORDERS.index(order or "day")], *self[:3])
        return next((way for way in ways if not math.isnan(way)), math.nan)

    @property
    def ambiguous(self) -> bool:
        """Whether it means one date with the day first, and another with the month first."""
        return abs(self.day_first - self.month_first) > 0

    @property
    def order(self) -> str:
        """The part that must come first, if any. The year does only if nothing else can."""
        if math.isnan(self.month_first):
            return "year" if math.isnan(self.day_first) else "day"
        return "month" if math.isnan(self.day_first) else ""


def order_shown(dates: Iterable[Date | None]) -> str:
    """The part that these dates show to come first, or an empty string."""
    known = list(filter(None, dates))
    orders = {date.order for date in known} - {""}
    if "year" in orders and not any(math.isnan(date.year_first) for date in known):
        return "year"
    return orders.pop() if len(orders) == 1 and not may_start_with_year(known) else ""


def may_start_with_year(dates: Sequence[Date | None]) -> bool:
    """Days that are taken for years scatter over decades, so the true order is far more compact."""
    years = [date.year_first for date in dates if date]
    if not years or any(map(math.isnan, years)):
        return False
    return all(3 * np.ptp(years) < _span(dates, order) for order in ("day", "month"))


def unswapped(texts: list[str], dates: list[Date | None]) -> list[Date | None]:
    """Undo the work of a spreadsheet that expected day and month the other way round.

    It swaps them where it can, and leaves the dates after the 12th as they were typed.
    """
    is_stored = [bool(_ISO.match(text)) for text in texts]
    typed = [date for date, stored in zip(dates, is_stored, strict=True) if date and not stored]
    if not (any(is_stored) and typed and all(date.order for date in typed)):
        return dates
    swapped = [
        parse_date(text[:5] + text[8:10] + text[4:7] + text[10:]) if stored else date
        for text, date, stored in zip(texts, dates, is_stored, strict=True)
    ]
    slack = 1.5 if sum(is_stored) > 2 else 1  # so clean a split of many dates is no chance
    fits = swapped.count(None) == dates.count(None) and _span(swapped) < slack * _span(dates)
    return swapped if fits else dates


def _span(dates: Sequence[Date | None], order: str = "") -> float:
    return float(np.ptp([date.value(order) for date in dates if date]))


def seconds(moment: datetime) -> float:
    """Return the seconds since 1970. A time without a zone is taken as UTC."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def column_seconds(dates: Sequence[Date | None], order: str, known: Floats | None = None) -> Floats:
    """Return the dates as seconds. A two-digit year gets the century that suits its column.

    For new rows, `known` has the first and the last date in training.
    """
    values = np.array([date.value(order) if date else math.nan for date in dates])
    short = np.array([bool(date and date.short_year) for date in dates], np.bool_)
    if known is not None:
        for shift in (-_CENTURY, _CENTURY):
            own, other = (np.abs(v - v.clip(*known)) for v in (values, values + shift))
            values[short & (other < np.minimum(own, _FEW_YEARS))] += shift
    elif short.any() and np.ptp(ordered := np.sort(values[short])) > _CENTURY - _FEW_YEARS:
        # They run on from '39 to '40, as the birthdays of old people do.
        gaps = np.diff(ordered) * (ordered[1:] > _CENTURY / 2)  # Nobody is from before 1920.
        values[short & (values > ordered[gaps.argmax()])] -= _CENTURY
    return values


def are_day_numbers(values: Floats, least: int = 10_000, most: int = 60_000) -> bool:
    if values[0] < least:  # settles it at once for most columns
        return False
    return bool(least <= np.fmin.reduce(values) and np.fmax.reduce(values) < most)


def from_day_numbers(days: Floats) -> Floats:
    return np.asarray(np.rint((days - _SPREADSHEET_1970) * DAY))


def spelled_out(text: str) -> str:
    """A day number as the date that a spreadsheet would show. Any other text stays as it is."""
    if not DAY_NUMBER.fullmatch(text):
        return text
    return str(from_day_numbers(np.array(text.replace(",", "."), float)).astype("datetime64[s]"))


def parse_date(text: str) -> Date | None:
    if _ISO.match(text):
        try:
            return Date(moment := seconds(datetime.fromisoformat(text)), moment)
        except ValueError:
            pass
    if not (match := _DATE.fullmatch(text.lower())):
        return None
    first, mark, second, last, *spelled, time = match.groups("")
    if (clock := clock_seconds(time) if time else 0) is None:
        return None
    if not first:
        year, month, day, early_day, late_month, early_month, late_day, late_year = spelled
        number = int(month or _MONTHS.get(late_month or early_month, 0))
        ways = [_day(year or late_year, number, day or early_day or late_day)] * 2
    elif len(first) == 4:
        ways = [_day(first, int(second), last)] * 2
    elif mark != "/" and len(last) < 4 and len(first + second) < 4:
        return None  # a version or a plot number, such as 1.2.10
    else:
        ways = [_day(last, int(second), first), _day(last, int(first), second)]
        if mark == "." and not math.isnan(sum(ways)):
            ways[1] = ways[0]  # wherever dates have dots, the day comes before the month
    year_first = _day(first, int(second), last) if len(first) == 2 else math.nan
    short_year = len(last if len(first) < 4 and first else spelled[-1]) in (1, 2)
    date = Date(ways[0] + clock, ways[1] + clock, year_first + clock, short_year)
    return None if math.isnan(date.value("day")) else date


def _day(year: str, month: int, day: str) -> float:
    century = {2: 1900 if int(year) >= 40 else 2000, 4: 0}
    try:
        return seconds(datetime(century[len(year)] + int(year), month, int(day)))
    except (KeyError, ValueError):
        return math.nan


def strptime_format(java_pattern: str) -> str:
    """Translate an ARFF date format, which is in the notation of Java's SimpleDateFormat."""

    def translate(match: re.Match[str]) -> str:
        if match[2]:
            return _JAVA_FIELDS.get(match[0]) or _JAVA_FIELDS.get(match[2], match[0])
        return match[1] or "'"

    return re.sub(r"'([^']*)'|([A-Za-z])\2*", translate, java_pattern.replace("%", "%%"))
