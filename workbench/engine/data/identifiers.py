"""Spotting columns that name rows or subjects, from their names and their values."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.engine.data.table import Column, Kind
from workbench.engine.data.wording import trimmed
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.foreground import give_way

_ID_WORDS = {"id", "ids", "identifier", "uuid", "guid", "barcode", "accession"}
_NAMING_WORDS = {
    *("subject", "subj", "patient", "participant", "person", "individual", "animal", "donor"),
    *("sample", "specimen", "case", "record", "row", "obs", "observation", "speaker", "mouse"),
    *("no", "nr", "num", "number", "code", "name", "index", "serial", "unnamed", "#"),
}
_MANY_SUBJECTS = 20
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#")
_RUN_ON_ID = re.compile(f"({'|'.join(sorted(_NAMING_WORDS))})id")


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _says_id(name: str) -> bool:
    words = _words(name)
    # Not ID1 or id_2, which are more often genes or items of a questionnaire.
    return (
        bool(words)
        and not name[-1].isdigit()
        and bool({words[0], words[-1]} & _ID_WORDS or _RUN_ON_ID.fullmatch(words[-1]))
    )


def names_rows(name: str) -> bool:
    """True of 'PatientID', 'subject' and 'Sample no.', but not of 'number of eggs' or 'sample3'."""
    words = _words(name)
    plain = bool(words) and _NAMING_WORDS.issuperset(words) and not name[-1].isdigit()
    return plain or _says_id(name)


def is_whole(values: Floats) -> bool:
    return not np.any(values > np.floor(values))


def _could_name(column: Column) -> bool:
    if column.kind is Kind.NUMERIC:
        # The first rows settle it for nearly every measurement.
        return is_whole(column.values[:50]) and is_whole(column.values)
    return column.kind is not Kind.DATE


def is_identifier(column: Column, *, first: bool = False) -> bool:
    """Whether the column is a row number or a code. `first`: it leads the table, as those do."""
    give_way()
    if not _could_name(column):
        return False
    known = column.values[~column.is_missing]
    distinct = np.unique(known)
    count = len(distinct)
    if count < max(3, 0.9 * len(known)):
        return False
    if names_rows(column.name):
        return True
    if column.kind is not Kind.NUMERIC:
        return count >= 10
    span = float(distinct[-1]) - float(distinct[0]) + 1
    if count >= 10 and np.all(np.diff(known) >= 0):
        return bool(span <= 2 * count or (first and count == len(known)))
    return bool(count >= 20 and span <= 1.1 * count)


def is_repeating_id(column: Column) -> bool:
    """Whether it is named like an id, and has too many values to code a treatment or a sex."""
    if not _says_id(column.name) or not _could_name(column):
        return False
    return len(np.unique(column.values[~column.is_missing])) >= 10


def leaking_columns(columns: Sequence[Column], target: Column) -> list[Column]:
    """Return the repeating identifiers whose rows tend to share a class, best group first."""
    rows = np.flatnonzero(~target.is_missing)
    readings = [np.unique(cells[rows], return_inverse=True)[1] for cells in _readings(target)]
    found = [
        column
        for column in filter(_could_name, columns)
        if any(_leaks(column, column.values[rows], classes) for classes in readings)
    ]
    # Of nested identifiers, such as samples within patients, the coarsest keeps both together.
    return sorted(
        found,
        key=lambda c: (not names_rows(c.name), c.kind is Kind.NUMERIC, len(np.unique(c.values))),
    )


def _readings(target: Column) -> list[Floats]:
    """The classes as typed; and, if 'Ill' and 'ill ' may be one, merged."""
    plain = [trimmed(label).casefold() for label in target.labels]
    codes = {label: code for code, label in enumerate(plain)}
    if len(codes) == len(plain):
        return [target.values]
    return [target.values, target.by_label([codes[label] for label in plain])]


def _leaks(column: Column, values: Floats, classes: Ints) -> bool:
    give_way()
    known = ~np.isnan(values)
    values, classes = values[known], classes[known]
    sizes = np.unique(values, return_counts=True)[1]
    repeated = sizes > 1
    if np.count_nonzero(repeated) < 4:
        return False
    named = names_rows(column.name)
    shares = np.bincount(classes) / len(classes)
    class_count = int(np.count_nonzero(shares))
    chance_of_differing = float(1 - shares @ shares)
    # With about as many values as classes, it is the class under another name.
    if class_count < 2 or len(sizes) < 2 * class_count:
        return False
    if not named and (
        len(sizes) < max(10, 3 * class_count)
        or sizes[repeated].sum() < len(values) / 2
        or sizes.max() > len(values) / 4
        or np.count_nonzero(repeated) * chance_of_differing < 3
    ):
        return False

    likeness = _Likeness(values, classes, sizes, chance_of_differing)
    in_blocks = np.count_nonzero(np.diff(values)) < len(sizes)
    if likeness.differing <= chance_of_differing * (0.5 if named else 0.1):
        # A strong measurement sorts the classes too, but it does so in long stretches of its
        # range, and its rows do not stand in blocks.
        many_changes = max(class_count + 2, len(sizes) * chance_of_differing / 2)
        return bool(named or column.labels or in_blocks or likeness.class_changes >= many_changes)
    # A subject's class may change now and then. Less likeness will do for what looks like subjects.
    if len(sizes) < _MANY_SUBJECTS or not likeness.is_clear:
        return False
    if named or column.labels:
        return bool(named or in_blocks or sizes.max() <= len(values) / _MANY_SUBJECTS)
    return bool(in_blocks and not likeness.has_trend)


class _Likeness:
    """How alike in class the rows with one value are. `sizes` counts each value's rows."""

    def __init__(self, values: Floats, classes: Ints, sizes: Ints, chance: float) -> None:
        self._sizes, self._chance, self._width = sizes, chance, int(classes.max()) + 1
        places = np.unique(values, return_inverse=True)[1]
        self._cells, self._counts = np.unique(places * self._width + classes, return_counts=True)
        alike = np.bincount(self._cells // self._width, self._counts * (self._counts - 1)) / 2
        self._pairs = (sizes * (sizes - 1))[sizes > 1] / 2
        self.differing = 1 - float(np.mean(alike[sizes > 1] / self._pairs))
        """How often two rows with one value differ in class. Any two do so at the rate `chance`."""

    @property
    def class_changes(self) -> int:
        """From the least value to the greatest."""
        return int(np.count_nonzero(np.diff(self._cells % self._width)))

    @property
    def is_clear(self) -> bool:
        """At most three quarters of chance, and three standard errors below it."""
        variance = self._chance * (1 - self._chance) * np.mean(1 / self._pairs) / len(self._pairs)
        return bool(self.differing <= self._chance - max(self._chance / 4, 3 * np.sqrt(variance)))

    @property
    def has_trend(self) -> bool:
        """Whether the rows of neighbouring values are nearly as alike as those of one value."""
        shares = self._counts / self._sizes[self._cells // self._width]
        _, low, high = np.intersect1d(self._cells + self._width, self._cells, return_indices=True)
        neighbours_differ = 1 - shares[low] @ shares[high] / (len(self._sizes) - 1)
        return bool(neighbours_differ <= (self.differing + self._chance) / 2)


def repeats(column: Column) -> bool:
    """Whether its values occur twice or more on average."""
    known = column.values[~column.is_missing]
    return 0 < len(np.unique(known)) <= len(known) / 2
