"""Columns that tell when a row was measured."""

import numpy as np

from workbench.engine.data.identifiers import is_whole, names_measurement, names_units, words_of
from workbench.engine.data.table import Column, Kind
from workbench.engine.data.task import Task
from workbench.engine.runtime.arrays import Floats, Ints

_ORDER_WORDS = {"order", "run", "sequence", "seq", "injection", "timestamp", "date"}


def tells_time(column: Column) -> bool:
    """Whether its kind or its name says that it gives the order of the measurements."""
    if column.kind is not Kind.NUMERIC:
        return column.kind is Kind.DATE
    named = not _ORDER_WORDS.isdisjoint(words_of(column.name))
    return named and not names_measurement(column.name) and is_whole(column.values)


def is_clock(column: Column, target: Column) -> bool:
    """Many counts follow a continuous target, so a name such as 'home run' is then not enough."""
    if not tells_time(column) or column.kind is Kind.DATE or target.task is Task.CLASSIFICATION:
        return tells_time(column)
    known = column.values[~column.is_missing]
    others = [word for word in words_of(column.name) if word not in _ORDER_WORDS]
    counts = len(np.unique(known)) >= 0.9 * len(known) or bool((np.diff(known) >= 0).all())
    return counts or not others or names_units(" ".join(others))


def in_order_of(values: Floats) -> Ints:
    """The places of the known values, rising. Ties are shuffled, to lose the file's order."""
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(values)))
    return shuffled[np.argsort(values[shuffled], kind="stable")]
