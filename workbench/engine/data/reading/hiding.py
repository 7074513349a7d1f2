"""Every form of file is brought to one plain form, which pandas parses at full speed.

In that form a line is a row and nothing is quoted. Inside a cell, each character that could
mean something else is hidden behind a control character.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

_SPECIAL = "\n\r\t ,;|{}#%?'"
_HIDDEN = "".join(map(chr, range(0x0E, 0x1B)))
HIDDEN_NEWLINE = _HIDDEN[0]
LITERAL = "\x01"
"""Stands for nothing. It keeps a quoted cell from being taken for a missing value."""
CONTINUED = "\x02"
"""Stands in for the later lines of a cell that has several, so that lines keep their numbers."""
EPOCH = "\x03"
"""A date that a sparse row leaves out."""
PADDING = "0\v"
"""Ends a workbook's stored 1.234, lest it be taken for thousands. The blank tells it from text."""
RESERVED = f"\0{LITERAL}{CONTINUED}{EPOCH}{_HIDDEN}"
"""Dropped from every file. They are no text, but old exports pad with some of them."""
_HIDE = str.maketrans(_SPECIAL, _HIDDEN, RESERVED)
_REVEAL = str.maketrans(_HIDDEN + "\xa0", _SPECIAL + " ", LITERAL)
_has_special = re.compile(f"[{re.escape(_SPECIAL + RESERVED)}]").search


def hide(text: str) -> str:
    """Replace each special character of a cell with the control character that stands for it."""
    return text.translate(_HIDE) if _has_special(text) else text


def replaced(pattern: str, change: Callable[[str], str], text: str) -> str:
    """Like `re.sub`, but `change` sees each distinct match once. The pattern has no groups."""
    parts = re.split(f"({pattern})", text)
    parts[1::2] = map(cache(change), parts[1::2])
    return "".join(parts)


def reveal(cell: str) -> str:
    """Undo `hide`. Only blanks that were inside quotes survive at the cell's ends."""
    cell = cell.strip()
    if cell.isascii() and cell.isprintable():
        return cell
    return unicodedata.normalize("NFC", cell.translate(_REVEAL))
