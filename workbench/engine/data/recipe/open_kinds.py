"""Finds the kind of a column in the appended files, if the first file does not show it."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from workbench.engine.data.matching import look_for_columns
from workbench.engine.data.new_rows import as_reference
from workbench.engine.data.reading import Reading, ReadOptions
from workbench.engine.data.reading.limits import USUAL_CODES, extent
from workbench.engine.data.reading.numbers import decimal_shown, is_mark, parse_number
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.runtime.errors import UserError


def settled_kinds(first: Table, others: Sequence[Table]) -> dict[Column, Column]:
    """For each column that the first file leaves open, the reference that all the files give."""
    options, settled = ReadOptions().changed(**first.read_options), {}
    undecided = list(filter(_is_open, first.columns))
    theirs = [look_for_columns(other, [column.name for column in undecided]) for other in others]
    for own, *rest in zip(undecided, *theirs, strict=True):
        texts = _texts(own)
        for other, column in zip(others, rest, strict=True):
            texts += _texts(column.take(other.row_weights > 0)) if column else []
        with suppress(UserError):  # Reading each file then says which one is at fault.
            whole = _read(own.name, texts, options) if texts else own
            if not _is_open(whole) and not (own.labels and whole.labels):
                settled[own] = as_reference(whole)
    return settled


def _is_open(column: Column) -> bool:
    """Whether it has only empty cells, marks and codes for a missing value, or limits."""
    if column.labels:
        return all(is_mark(label) or _is_limit(label) for label in column.labels)
    if column.kind is not Kind.NUMERIC:
        return False
    return all(np.isnan(end) or end in USUAL_CODES for end in extent(column.values))


def _is_limit(text: str) -> bool:
    return bool((number := parse_number(text)) and number.bound)


def _texts(column: Column) -> list[str]:
    column = column.as_nominal()
    return [column.labels[int(code)] for code in column.values[~column.is_missing].tolist()]


def _read(name: str, texts: list[str], options: ReadOptions) -> Column:
    from workbench.engine.data.reading.cells import Cells
    from workbench.engine.data.reading.kinds import Kinds

    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    cells = Cells(list(places), np.array([places[text] for text in texts]))
    decimal = decimal_shown(map(parse_number, places))
    kinds = Kinds(Reading(options), np.arange(len(texts)), decimal, set())
    return kinds.columns([name], [cells])[0]
