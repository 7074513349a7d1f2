"""Spotting columns that name rows or subjects, from their names and their values."""

import re

import numpy as np

from workbench.engine.data.table import Column, Kind
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.foreground import give_way

_ID_WORDS = {"id", "ids", "identifier", "uuid", "guid", "barcode", "accession"}
UNIT_WORDS = {
    *("tank", "cage", "pen", "batch", "plate", "litter", "plot", "nest", "colony", "clutch"),
}
_NAMING_WORDS = {
    *("subject", "subj", "patient", "participant", "person", "individual", "animal", "donor"),
    *("sample", "specimen", "case", "record", "row", "obs", "observation", "speaker", "mouse"),
    *("no", "nr", "num", "number", "code", "name", "index", "serial", "unnamed", "#"),
}
_MEASUREMENT_WORDS = {
    *("dose", "dosage", "concentration", "conc", "age", "weight", "mass", "height", "length"),
    *("depth", "distance", "altitude", "elevation", "temperature", "temp", "pressure", "size"),
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#")
_RUN_ON_ID = re.compile(f"({'|'.join(sorted(_NAMING_WORDS))})id")


def words_of(name: str) -> list[str]:
    """The words of a column's name, in lower case."""
    return [word.lower() for word in _WORD.findall(name)]


def _says_id(name: str) -> bool:
    words = words_of(name)
    # Not ID1 or id_2, which are more often genes or items of a questionnaire.
    return (
        bool(words)
        and not name[-1].isdigit()
        and bool({words[0], words[-1]} & _ID_WORDS or _RUN_ON_ID.fullmatch(words[-1]))
    )


def names_rows(name: str) -> bool:
    """True of 'PatientID', 'subject' and 'Sample no.', but not of 'number of eggs' or 'sample3'."""
    words = words_of(name)
    plain = bool(words) and _NAMING_WORDS.issuperset(words) and not name[-1].isdigit()
    return plain or _says_id(name)


def names_units(name: str) -> bool:
    """As `names_rows`, but also true of 'plot' and 'Cage no.'."""
    words = words_of(name)
    return names_rows(name) or (bool(words) and (_NAMING_WORDS | UNIT_WORDS).issuperset(words))


def names_measurement(name: str) -> bool:
    """Whether it is named for a quantity that tables are often sorted by, such as a dose."""
    return not _MEASUREMENT_WORDS.isdisjoint(words_of(name))


def is_whole(values: Floats) -> bool:
    return not np.any(values > np.floor(values))


def could_name(column: Column) -> bool:
    """Whether its cells are labels or whole numbers, as those of an id are."""
    if column.kind is Kind.NUMERIC:
        # The first rows settle it for nearly every measurement.
        return is_whole(column.values[:50]) and is_whole(column.values)
    return column.kind is not Kind.DATE


def is_identifier(column: Column) -> bool:
    """Whether the column is a row number or a code."""
    give_way()
    if not could_name(column):
        return False
    known = column.values[~column.is_missing]
    distinct = np.unique(known)
    count = len(distinct)
    if count < max(3, 0.9 * len(known)):
        return False
    if names_rows(column.name):
        return True
    if names_measurement(column.name):
        return False
    if column.kind is not Kind.NUMERIC:
        sentences = np.mean([len(label.split()) > 4 for label in column.labels[:100]]) > 0.5
        return count >= 10 and not sentences
    span = float(distinct[-1]) - float(distinct[0]) + 1
    if count >= 10 and np.all(np.diff(known) >= 0):
        return span <= 2 * count
    return bool(count >= 20 and span <= 1.1 * count)


def is_repeating_id(column: Column) -> bool:
    """Whether it is named like an id, and has too many values to code a treatment or a sex."""
    if not _says_id(column.name) or not could_name(column):
        return False
    return len(np.unique(column.values[~column.is_missing])) >= 10


def repeats(column: Column) -> bool:
    """Whether its values occur twice or more on average."""
    known = column.values[~column.is_missing]
    return 0 < len(np.unique(known)) <= len(known) / 2
