"""Times of day and durations. pandas.to_timedelta would misread `1,5 h` and `PT1.5H`."""

import re

from workbench.engine.data.reading.units import TIME_UNITS
from workbench.engine.data.table import DAY

_CLOCK = re.compile(
    r"(?:(\d{1,5}) days?,? )?(\d{1,4}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt|h|hrs?|uhr)?(?:([-+])([01]?\d):?([0-5]\d)?)?"
)
# pM is picomolar.
_NO_COLON = re.compile(r"(0?[1-9]|1[0-2])(?:\.([0-5]\d))? ?([ap]\.?m\.?|[AP]\.?M\.?)")
_SLOT = re.compile(r"\d+:\d\d ?-[\d:]{1,5}(?<!\d{4})")  # 9:30-10:00 has no time zone
_AMOUNT = r"(?:(\d{{1,9}}(?:[.,]\d+)?) ?(?:{})(?:,| and)? ?)?"
_DURATION = re.compile("".join(_AMOUNT.format("|".join(names)) for names in TIME_UNITS.values()))
_ISO_DURATION = re.compile(r"P([\d.,WD]*)(?:T([\d.,HMS]+))?")


def with_colon(text: str) -> str:
    """Spell 9 am as 9:00 am, and 9.30 am as 9:30 am, so that neither is a number and a unit."""
    match = _NO_COLON.fullmatch(text)
    return f"{match[1]}:{match[2] or '00'} {match[3]}" if match else text


def clock_seconds(text: str) -> float | None:
    """The seconds since midnight, in UTC if a time zone is given."""
    if not (match := _CLOCK.fullmatch(text)):
        return None
    days, hour, minute, second, fraction, half, sign, *zone = match.groups("")
    if fraction and not second:
        hour, minute, second = "0", hour, minute  # a stopwatch's 12:30.5
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    ahead = 60 * int(f"{sign}0{zone[0]}") + int(f"{sign}0{zone[1]}")
    seconds = float(f"0{second}{fraction.replace(',', '.')}")
    return DAY * int(days or 0) + 60 * (60 * hours + int(minute) - ahead) + seconds


def parse_seconds(text: str) -> float | None:
    """A time such as 6:30, or a duration such as 1h 30m or PT90M. 90 min is a number and a unit."""
    if text.startswith("-") and "," not in text:  # in -1 day, 23:00 only the day is negative
        return None if (seconds := parse_seconds(text.lstrip("-"))) is None else -seconds
    if ":" in text:
        seconds = None if _SLOT.fullmatch(text) else clock_seconds(text.lower())
        return seconds % DAY if seconds and ("+" in text or "-" in text) else seconds
    iso = _ISO_DURATION.fullmatch(text)
    spelled = "".join(iso.groups("")) if iso else re.sub(r"^\d+h\d\d$", r"\g<0>m", text)
    if not (match := _DURATION.fullmatch(spelled.lower())):
        return None
    parts = [part for part in zip(match.groups(), TIME_UNITS, strict=True) if part[0]]
    # One part alone may be a name, such as 3D or 16S.
    if len(parts) < (1 if iso else 2):
        return None
    return sum(float(amount.replace(",", ".")) * size for amount, size in parts)
