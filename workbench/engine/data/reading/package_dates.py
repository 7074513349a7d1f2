"""SPSS, Stata and SAS store dates as numbers. Only a variable's display format tells them apart.

pyreadstat knows fewer of these formats, and refuses a whole file for one date out of range.
"""

import re
from collections.abc import Callable

import numpy as np

from workbench.engine.data.table import DAY, Kind
from workbench.engine.runtime.arrays import Floats

_YEAR_1, _YEAR_10000 = -62_135_596_800, 253_402_300_800
_YEAR_1960, _SPSS_ORIGIN = -315_619_200, -12_219_379_200
_TIME_UNIT = 3600
"""Times of day and durations are in hours."""


def _from_months(months: Floats) -> Floats:
    """Seconds since 1970, from months since 1960."""
    whole = np.nan_to_num(months - 120).clip(-1e6, 1e6).astype(np.int64).astype("datetime64[M]")
    return np.where(np.isnan(months), np.nan, whole.astype("datetime64[s]").astype(np.int64))


def _from_days(days: Floats) -> Floats:
    return days * DAY + _YEAR_1960


_Conversion = tuple[str, Kind, Callable[[Floats], Floats]]
_FORMATS: dict[str, tuple[_Conversion, ...]] = {
    "SPSS": (
        (
            r"([AEJS]?DATE|DATETIME|YMDHMS|(Q|MO|WK)YR)[\d.]*",
            Kind.DATE,
            lambda seconds: seconds + _SPSS_ORIGIN,
        ),
        (r"[DM]?TIME[\d.]*", Kind.NUMERIC, lambda seconds: seconds / _TIME_UNIT),
    ),
    "Stata": (
        (r"%-?t[cC][Hh][HhMmSsAaPp:._]*", Kind.NUMERIC, lambda ms: ms / 1000 % DAY / _TIME_UNIT),
        (r"%-?t[cC].*", Kind.DATE, lambda ms: ms / 1000 + _YEAR_1960),
        (r"%-?t?d.*", Kind.DATE, _from_days),
        (r"%-?tw.*", Kind.DATE, lambda n: _from_months(n // 52 * 12) + n % 52 * 7 * DAY),
        (r"%-?tm.*", Kind.DATE, _from_months),
        (r"%-?tq.*", Kind.DATE, lambda quarters: _from_months(3 * quarters)),
        (r"%-?th.*", Kind.DATE, lambda halves: _from_months(6 * halves)),
    ),
    "SAS": (
        (
            r"(?i)(DATETIME|(DATE|MDY)AMPM|DT(DATE|MONYY|WKDATX)|NLDATM[A-Z]?|(E|B|IS)8601D[TNZX])"
            r"[\d.]*",
            Kind.DATE,
            lambda seconds: seconds + _YEAR_1960,
        ),
        (
            r"(?i)(DATE|(DDMMYY|MMDDYY|YYMMDD|YYMM|MMYY|YYQ|NLDATE)[A-Z]?|MONYY|YYMON|JULIAN"
            r"|(WEEK|WORD)DAT[EX]|(E|B|IS)8601DA)[\d.]*",
            Kind.DATE,
            _from_days,
        ),
        (
            r"(?i)(TIME|TIMEAMPM|TOD|HHMM|MMSS|(E|B|IS)8601TM)[\d.]*",
            Kind.NUMERIC,
            lambda seconds: seconds / _TIME_UNIT,
        ),
    ),
}


def as_time(numbers: Floats, package: str, shown_as: str) -> tuple[Kind, Floats] | None:
    """Dates as seconds since 1970, and times as numbers. None if the format shows neither."""
    for pattern, kind, convert in _FORMATS[package]:
        if re.fullmatch(pattern, shown_as):
            values = convert(numbers.clip(-1e18, 1e18))
            if kind is Kind.DATE:
                values[(values < _YEAR_1) | (values >= _YEAR_10000)] = np.nan
            return kind, values
    return None
