"""Makes a column of labels, or of free text."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse, islice

from workbench.engine.data.reading.cells import Cells, Spelled
from workbench.engine.data.reading.codes import LETTERED
from workbench.engine.data.reading.hiding import LITERAL
from workbench.engine.data.reading.numbers import SPREADSHEET_ERRORS, is_mark, parse_number
from workbench.engine.data.table import Column, Kind

_NA = frozenset({"NA", "N/A", "n/a", "NaN", "nan", "NULL"})


def label_column(column: Spelled, marks_of_file: set[str]) -> Column:
    _note_numbers(column)
    texts, marks = column.texts, marks_of_file & {*_NA, "null", "\\N", "."}
    if column.is_last or {"TRUE", "FALSE"} <= set(texts[:5]):
        marks |= _NA  # it is no class, nor a third truth value
    if any(re.fullmatch("(?!NA)[A-Z]{2}", text) for text in texts[:100]):
        marks -= {"NA"}  # beside EU and AS, it is North America
    marks |= {"?", *SPREADSHEET_ERRORS}
    spellings = column.cells.spellings
    lost = [t in marks and LITERAL not in cell for t, cell in zip(texts, spellings, strict=True)]
    column.note_cells("Marks among labels were read as missing", lost)
    labels = [None if is_lost else text or None for text, is_lost in zip(texts, lost, strict=True)]
    if kept := sorted(_NA.intersection(labels)):
        column.note("Kept as a label, though it may mean missing", *kept)
    nominal = labelled(column.name, column.cells, labels)
    is_free = len(nominal.labels) > max(100, 0.9 * (len(nominal.values) - nominal.missing))
    return replace(nominal, kind=Kind.TEXT) if is_free else nominal


def _note_numbers(column: Spelled) -> None:
    """Name what kept a column of mostly numbers from being read as numbers."""

    def unit_of(text: str) -> str | None:
        return number.unit if (number := parse_number(text.strip())) else None

    sample = list(filterfalse(is_mark, column.texts[:: len(column.texts) // 200 + 1]))
    units = Counter(unit for unit in map(unit_of, sample) if unit is not None)
    for usual, count in units.most_common(1):
        odd = (text for text in column.texts if unit_of(text) != usual and not is_mark(text))
        if count >= max(3, len(sample) / 3) and (examples := list(islice(odd, 3))):
            why = (
                "some have letters, as ids do"
                if not usual and all(map(LETTERED.fullmatch, examples))
                else "of words or other units among them. To get numbers, add those to the "
                "missing value codes in the import options"
            )
            column.note(f"Numbers were read as labels, because {why}", *examples)


def labelled(name: str, cells: Cells, labels: Sequence[str | None]) -> Column:
    """Make a nominal column from each spelling's label. The order of rows does not affect it."""
    distinct = list({label for label in labels if label is not None})
    key = _natural if len(distinct) <= 10_000 else None
    # In runs, since one sort of a million names would hold the interpreter for half a second.
    runs = [sorted(distinct[at : at + 50_000], key=key) for at in range(0, len(distinct), 50_000)]
    ordered = tuple(heapq.merge(*runs))
    places = {label: place for place, label in enumerate(ordered)}
    values = cells.spread([math.nan if label is None else places[label] for label in labels])
    return Column(name, Kind.NOMINAL, values, ordered)


def _natural(label: str) -> tuple[str, str]:
    """Sorts `plot 2` before `plot 10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), label.casefold()), label
