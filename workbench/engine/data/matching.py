"""Matches another table's columns and labels with those that a model learned from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data.class_labels import folded
from workbench.engine.data.presence import has_absent_label
from workbench.engine.data.reading.numbers import parse_number
from workbench.engine.data.reading.units import as_unit, split_unit, without_prefixes
from workbench.engine.data.table import Column, Table, finite_number
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.foreground import give_way

TRUTHS = {"false": 0.0, "no": 0.0, "true": 1.0, "yes": 1.0}


class MissingColumns(UserError):
    def __init__(self, table: Table, names: Sequence[str], advice: str = "") -> None:
        self.names, self.advice = tuple(names), advice
        lack = (
            f"'{table.name}' lacks {counted(len(names), 'column')}: {listed(names, 8)}. "
            "Its columns need the same names as in the training table, in any order."
        )
        super().__init__(f"{lack} {advice}".strip())


def look_for_columns(table: Table, names: Sequence[str]) -> list[Column | None]:
    """Find each column by name, or give None. Case and outer spaces count only if names clash.

    Failing that, `mass (g)` is found for `mass (mg)` or `mass`.
    """
    theirs, exact = [column.name for column in table.columns], set(names)
    positions = _positions(theirs, names)
    if None in positions:
        others = _positions(
            list(map(_without_unit, theirs)), list(map(_without_unit, names)), exact=False
        )
        positions = [
            other if at is None else at for at, other in zip(positions, others, strict=True)
        ]
    found = [None if at is None else table.columns[at] for at in positions]
    # A column with one wanted name cannot also stand in for another that is spelled like it.
    return [
        None if column and column.name != name and column.name in exact else column
        for name, column in zip(names, found, strict=True)
    ]


def _without_unit(name: str) -> str:
    return split_unit(name)[0]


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
    column = column.as_nominal()
    found = _positions(like.labels, column.labels)
    codes = column.values[~column.is_missing].astype(np.int64)
    unseen = [
        column.labels[code] for code in np.flatnonzero(np.bincount(codes)) if found[code] is None
    ]
    if unseen and not like.labels:
        raise UserError(f"'{like.name}' is {like.kind} in training, but has {listed(unseen)} here.")
    return column.by_label(np.array(found, np.float64)), unseen


def with_all_labels(like: Column, column: Column) -> Column:
    """Return `like`, with the labels that only `column` has added after its own."""
    added = matched_values(column, like)[1]
    return replace(like, labels=(*like.labels, *added), ordered=like.ordered and not added)


def count_known(texts: Sequence[str], known: Sequence[str]) -> int:
    """How many of the texts match a known name or label."""
    return len(texts) - _positions(known, texts).count(None)


def _positions(known: Sequence[str], wanted: Sequence[str], exact: bool = True) -> list[int | None]:
    """Where each wanted text is. It is None if none is like it, or several and none exactly."""
    same = {text: position for position, text in enumerate(known)} if exact else {}
    if all(text in same for text in wanted):
        return [same[text] for text in wanted]
    loose: dict[str | float, int | None] = {}
    for position, key in enumerate(map(_loosely, known)):
        loose[key] = None if key in loose else position
    return [same[text] if text in same else loose.get(_loosely(text)) for text in wanted]


def _loosely(text: str) -> str | float:
    """The same for 'Oak ' and 'oak', '007' and '7.0', 'TRUE' and '1', or '500 mg' and '0.5 g'."""
    if abs(number := finite_number(text)) < 2**53:  # longer codes would round together
        return number
    amount = parse_number(text.strip())
    if amount and as_unit(amount.unit) and not amount.ambiguous:
        return amount.bound + without_prefixes(amount.value("point"), amount.unit)
    return TRUTHS.get(folded(text), folded(text))
