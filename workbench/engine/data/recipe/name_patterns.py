"""Patterns with wildcards, which pick a part out of a name.

They are easier to write than regular expressions, and cannot take exponential time: as in
`fnmatch`, what follows a star is matched at its first place, and never tried again.
"""

import re
from collections.abc import Callable

from workbench.engine.runtime.errors import UserError

_LONGEST_PATTERN = 100
_LONGEST_NAME = 1000
_WILDCARDS = {"?": ".", "#": r"\d++", "@": r"[^\W\d_]++", "(": "()", ")": "()"}


def part_finder(pattern: str) -> Callable[[str], str]:
    """Return a function that gives a name's part, which is empty if the name does not fit."""
    if len(pattern) > _LONGEST_PATTERN:
        raise UserError(f"A pattern can have at most {_LONGEST_PATTERN} characters.")
    signs = re.findall(r"\\.|.", pattern, re.DOTALL)
    if [sign for sign in signs if sign in ("(", ")")] != ["(", ")"]:
        raise UserError("Put one pair of round brackets around the part to take, as in *_(#).")
    stretches = [""]
    for sign in signs:
        if sign == "*":
            stretches.append("")
        else:
            stretches[-1] += _WILDCARDS.get(sign) or re.escape(sign[-1])
    stretches[-1] += r"\Z"
    first, *starred = stretches
    whole = re.compile(first + "".join(f"(?>.*?{stretch})" for stretch in starred), re.DOTALL)

    def part(name: str) -> str:
        match = whole.match(name) if len(name) <= _LONGEST_NAME else None
        return name[match.start(1) : match.start(2)] if match else ""

    return part
