"""What has been worked out from a table's cells, kept for all the fits of a run."""

import weakref
from collections.abc import Callable
from threading import RLock
from typing import Any, TypeVar, cast

from workbench.engine.runtime.arrays import Bools, Floats, Ints

T = TypeVar("T")

_LEAST_SHARE = 0.125
"""A smaller part of the rows is quicker to work out from its own cells."""


class Memo:
    """It belongs to one array of cells. Nothing in it may depend on classes or weights."""

    def __init__(self, values: Floats, label_counts: Ints) -> None:
        self.values, self.label_counts = values, label_counts
        self._known: dict[object, Any] = {}
        self._lock = RLock()
        self._whole: Callable[[], Memo | None] = lambda: None
        self._rows: Ints | Bools | None = None

    def of_part(self, rows: Ints | Bools, values: Floats) -> "Memo":
        """Return the memo of some of the rows, whose cells are `values`."""
        part = Memo(values, self.label_counts)
        if len(values) >= _LEAST_SHARE * len(self.values):
            # The link is weak, so that a model that keeps its rows does not keep the whole table.
            part._whole, part._rows = weakref.ref(self), rows
        return part

    def recall(
        self,
        key: object,
        work_out: Callable[[Floats, Ints], T],
        narrow: Callable[[T, Any], T],
    ) -> T:
        """Return `work_out(values, label_counts)`, which is done only once. Do not change it.

        A part gets `narrow(the whole's result, its rows)`. That must be exactly what its own cells
        would give, or rows outside it would have a say in its fits.
        """
        with self._lock:
            if key not in self._known:
                if whole := self._whole():
                    self._known[key] = narrow(whole.recall(key, work_out, narrow), self._rows)
                else:
                    self._known[key] = work_out(self.values, self.label_counts)
            return cast(T, self._known[key])
