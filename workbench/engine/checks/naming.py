"""The groups that a column of names can hint at, apart from its own repeated values."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from workbench.engine.data.identifiers import is_whole, names_rows
from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Floats

_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_TRIED_LABELS = 2000
PARTS_KEPT = (slice(-3), slice(-2), slice(-1), slice(2, None), slice(1, None))
"""Which of a name's numbers and words form its stem. Those that give larger groups come first."""


def tokens_of(name: str) -> list[str]:
    """The numbers and the words of a name."""
    return _TOKEN.findall(name.casefold())


def name_stems(column: Column) -> Iterator[Floats]:
    """Each way to give names such as M01_1 and M01_2 one number, by leaving off an end of them."""
    if not column.labels:
        if not names_rows(column.name) or is_whole(column.values):
            return
        column = column.as_nominal()  # Such as 12.1 and 12.2.

    tried = column.labels[:_TRIED_LABELS]
    telling = _telling_places([tokens_of(label) for label in tried])

    def stems(labels: Sequence[str], part: slice) -> list[str]:
        def stem(label: str) -> str:
            tokens = tokens_of(label)
            tokens = list(compress(tokens, telling)) if len(tokens) == len(telling) else tokens
            return " ".join(tokens[part]) or label

        return list(map(stem, labels))

    for part in PARTS_KEPT:
        found = set(stems(tried, part))
        # A few stems of words alone, such as 'control female', are kinds of row and not subjects.
        numbered = any(character.isdigit() for stem in found for character in stem)
        if (4 if numbered else 10) <= len(found) <= 0.75 * len(tried):
            yield column.by_label(np.unique(stems(column.labels, part), return_inverse=True)[1])


def _telling_places(names: list[list[str]]) -> list[bool]:
    """Which parts of such names can name a sample: neither a fixed part nor a row counter."""
    if len({len(tokens) for tokens in names}) != 1:
        return []
    counts = [len(set(tokens)) for tokens in zip(*names, strict=True)]
    telling = [1 < count < len(names) for count in counts]
    return telling if sum(telling) > 1 else []


def filled_down(column: Column) -> Floats | None:
    """Repeat each id down its empty cells, if it seems typed only on a subject's first row."""
    typed = np.flatnonzero(~column.is_missing)
    if not 4 <= len(typed) <= 0.7 * len(column.values) or typed[0] > 0:
        return None
    if len(np.unique(column.values[typed])) < 0.9 * len(typed):
        return None
    return np.repeat(column.values[typed], np.diff(typed, append=len(column.values)))
