"""How large a table is, in the terms that decide the time and memory that learning takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.problem import MOST_CLASSES
from workbench.engine.data.samples import LearnedStep, Samples
from workbench.engine.runtime.arrays import Ints

MOST_LABELS = MOST_CLASSES
"""A column with more is not spread into inputs, as fitting slows with the cube of their number.
No lower, since level 1 has classes as labels."""


def input_starts(label_counts: Ints) -> Ints:
    """Return each column's first input after one-hot encoding, and then the number of inputs."""
    spread = (label_counts > 2) & (label_counts <= MOST_LABELS)
    return np.concatenate(([0], np.cumsum(np.where(spread, label_counts, 1))))


class Size(NamedTuple):
    rows: int
    label_counts: Ints
    classes: int
    """The outputs of a model, so 1 for a continuous target."""

    @property
    def columns(self) -> int:
        return len(self.label_counts)

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def inputs(self) -> int:
        """The number of inputs after one-hot encoding."""
        return int(input_starts(self.label_counts)[-1])

    @property
    def savings(self) -> str:
        """The changes to the table that would save most memory, to end a sentence."""
        if self.label_counts.mean() > 10:
            return "remove the columns that have many labels"
        return f"use fewer rows or {'classes' if self.classes > self.columns else 'columns'}"

    def with_rows(self, rows: int) -> "Size":
        return self._replace(rows=rows)

    def after(self, steps: Sequence[LearnedStep]) -> "Size":
        """The largest table that these steps can hand to a learner."""
        labels = self.label_counts
        for step in steps:
            labels = step.labels_after(labels, self.rows)
        return self._replace(label_counts=labels)

    def copied_columns(self, steps: Sequence[LearnedStep]) -> int:
        """The cells that a fit holds for each row, with the working copies of these steps."""
        widest = max(self.after(steps[:done]).columns for done in range(len(steps) + 1))
        return widest * (3 if steps else 1)


def size_of(samples: Samples) -> Size:
    return Size(len(samples.classes), samples.label_counts, samples.output_count)
