"""A grown deep forest: the cascade, which adds columns, and the last layer, which decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import FittedStep, Samples
from workbench.engine.deep_forest.scanning import NEW_ROW, Scanner
from workbench.engine.learners.learner import Model, check_models
from workbench.engine.learners.trees.model import Trees
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.registry import stored

Team = tuple[Trees, ...]
"""Forests of one layer whose mean is one class vector."""


@stored("cascade")
@dataclass(frozen=True, eq=False)
class Cascade(FittedStep):
    """The layers before the last one. It is a fitted step, so that a pruned model can hold it."""

    scanner: Scanner | None
    layers: tuple[tuple[Team, ...], ...]
    accuracies: tuple[float, ...]
    """On held-out training rows, of every layer that was tried."""

    def apply(self, samples: Samples, progress: Progress = UNWATCHED) -> Samples:
        width = len(samples.label_counts)
        return widened(samples, in_blocks(self.widen, samples.values, width, progress))

    def widen(self, values: Floats) -> Floats:
        """Return the columns, the scanned features, and the previous layer's class vectors."""
        values = scanned(self.scanner, values, np.full(len(values), NEW_ROW), lambda _: None)
        wide = values
        for teams in self.layers:
            wide = np.hstack([values, *(average(team, wide) for team in teams)])
        return wide

    def check_step(self, labels: Ints, classes: int) -> Ints:
        wide = labels = self.scanner.check_step(labels, classes) if self.scanner else labels
        for teams in self.layers:
            for team in teams:
                check_models(team, wide, classes)
            wide = np.pad(labels, (0, len(teams) * classes))
        return wide


@stored("deep-forest")
class DeepForestModel(NamedTuple):
    cascade: Cascade
    forests: tuple[Model, ...]

    def outputs(self, values: Floats) -> Floats:
        def decide(rows: Floats) -> Floats:
            return average(self.forests, self.cascade.widen(rows))

        return in_blocks(decide, values, values.shape[1], UNWATCHED)

    def check_model(self, labels: Ints, classes: int) -> None:
        check_models(self.forests, self.cascade.check_step(labels, classes), classes)


def average(forests: Sequence[Model], values: Floats) -> Floats:
    """Return the mean of the forests' probabilities."""
    total = forests[0].outputs(values)
    for forest in forests[1:]:
        total += forest.outputs(values)
    return total / len(forests)


def scanned(
    scanner: Scanner | None, values: Floats, folds: Ints, report: Callable[[float], None]
) -> Floats:
    """Return the values with the scanner's features appended, if there is a scanner."""
    if scanner is None:
        return values
    wide = np.pad(values, ((0, 0), (0, scanner.new_columns)))
    if len(values):
        scanner.describe(values, folds, wide[:, values.shape[1] :], report)
    return wide


def widened(samples: Samples, values: Floats) -> Samples:
    """The same rows, with numeric columns added after their own."""
    label_counts = np.pad(samples.label_counts, (0, values.shape[1] - len(samples.label_counts)))
    return samples.with_values(values, label_counts)
