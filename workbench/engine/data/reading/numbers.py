"""Numbers as people spell them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.reading.times import parse_seconds, with_colon
from workbench.engine.data.reading.units import HOURS, MONEY, MULTIPLIER, SECONDS
from workbench.engine.runtime.arrays import Bools, Floats

ALWAYS_MISSING = frozenset({"", "?"})
"""Missing in any column."""
SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
)
COMMON_MARKS = ALWAYS_MISSING | {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", ".", "-"}
"""Missing among numbers, and usual enough to be worth handling at full speed."""
PLAIN = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_MARK = re.compile(
    r"[-–—.?*_/]*|n[./]?[adr]\.?|-?nan|nat|null|nil|missing|unknown|\\n|<na>|#+|#[\w/.]+[!?]|#n/[ad]"
    r"|#nv|not (?:available|measured|recorded)",
    re.IGNORECASE,
)
_INFINITY = re.compile(r"[-+−]?(?:inf|infinity|∞)", re.IGNORECASE)
_UNDETECTED = re.compile(
    r"b[dq]l|blq|b?l?lo[dq]|(?:< ?|below )(?:l?lo[dq]|m?dl|detection(?: limit)?|limit)"
    r"|(?:not |un|non-?)detect(?:ed|able)?|traces?|tr\.?|n\.?q\.?|not quantifi(?:ed|able)",
    re.IGNORECASE,
)
_DASHES = str.maketrans("−–‐‑", "----")
_NUMBER = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥])? *(?P<open>\()?(?P<sign>[-+])? ?(?P<money>{MONEY})? ?(?P<inner>-)?"
    r"(?P<digits>[0-9][0-9.,' ’]*?|[.,][0-9]+)"
    r"(?:(?:[eE]|[dD](?=[-+])| ?[x×] ?10\^?)(?P<power>[-+]?[0-9]+))?"
    r"(?P<minus>-)?(?: ?(?:±|\+/-) ?[0-9.,]+)?"
    rf"(?P<unit> ?[%‰]| ?{MONEY}|(?(money) ?{MULTIPLIER}|(?!))| ?°[CF]?| [^\W\d][\w/]{{0,7}}"
    rf"|(?:[kmuμn]?g|[muμ][lL]|[kcmuμn]m)(?:/\w{{1,4}})?|{'|'.join(SECONDS)})?(?(open)\))[*†]*"
)
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}([{other}' ’])(?:\d{{2,3}}\1)*\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}


class Number(NamedTuple):
    with_point: float
    """Its value if the decimal mark is a point; NaN if it cannot be."""
    with_comma: float
    bound: str = ""
    """`<` or `>`, for a value outside an instrument's range. `<0` stands for no stated limit."""
    unit: str = ""

    def value(self, decimal: str) -> float:
        first, second = self[1::-1] if decimal == "comma" else self[:2]
        return second if math.isnan(first) else first

    @property
    def ambiguous(self) -> bool:
        """Whether its value depends on which mark is the decimal mark."""
        return abs(self.with_point - self.with_comma) > 0


def is_mark(text: str) -> bool:
    """Whether this is a way to say that a number or a date is missing."""
    return _MARK.fullmatch(text) is not None


def parse_number(text: str) -> Number | None:
    if PLAIN.fullmatch(text) and text[-4:-3] != "." and "e" not in text.lower():
        value = float(text)  # most cells, and far quicker
        return Number(value, math.nan if "." in text else value)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_DASHES)
    text = with_colon(text)
    match = _NUMBER.fullmatch(text) if len(text) < 400 else None
    if not match:
        if text[:1] in "-P0123456789" and (seconds := parse_seconds(text)) is not None:
            return Number(seconds / 3600, seconds / 3600, unit=HOURS)
        if _UNDETECTED.fullmatch(text):
            return Number(0, 0, "<")
        return Number(math.inf, math.inf) if _INFINITY.fullmatch(text) else None
    bound, bracket, sign, money, inner, digits, power, minus, unit = match.groups("")
    sign = "-" if bracket or inner or minus else sign
    values = []
    for mark, pattern in _DIGITS.items():
        if form := pattern.fullmatch(digits):
            bare = digits.replace(form[1], "") if form[1] else digits
            values.append(float(f"{sign}{bare.replace(mark, '.')}e{power or 0}"))
        else:
            values.append(math.nan)
    if math.isnan(values[0]) and math.isnan(values[1]):
        return None
    bound = bound[:1].replace("≤", "<").replace("≥", ">")
    unit = unit.replace(" ", "")
    if money:  # $5M and 5 M$ have one unit, and $5k has another.
        unit = (unit if re.fullmatch(MULTIPLIER, unit) else "") + money.replace(" ", "")
    is_time = len(unit) > 1 and unit.lower() in SECONDS  # M and S are other units than m and s
    return Number(values[0], values[1], bound, unit.lower() if is_time else unit)


def values_of(numbers: Iterable[Number | None], decimal: str) -> Floats:
    return np.array([number.value(decimal) if number else math.nan for number in numbers])


def fractions_among_percents(numbers: Sequence[Number | None], values: Floats) -> Bools:
    """A spreadsheet stores 45% as 0.45, but keeps a typed <5% as text. Find those stored."""
    bare = np.array([bool(n and not n.unit) for n in numbers]) & np.isfinite(values) & (values != 0)
    size = np.median(np.abs(values[bare])) if bare.any() else math.inf
    # As percents, they would lie under a stated limit, or far below one that was typed.
    typed = ((n.bound, v) for n, v in zip(numbers, values, strict=True) if n and n.unit == "%")
    fit = size <= 1 and any(value > (1 if bound == "<" else 10) * size for bound, value in typed)
    return np.asarray(bare & fit)


def decimal_shown(numbers: Iterable[Number | None]) -> str:
    """Return `point` or `comma`, by the numbers that can be read in only one way, or else ""."""
    lead = sum(
        math.isnan(number.with_comma) - math.isnan(number.with_point)
        for number in numbers
        if number
    )
    return "point" if lead > 0 else "comma" if lead < 0 else ""
