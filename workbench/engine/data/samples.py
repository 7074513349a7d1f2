"""Rows as the learners see them, and the steps that are fitted on them inside each fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from workbench.engine.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Samples:
    values: Floats
    """(rows, columns), C order. A nominal cell is its label's position; NaN is a gap."""
    label_counts: Ints
    """(columns,) int64. How many labels each column has; 0 for a numeric one."""
    classes: Ints
    """(rows,) int64"""
    class_count: int
    weights: Floats
    """(rows,), all above 0"""

    def take(self, rows: Ints | Bools) -> "Samples":
        return replace(
            self, values=self.values[rows], classes=self.classes[rows], weights=self.weights[rows]
        )

    def with_mean_weight_one(self) -> "Samples":
        return replace(self, weights=self.weights / self.weights.mean())


class FittedStep(Protocol):
    def apply(self, samples: Samples) -> Samples:
        """Transform each row on its own, without a look at its class."""


class LearnedStep(Protocol):
    """Preprocessing that learns from rows, and so may only ever see training rows."""

    def fit(self, training: Samples) -> FittedStep: ...


def preprocess(steps: Sequence[LearnedStep], training: Samples, *others: Samples) -> list[Samples]:
    """Fit the steps on `training` alone; return it and the others, transformed."""
    parts = [training, *others]
    for step in steps:
        fitted = step.fit(parts[0])
        parts = [fitted.apply(part) for part in parts]
    return parts
