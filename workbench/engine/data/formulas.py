"""The guard that keeps a spreadsheet from running text as a formula, and its removal."""

import re

GUARD = "'"
NUMBER = re.compile(r"[-+]?[\d,]*\.?\d+(?:[eE][-+]?\d+)?%?", re.ASCII)
# Text that already looks guarded is guarded again, so that reading it back restores it.
_FORMULA = re.compile(rf"{GUARD}*(\s*[-+=@].+)", re.DOTALL)


def guarded(text: str, guard: str = GUARD) -> str:
    """Put the guard before text that a spreadsheet would take for a formula."""
    return guard + text if _needs_guard(text) else text


def unguarded(text: str) -> str:
    """Undo `guarded`."""
    return text[1:] if text[:1] == GUARD and _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    formula = _FORMULA.fullmatch(text)
    return formula is not None and not NUMBER.fullmatch(formula[1])
