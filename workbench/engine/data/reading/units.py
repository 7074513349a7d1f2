"""Units in cells and in headings. Those that differ only in metric prefixes can be converted."""

import re
import unicodedata
from decimal import Decimal

_POWERS = {"k": 3, "": 0, "d": -1, "c": -2, "m": -3, "u": -6, "μ": -6, "mc": -6, "n": -9, "p": -12}
_UNIT = re.compile(f"({'|'.join(_POWERS)})(g|[lL]|m|s|mol|M|I?U|V|A|W|J|Hz|Pa|Bq|Gy|Sv)")
_OTHER_UNIT = re.compile(
    r"[%‰$€£¥K]|°[CF]?|pp[mbt]|lbs?|oz|in|ft|mi|ha|min|h|hrs?|mmHg|bar|psi|k?cal"
    r"|(?:inche|second|minute|hour|day|week|month|year)s|[kcm]?m[23]"
)
# A lone letter at the end of a name is more often an index, as in `probe_A`.
_NAME_AND_UNIT = re.compile(r"(.+?)[ _]*[(\[](.+)[)\]]|(.+?),?[ _]([^ _]{2,}|[gmsh%])")


def powers_of_ten(units: set[str], wanted: str) -> dict[str, int] | None:
    """Return the power of ten that turns each unit into the wanted one, or None if one has none."""
    parsed = {unit: _parse(unit) for unit in units}
    base, power = _parse(wanted)
    if any(other != base for other, _ in parsed.values()):
        return None
    return {unit: own - power for unit, (_, own) in parsed.items()}


def shifted(value: float, power: int) -> float:
    """Move the decimal mark. Unlike a product, this gives just what would have been typed."""
    return float(Decimal(repr(float(value))).scaleb(power))


def without_prefixes(value: float, unit: str) -> str:
    """One spelling for an amount, whichever prefixes its unit has."""
    bases, power = _parse(unit)
    return f"{shifted(value, power)} {'/'.join(bases)}"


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


def _parse(unit: str) -> tuple[list[str], int]:
    """The unit's parts without their prefixes, and the power of ten that those amount to."""
    bases, power = [], 0
    for position, part in enumerate(unit.split("/")):
        if match := _UNIT.fullmatch(part):
            power += _POWERS[match[1]] * (-1 if position else 1)
            part = "L" if match[2] == "l" else match[2]
        bases.append(part)
    return bases, power
