"""Units in cells and in headings. Metric prefixes and units of time can be converted."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction

HOURS = "decimal hours"
"""The unit of times of day, and of durations that are not all in one unit."""
MONTH = 2_629_800
"""In seconds: a twelfth of a year of 365.25 days."""
TIME_UNITS = {
    12 * MONTH: ("y", "yr", "yrs", "year", "years"),
    MONTH: ("mo", "month", "months"),
    604_800: ("w", "wk", "wks", "week", "weeks"),
    86_400: ("d", "day", "days"),
    3600: ("h", "hr", "hrs", "hour", "hours"),
    60: ("m", "min", "mins", "minute", "minutes"),
    1: ("s", "sec", "secs", "second", "seconds"),
}
SECONDS = {HOURS: 3600} | {name: size for size, names in TIME_UNITS.items() for name in names}
MULTIPLIER = "(?:[kKMB]|mn?|bn|Mio|Mrd)"
"""Of money, as in 12 k€ or $3.5bn. It stays a part of the unit."""
MONEY = f"(?:{MULTIPLIER} ?|US|[ACR])?[$€£¥₹₩₽₺₪]"
_POWERS = {"k": 3, "": 0, "d": -1, "c": -2, "m": -3, "u": -6, "μ": -6, "mc": -6, "n": -9, "p": -12}
_UNIT = re.compile(f"({'|'.join(_POWERS)})(g|[lL]|m|s|mol|M|I?U|V|A|W|J|Hz|Pa|Bq|Gy|Sv)")
_OTHER_UNIT = re.compile(
    rf"{MONEY}|[%‰K]|°[CF]?|pp[mbt]|lbs?|oz|in|ft|mi|ha|min|h|hrs?|mmHg|bar|psi|k?cal"
    r"|(?:inche|second|minute|hour|day|week|month|year)s|[kcm]?m[23]"
)
# A lone letter at the end of a name is more often an index, as in `probe_A`.
_NAME_AND_UNIT = re.compile(r"(.+?)[ _]*[(\[](.+)[)\]]|(.+?),?[ _]([^ _]{2,}|[gmsh%])")


def factor(unit: str, wanted: str) -> Fraction | None:
    """What turns a number in this unit into one in the wanted unit, if anything does."""
    if unit in SECONDS and wanted in SECONDS:  # Only beside a time does m stand for minutes.
        return Fraction(SECONDS[unit], SECONDS[wanted])
    (bases, size), (wanted_bases, wanted_size) = _parse(unit), _parse(wanted)
    return size / wanted_size if bases == wanted_bases else None


def scaled(values: Iterable[float], by: Fraction | int) -> list[float]:
    """Unlike a product of floats, this gives just what would have been typed."""
    # The last digits of 2h 5m in hours are rounding, and must not show in its 125 minutes.
    times = Context(15 if by.denominator == 1 and by != 1 else 28).multiply
    return [float(times(Decimal(repr(float(v))), by.numerator) / by.denominator) for v in values]


def without_prefixes(value: float, unit: str) -> str:
    """One spelling for an amount, whichever prefixes its unit has."""
    bases, size = _parse(unit)
    return f"{scaled([value], size)[0]} {'/'.join(bases)}"


def as_unit(text: str) -> str:
    """The unit that a text such as `[mg/L]` stands for, or an empty string."""
    unit = unicodedata.normalize("NFKC", text).strip("()[] ")
    first = unit.partition("/")[0]
    return unit if _UNIT.fullmatch(first) or _OTHER_UNIT.fullmatch(first) else ""


def split_unit(name: str) -> tuple[str, str]:
    """Split a name such as `mass (mg)` or `mass_mg`. The unit is empty if it has none."""
    match = _NAME_AND_UNIT.fullmatch(name)
    if match and (unit := as_unit(match[2] or match[4])):
        return match[1] or match[3], unit
    return name, ""


def _parse(unit: str) -> tuple[list[str], Fraction]:
    """The unit's parts without their prefixes, and the factor that those amount to."""
    bases, size = [], Fraction(1)
    for position, part in enumerate(unit.split("/")):
        power = -1 if position else 1
        if match := _UNIT.fullmatch(part):
            part = "L" if match[2] == "l" else match[2]
            size *= Fraction(10) ** (_POWERS[match[1]] * power)
        elif part in SECONDS:
            part, size = "s", size * Fraction(SECONDS[part]) ** power
        bases.append(part)
    return bases, size
