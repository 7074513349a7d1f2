"""Regularised discriminant analysis (Friedman 1989), from linear to quadratic."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_MEAN, ON_A_PATH, Account
from workbench.engine.learners.covariances import (
    principal_inputs,
    shrinkage_factor,
    shrinkage_term,
    within_class_deviations,
)
from workbench.engine.learners.learner import (
    ALL_ROWS,
    Fitted,
    Learner,
    at_most,
    most_rows_parameter,
)
from workbench.engine.learners.linear import IMPOSSIBLE, LinearModel, softmax
from workbench.engine.learners.paths import Step, best_on_path
from workbench.engine.learners.standard_inputs import (
    StandardInputs,
    compress_parameter,
    inputs_words,
    most_labels_parameter,
    standard_bytes,
)
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import shaped
from workbench.engine.storage.registry import stored

_PATH_STEPS = 19


@stored("discriminant")
class DiscriminantModel(NamedTuple):
    inputs: StandardInputs
    axes: Floats
    means: Floats
    """(classes, axes)"""
    whiteners: Floats
    """(classes, axes, axes), or (1, axes, axes) if the classes share one covariance."""
    offsets: Floats

    def outputs(self, values: Floats) -> Floats:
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
        low=1e-10,
        high=100,
        search=(1e-10, 100.0),
    )
    compress: bool = compress_parameter(True)
    most_rows: int = most_rows_parameter(ALL_ROWS)
    most_labels: int = most_labels_parameter()

    @property
    def plain_title(self) -> str:
        return "Shrinkage discriminant" if self._has_path else self.title

    @property
    def account(self) -> Account:
        shape = "one covariance matrix for all classes"
        if self.own_shape:
            shape = f"a weight of up to {self.own_shape:g} for each class's own covariance"
        return Account(
            f"with {shape} and shrinkage {self.shrinkage:g}", inputs_words(self.compress), AS_MEAN
        )

    def memory(self, size: Size) -> float:
        return standard_bytes(size, self.most_labels, size.classes if self.own_shape else 1)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> DiscriminantModel:
        samples = at_most(self.most_rows, samples, seed)
        inputs, turned = principal_inputs(samples, self.most_labels, progress, self.compress)
        axes = turned.on_inputs(np.eye(len(turned.variances)))
        sizes, means, spread = within_class_deviations(samples, turned.scores, progress)
        rows_needed = spread.shape[1] / 2 + 1
        whiteners = np.empty((samples.class_count if self.own_shape else 1, *[spread.shape[1]] * 2))
        shared, ridge = spread.T @ spread / len(spread), shrinkage_term(spread, self.shrinkage)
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

    @property
    def _has_path(self) -> bool:
        """With one covariance for all classes, one decomposition gives every shrinkage."""
        return self.tuned == ("shrinkage",) and not self.own_shape

    @property
    def tuning(self) -> str:
        return ON_A_PATH if self._has_path else super().tuning

    def fit_tuned(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        if not self._has_path:
            return super().fit_tuned(samples, seed, progress)
        samples = at_most(self.most_rows, samples, seed)
        inputs, turned = principal_inputs(samples, self.most_labels, progress, self.compress)
        values = self.parameters()["shrinkage"].candidates(_PATH_STEPS)[::-1]
        ridges = np.array(values) * shrinkage_factor(*turned.scores.shape)
        path = partial(_shrinkage_path, samples, turned.scores, ridges, progress)
        place, step = best_on_path(path, samples, seed, progress)
        model = LinearModel(inputs, turned.on_inputs(step.slopes), step.offsets)
        return Fitted(self.changed(shrinkage=values[place]), model)


def _shrinkage_path(
    samples: Samples, scores: Floats, ridges: Floats, progress: Progress, rows: Ints
) -> Iterator[Step]:
    _, means, spread = within_class_deviations(samples.without_values(rows), scores[rows], progress)
    variances, turn = np.linalg.eigh(spread.T @ spread / len(rows))
    turned_means = turn.T @ means.T
    for ridge in ridges:
        slopes = turn @ (turned_means / (variances.clip(0)[:, None] + ridge))
        yield Step(scores, slopes, -np.einsum("ca,ac->c", means, slopes) / 2)
