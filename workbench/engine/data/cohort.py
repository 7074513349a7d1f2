"""The figures of a cohort table: each column described for all rows, and for each class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.engine.data.summaries import Colouring
from workbench.engine.data.table import Column, Kind
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import column_blocks
from workbench.engine.runtime.progress import Progress

_QUARTILES = np.array([0.25, 0.5, 0.75])


@dataclass(frozen=True, eq=False)
class Described:
    """One column. A *part* is all the rows, which come first, or the rows of one class."""

    column: Column
    known: Ints
    """(parts,): the rows that have a value."""
    counts: dict[str, Ints]
    """The rows in each part, for each label in use, or for the 1 of a 0/1 code."""
    quartiles: Floats | None = None
    """(parts, 3), for any other numbers and for dates. They are NaN in a part with no value."""


@dataclass(frozen=True, eq=False)
class Cohort:
    classes: tuple[str, ...]
    """Empty if there is no usable class."""
    rows: Ints
    """(parts,)"""
    groups: Ints | None
    """(parts,): the groups that have a row there."""
    columns: tuple[Described, ...]


def describe_cohort(
    columns: Sequence[Column], colouring: Colouring, groups: Ints | None, progress: Progress
) -> Cohort:
    """Describe these columns from every row. Rows count alike, whatever their weights."""
    classes = colouring.names if any(colouring.names) else ()
    parts: list[Ints] = [np.arange(len(colouring.codes))]
    parts += [np.flatnonzero(colouring.codes == code) for code in range(len(classes))]
    described = {}
    for block in column_blocks(np.arange(len(columns)), len(parts[0])):
        progress.check()
        for one in _describe([columns[position] for position in block], parts):
            described[one.column] = one
    group_counts = None if groups is None else [len(np.unique(groups[rows])) for rows in parts]
    return Cohort(
        classes,
        np.array([len(rows) for rows in parts]),
        None if group_counts is None else np.array(group_counts),
        tuple(described[column] for column in columns),
    )


def _describe(columns: list[Column], parts: list[Ints]) -> Iterator[Described]:
    measured = []
    for column in columns:
        if column.labels:
            yield _count_labels(column, parts)
        elif _is_zero_or_one(column):
            cells = [column.values[rows] for rows in parts]
            known = np.array([np.count_nonzero(~np.isnan(part)) for part in cells])
            ones = np.array([np.count_nonzero(part == 1) for part in cells])
            yield Described(column, known, {"1": ones} if known[0] else {})
        else:
            measured.append(column)
    if measured:
        values = np.array([column.values for column in measured])
        knowns, quartiles = zip(*(_quartiles(values[:, rows]) for rows in parts), strict=True)
        for column, known, three in zip(
            measured, np.stack(knowns, axis=1), np.stack(quartiles, axis=1), strict=True
        ):
            yield Described(column, known, {}, three)


def _is_zero_or_one(column: Column) -> bool:
    values = column.values
    return column.kind is Kind.NUMERIC and bool(
        ((values == 0) | (values == 1) | column.is_missing).all()
    )


def _count_labels(column: Column, parts: list[Ints]) -> Described:
    missing = len(column.labels)
    codes = np.nan_to_num(column.values, nan=missing).astype(np.int64)
    counts = np.array([np.bincount(codes[rows], minlength=missing + 1)[:-1] for rows in parts])
    used = {column.labels[code]: counts[:, code] for code in np.flatnonzero(counts[0])}
    return Described(column, counts.sum(axis=1), used)


def _quartiles(values: Floats) -> tuple[Ints, Floats]:
    """How many values each line has, and its quartiles. `nanquantile` would loop over the lines."""
    ordered = np.sort(values, axis=1)  # NaN goes last
    known = np.count_nonzero(~np.isnan(ordered), axis=1)
    places = np.maximum(known - 1, 0)[:, None] * _QUARTILES
    below, above = (
        np.take_along_axis(ordered, side(places).astype(np.int64), axis=1)
        for side in (np.floor, np.ceil)
    )
    return known, below * (1 - places % 1) + above * (places % 1)
