"""Metric units that differ only in their prefixes, such as mg/L and µg/mL."""

import re

_POWERS = {"k": 3, "": 0, "d": -1, "c": -2, "m": -3, "u": -6, "μ": -6, "mc": -6, "n": -9, "p": -12}
_UNIT = re.compile(f"({'|'.join(_POWERS)})(g|[lL]|m|s|mol|M|I?U|V|A|W|J|Hz|Pa|Bq|Gy|Sv)")


def powers_of_ten(units: set[str], wanted: str) -> dict[str, int] | None:
    """Return the power of ten that turns each unit into the wanted one, or None if one has none."""
    parsed = {unit: _parse(unit) for unit in units}
    base, power = _parse(wanted)
    if any(other != base for other, _ in parsed.values()):
        return None
    return {unit: own - power for unit, (_, own) in parsed.items()}


def _parse(unit: str) -> tuple[list[str], int]:
    """The unit's parts without their prefixes, and the power of ten that those amount to."""
    bases, power = [], 0
    for position, part in enumerate(unit.split("/")):
        if match := _UNIT.fullmatch(part):
            power += _POWERS[match[1]] * (-1 if position else 1)
            part = "L" if match[2] == "l" else match[2]
        bases.append(part)
    return bases, power
