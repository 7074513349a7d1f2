"""The words in which a model is written out: the table's own names, labels and units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.data.samples import ScaledColumn
from workbench.engine.data.table import Column, Kind
from workbench.engine.data.wording import amount_format, count_text
from workbench.engine.runtime.arrays import Bools, Floats

_distinct: WeakKeyDictionary[Column, Floats] = WeakKeyDictionary()


class Vocabulary(NamedTuple):
    columns: list[ScaledColumn]
    """The columns that the learner saw, after the learned steps."""
    classes: tuple[str, ...]
    """Empty for a continuous target."""
    spreads: Floats | None = None
    """Those columns' standard deviations, by which the terms of a weighted sum are ranked."""

    def test(self, column: int, sign: str, value: float) -> str:
        """Write a comparison of a column with a label, or with a number in its original units."""
        described, offset, scale = self.columns[column]
        if described.labels:
            return f"{described.name} {sign} {described.labels[int(value)]}"
        value = offset + scale * value
        if described.kind is Kind.DATE:
            return f"{described.name} {sign} {replace(described, values=np.array([value])).text(0)}"
        if self.classes or not len(described.values):
            return f"{described.name} {sign} {value:.7g}"
        return f"{described.name} {sign} {_rounded_between(value, described):.15g}"

    def among(self, column: int, chosen: Bools) -> str:
        """Write that a column has one of the chosen labels."""
        tested = self.columns[column].column
        labels = dict.fromkeys(tested.labels[at] for at in np.flatnonzero(chosen))
        return f"{tested.name} = {' or '.join(labels)}"  # A withheld label stands there once.

    def outcome(self, labels: Sequence[int], shares: Floats, rows: float) -> str:
        """Write the class that a leaf or a rule predicts, and its share of the training rows."""
        best = min(range(len(labels)), key=lambda place: (-shares[place], labels[place]))
        if rows == 0:
            return f"{self.classes[labels[best]]} (no training rows)"
        return f"{self.classes[labels[best]]} ({shares[best]:.0%} of {count_text(rows)})"


def _rounded_between(threshold: float, column: Column) -> float:
    """Round it to the fewest digits, from four, that leave each of the cells on its own side."""
    if column not in _distinct:
        _distinct[column] = np.unique(column.values)
    roundings = [float(f"{threshold:.{digits}g}") for digits in range(4, 13)]
    sides = np.searchsorted(_distinct[column], roundings, "right")
    return roundings[int(np.argmax(sides == sides[-1]))]


def mean_text(mean: float, span: float, rows: float) -> str:
    """Write a node's mean with enough digits to tell it from others, which lie within `span`."""
    size = min(max(abs(mean), 1e-6 * span), span) if span else mean
    return f"{mean:{amount_format(size, 4)}} ({count_text(rows)} row{'' if rows == 1 else 's'})"
