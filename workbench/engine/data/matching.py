"""Reads another table's columns in the terms of the columns that a model learned from."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from workbench.engine.data.presence import has_absent_label
from workbench.engine.data.reading import dates, numbers
from workbench.engine.data.reading.options import BELOW_LIMIT, ReadOptions, items_of
from workbench.engine.data.table import Column, Kind, Table, finite_number
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.foreground import give_way


class MissingColumns(UserError):
    def __init__(self, table: Table, names: Sequence[str]) -> None:
        self.names = tuple(names)
        super().__init__(
            f"'{table.name}' lacks {counted(len(names), 'column')}: {listed(names, 8)}. "
            "Its columns need the same names as in the training table, in any order."
        )


def look_for_columns(table: Table, names: Sequence[str]) -> list[Column | None]:
    """Find each column by name, or give None. Case and outer spaces count only if names clash."""
    positions = _positions([column.name for column in table.columns], names)
    found, exact = [None if at is None else table.columns[at] for at in positions], set(names)
    # A column with one wanted name cannot also stand in for another that is spelled like it.
    return [
        None if column and column.name != name and column.name in exact else column
        for name, column in zip(names, found, strict=True)
    ]


def find_columns(table: Table, wanted: Sequence[Column]) -> list[Column]:
    """Return the table's column for each wanted one, or raise `MissingColumns`."""
    found = look_for_columns(table, [column.name for column in wanted])
    if absent := [one.name for one, column in zip(wanted, found, strict=True) if column is None]:
        raise MissingColumns(table, absent)
    return [column for column in found if column]


def matched_values(column: Column, like: Column) -> tuple[Floats, list[str]]:
    """Return the cells as values of `like`, and the labels it lacks, which become missing."""
    values, unseen = _matched(column, like)
    if has_absent_label(like):
        values = np.where(column.is_missing, len(like.labels) - 1, values)
    return values, unseen


def _matched(column: Column, like: Column) -> tuple[Floats, list[str]]:
    give_way()
    if (column.kind is like.kind and not like.labels) or column.is_missing.all():
        return column.values, []
    if not like.labels and not column.labels:
        raise UserError(f"'{like.name}' is {like.kind} in training, but {column.kind} here.")
    column = column.as_nominal()
    if like.labels:
        found: list[float | None] = list(_positions(like.labels, column.labels))
    else:
        found = list(map(_number if like.kind is Kind.NUMERIC else _seconds, column.labels))
    codes = column.values[~column.is_missing].astype(np.int64)
    unseen = [
        column.labels[code] for code in np.flatnonzero(np.bincount(codes)) if found[code] is None
    ]
    if unseen and not like.labels:
        raise UserError(f"'{like.name}' is {like.kind} in training, but has {listed(unseen)} here.")
    return column.by_label(np.array(found, np.float64)), unseen


def read_like(column: Column, like: Column, options: ReadOptions) -> tuple[Column, list[str]]:
    """Read a column as the numeric column `like` was read, with the training file's `options`.

    A few new rows of numbers can be mistaken for labels. This also returns the words among them,
    which become missing values.
    """
    if like.kind is not Kind.NUMERIC or column.kind is Kind.DATE:
        return column, []
    values, words = column.values, []
    if column.labels:
        texts = [label.strip() for label in column.labels]
        found = list(map(numbers.parse_number, texts))
        words = [t for t, n in zip(texts, found, strict=True) if not (n or numbers.is_mark(t))]
        decimal, share = numbers.decimal_shown(found), BELOW_LIMIT[options.below_limit][0]
        if not decimal and any(n and n.ambiguous for n in found):
            return column, []  # 1,234 is not guessed at: only plain numbers pass from here
        if not any(found):  # then it is no column of numbers, and is refused by its words
            return column if words else replace(like, values=np.full(len(values), np.nan)), []
        decimal = decimal or "point"
        amounts = [
            n.value(decimal) * (share if n.bound == "<" else 1) if n else np.nan for n in found
        ]
        values = column.by_label(amounts)
    marks = [np.inf, -np.inf, *map(finite_number, items_of(options.missing))]
    return replace(like, values=np.where(np.isin(values, marks), np.nan, values)), words


def with_all_labels(like: Column, column: Column) -> Column:
    """Return `like`, with the labels that only `column` has added after its own."""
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
    exact = number is not None and abs(number) < 2**53  # or long codes would round together
    return number if number is not None and exact else text.strip().casefold()


def _number(text: str) -> float | None:
    number = finite_number(text)
    return None if np.isnan(number) else number


def _seconds(text: str) -> float | None:
    try:
        return dates.seconds(datetime.fromisoformat(text.strip()))
    except ValueError:
        return None
