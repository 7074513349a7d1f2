"""Reads another table's columns in the terms of the columns that a model learned from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.errors import UserError


def find_columns(table: Table, wanted: Sequence[Column]) -> list[Column]:
    """By name, in any order. Letter case and outer spaces count only where names would clash."""
    positions = _positions([column.name for column in table.columns], [c.name for c in wanted])
    if absent := [c.name for c, at in zip(wanted, positions, strict=True) if at is None]:
        raise UserError(
            f"'{table.name}' lacks {counted(len(absent), 'column')}: {listed(absent, 8)}. "
            "Its columns need the same names as in the training table, in any order."
        )
    return [table.columns[position] for position in positions if position is not None]


def matched_values(column: Column, like: Column) -> tuple[Floats, list[str]]:
    """`column`'s cells as values of `like`, and the labels that it lacks, which become gaps."""
    if (column.kind is like.kind and not like.labels) or column.gaps.all():
        return column.values, []
    if not like.labels and not column.labels:
        raise UserError(f"'{like.name}' is {like.kind} in training, but {column.kind} here.")
    column = column.as_nominal()
    if like.labels:
        found: list[float | None] = list(_positions(like.labels, column.labels))
    else:
        found = [_number(label) if like.kind is Kind.NUMERIC else None for label in column.labels]
    codes = column.values[~column.gaps].astype(np.int64)
    unseen = [column.labels[code] for code in np.unique(codes) if found[code] is None]
    if unseen and not like.labels:
        raise UserError(f"'{like.name}' is {like.kind} in training, but has {listed(unseen)} here.")
    values = np.full(len(column.values), np.nan)
    values[~column.gaps] = np.array(found, np.float64)[codes]
    return values, unseen


def with_all_labels(like: Column, column: Column) -> Column:
    """`like`, with the labels that only `column` has added after its own."""
    return replace(like, labels=(*like.labels, *matched_values(column, like)[1]))


def _positions(known: Sequence[str], wanted: Sequence[str]) -> list[int | None]:
    exact = {text: position for position, text in enumerate(known)}
    loose: dict[str | float, int | None] = {}
    for position, text in enumerate(known):
        loose[_loosely(text)] = None if _loosely(text) in loose else position
    return [exact[text] if text in exact else loose.get(_loosely(text)) for text in wanted]


def _loosely(text: str) -> str | float:
    """The same for 'Oak ' and 'oak', and for '7', '007' and '7.0'."""
    number = _number(text)
    return text.strip().casefold() if number is None else number


def _number(text: str) -> float | None:
    try:
        return float(text) if np.isfinite(float(text)) else None
    except ValueError:
        return None
