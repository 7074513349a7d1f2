"""Names and counts inside sentences about a table."""

import math
from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 3) -> str:
    """Quote and join names, as in 'a', 'b' and 'c', or 'a', 'b', 'c' and 17 more."""
    parts = [f"'{shortened(name)}'" for name in names[:most]]
    if len(names) > most:
        parts.append(f"{len(names) - most:,} more")
    return joined(parts)


def joined(items: Sequence[str]) -> str:
    """Join items as in a sentence: a, b and c."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def trimmed(label: str) -> str:
    """Remove the spaces around a label, and reduce each run of spaces within it to one."""
    return " ".join(label.split())


def shortened(name: str, most: int = 40) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def counted(count: int, noun: str) -> str:
    """Write a count with its noun in the singular or plural, as in "3 rows"."""
    plural = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{plural}"


def count_text(count: float) -> str:
    """Weighted rows need not add up to a whole number."""
    return f"{count:,.1f}".removesuffix(".0")


def amount_format(size: float, digits: int = 3) -> str:
    """Return the format that gives an amount of this size at least so many significant digits."""
    if not math.isfinite(size) or not size:
        return "z.0f"
    magnitude = math.floor(math.log10(abs(size)))
    return f"z,.{max(digits - 1 - magnitude, 0)}f" if -5 <= magnitude < 12 else f"z.{digits - 1}e"


def level_format(level: float, step: float) -> str:
    """Return a format of four digits, or of more if a change by `step` would not show in those."""
    return amount_format(min(abs(level), 100 * step) or level, 4)


def signed(number: float, digits: int) -> str:
    """Write a number as a term of a sum, with its sign set apart."""
    return f"{'−' if number < 0 else '+'} {abs(number):.{digits}g}"
