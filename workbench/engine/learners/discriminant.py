"""Regularised discriminant analysis (Friedman 1989), from linear to quadratic."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_MEAN, COMPRESSED, Account
from workbench.engine.learners.covariances import (
    principal_axes,
    shrinkage_term,
    within_class_deviations,
)
from workbench.engine.learners.learner import ALL_ROWS, Learner, at_most, most_rows_parameter
from workbench.engine.learners.linear import IMPOSSIBLE, softmax
from workbench.engine.learners.standard_inputs import (
    StandardInputs,
    most_labels_parameter,
    standard_bytes,
    standard_inputs,
)
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import shaped
from workbench.engine.storage.registry import stored


@stored("discriminant")
class DiscriminantModel(NamedTuple):
    inputs: StandardInputs
    axes: Floats
    means: Floats
    """(classes, axes)"""
    whiteners: Floats
    """(classes, axes, axes), or (1, axes, axes) if the classes share one covariance."""
    offsets: Floats

    def probabilities(self, values: Floats) -> Floats:
        rows = self.inputs.of(values) @ self.axes
        scores = np.empty((len(rows), len(self.means)))
        for label, mean in enumerate(self.means):
            if label < len(self.whiteners):
                whitener = self.whiteners[label]
                whitened = rows @ whitener
            apart = whitened - mean @ whitener
            scores[:, label] = self.offsets[label] - np.einsum("ra,ra->r", apart, apart) / 2
        return softmax(scores)

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.axes, "f8", self.inputs.checked_width(labels), None)
        axes = self.axes.shape[1]
        shaped(self.means, "f8", classes, axes)
        shaped(self.whiteners, "f8", classes if len(self.whiteners) > 1 else 1, axes, axes)
        shaped(self.offsets, "f8", classes)


@dataclass(frozen=True)
class Discriminant(Learner):
    name = "discriminant"
    title = "Discriminant analysis"
    short_title = "DA"
    summary = "Models each class as a multivariate normal distribution (LDA to QDA)."
    noun = "regularised discriminant analysis"
    citation = "Friedman 1989"
    needs_calibration = True
    growth = 1.0

    own_shape: float = parameter(
        0.0,
        "Weight of each class's covariance",
        "At 0 all classes share one covariance matrix (LDA). At 1 each has its own (QDA).",
        high=1,
        search=(0, 1.0),
    )
    shrinkage: float = parameter(
        0.01,
        "Shrinkage",
        "Shrinks the covariance towards the identity. This helps with many columns and few rows.",
        low=1e-6,
        high=100,
        search=(1e-06, 100.0),
    )
    most_rows: int = most_rows_parameter(ALL_ROWS)
    most_labels: int = most_labels_parameter()

    @property
    def account(self) -> Account:
        shape = "one covariance matrix for all classes"
        if self.own_shape:
            shape = f"a weight of up to {self.own_shape:g} for each class's own covariance"
        return Account(f"with {shape} and shrinkage {self.shrinkage:g}", COMPRESSED, AS_MEAN)

    def memory(self, size: Size) -> float:
        return standard_bytes(size, self.most_labels, size.classes if self.own_shape else 1)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> DiscriminantModel:
        samples = at_most(self.most_rows, samples, seed)
        inputs, rows = standard_inputs(samples, self.most_labels, progress)
        axes, _ = principal_axes(rows)
        sizes, means, spread = within_class_deviations(samples, rows, axes, progress)
        rows_needed = spread.shape[1] / 2 + 1
        whiteners = np.empty((samples.class_count if self.own_shape else 1, *[spread.shape[1]] * 2))
        shared, ridge = spread.T @ spread / len(rows), shrinkage_term(spread, self.shrinkage)
        for label in range(len(whiteners)):
            progress.check()
            own = spread[samples.classes == label]
            # A class with few rows leans on the pooled covariance, which counts as so many rows.
            trust = self.own_shape * len(own) / (len(own) + rows_needed)
            shape = own.T @ own * (trust / (sizes[label] or 1)) + (1 - trust) * shared + ridge
            whiteners[label] = np.linalg.inv(np.linalg.cholesky(shape)).T
        volumes = np.log(whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)
        offsets = np.log(sizes, out=np.full(len(sizes), IMPOSSIBLE), where=sizes > 0) + volumes
        return DiscriminantModel(inputs, axes, means, whiteners, offsets)
