"""Tells labels that only look like numbers: ratios, wells, ids and codes."""

import re
from itertools import filterfalse

import numpy as np

from workbench.engine.data.identifiers import is_whole, names_rows, names_units, words_of
from workbench.engine.data.reading.cells import Spelled
from workbench.engine.data.reading.numbers import is_mark, parse_number
from workbench.engine.runtime.arrays import Floats

_WELL = re.compile(r"[1-9]\d{0,2}[A-P]\d\d?")
"""A plate and a well, or a clone. Those of row E look like numbers."""
LETTERED = re.compile(r"[A-Za-z]{1,2}[-_]?\d+|\d+[-_]?[A-Za-z]{1,2}\d*")
_WELL_NAME = re.compile(r"well|plate|clone|sample|position|(?<![a-z])id\b", re.IGNORECASE)
_RATIO = re.compile(r"(?:(?:[1-9]\d{0,8}|0):)+(?:[1-9]\d{0,8}|0)")
_DOTTED = re.compile(r"\d+\.\d+")
_CODE = re.compile(r"0[0-9]+|[0-9]{16,400}")


def may_be_code(name: str, text: str) -> bool:
    """Whether a column that starts with this number must keep its spellings for `are_codes`."""
    return bool(_WELL.fullmatch(text)) or ("." in text and names_units(name))


def are_codes(column: Spelled, values: Floats) -> bool:
    """`values` are the numbers that the cells would give."""
    name, texts = column.name, list(filterfalse(is_mark, column.texts))
    if _are_ratios(name, texts):
        column.note("Ratios were kept as labels, and not read as times", texts[0])
        return True
    if all(map(_WELL.fullmatch, texts)):
        if _WELL_NAME.search(name) or any("E" not in text for text in texts):
            return True
        column.note(
            "Cells such as 1E2 were read as numbers. If they name wells, set the import option to "
            "keep their column as labels, as typed"
        )
    if names_units(name) and len(np.unique(values)) < len({*filter(_DOTTED.fullmatch, texts)}):
        column.note("Codes such as 1.1 and 1.10 were kept apart, as labels")
        return True
    if not is_whole(values):
        return False
    for code in filter(_CODE.fullmatch, texts):
        if code[0] == "0" or int(code) > 2**53:
            column.note("Codes were kept as labels, with all their digits", code)
            return True
    return names_rows(name) and any(map(LETTERED.fullmatch, texts))  # 200b is one more id


def _are_ratios(name: str, texts: list[str]) -> bool:
    """Times pad their parts with zeros, as in 6:05. Where none does, a sign of ratios decides."""
    paired = [text for text in texts if ":" in text]
    if 2 * len(paired) <= len(texts) or not all(map(_RATIO.fullmatch, paired)):
        return False
    parts = [list(map(int, text.split(":"))) for text in paired]
    return (
        not {"ratio", "dilution", "titre", "titer"}.isdisjoint(words_of(name))
        or not all(map(parse_number, paired))
        or all(first == 1 and len(rest) == 1 for first, *rest in parts)
        or 2 * sum(sum(numbers) == 100 for numbers in parts) > len(parts)
    )
