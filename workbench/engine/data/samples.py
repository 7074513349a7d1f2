"""Rows as the learners see them, and the steps that are fitted on them inside each fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

import numpy as np

from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import UNWATCHED, Progress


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
    groups: Ints | None = None
    """Rows with the same number must stay on one side of any split that a learner makes."""

    def take(self, rows: Ints | Bools) -> "Samples":
        return self.without_values(rows).with_values(self.values[rows], self.label_counts)

    def without_values(self, rows: Ints | Bools) -> "Samples":
        """All else about these rows, for work that brings its own columns or needs none."""
        classes, groups = self.classes[rows], None if self.groups is None else self.groups[rows]
        values, no_columns = np.empty((len(classes), 0)), self.label_counts[:0]
        return Samples(values, no_columns, classes, self.class_count, self.weights[rows], groups)

    def with_values(self, values: Floats, label_counts: Ints) -> "Samples":
        return replace(self, values=values, label_counts=label_counts)

    def with_mean_weight_one(self) -> "Samples":
        return replace(self, weights=self.weights / self.weights.mean())


class FittedStep(Protocol):
    def apply(self, samples: Samples) -> Samples:
        """Transform each row on its own, without a look at its class."""


class LearnedStep(Protocol):
    """Preprocessing that learns from rows, and so may only ever see training rows."""

    balances: ClassVar[bool]
    """Whether it asks the run to balance the classes."""

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> FittedStep: ...


@dataclass(frozen=True, eq=False)
class Preprocessing:
    """Fitted steps, as a model keeps them."""

    label_counts: Ints
    """Of the columns that go in."""
    steps: tuple[FittedStep, ...]

    def apply(self, samples: Samples) -> Samples:
        for step in self.steps:
            samples = step.apply(samples)
        return samples

    def of(self, values: Floats) -> Floats:
        """For new rows, which have no class."""
        nothing = np.zeros(len(values), np.int64)
        return self.apply(
            Samples(values, self.label_counts, nothing, 1, np.ones(len(values)))
        ).values


def fit_steps(
    steps: Sequence[LearnedStep], training: Samples, progress: Progress = UNWATCHED
) -> tuple[Preprocessing, Samples]:
    """The fitted steps, and the training rows after them."""
    label_counts, fitted = training.label_counts, []
    for step in steps:
        progress.check()
        fitted.append(step.fit(training, progress))
        progress.check()
        training = fitted[-1].apply(training)
    return Preprocessing(label_counts, tuple(fitted)), training


def class_shares(samples: Samples) -> Floats:
    sizes = np.bincount(samples.classes, samples.weights, samples.class_count)
    return np.asarray(sizes / sizes.sum(), np.float64)
