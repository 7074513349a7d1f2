"""Regularised discriminant analysis (Friedman 1989), from linear to quadratic."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.data.samples import Samples
from workbench.engine.learners.clouds import class_clouds, principal_axes, roundness
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.linear import IMPOSSIBLE, softmax
from workbench.engine.learners.standard_inputs import (
    StandardInputs,
    standard_inputs,
)
from workbench.engine.parameters import parameter
from workbench.engine.progress import Progress


class DiscriminantModel(NamedTuple):
    inputs: StandardInputs
    axes: Floats
    means: Floats
    """(classes, axes)"""
    whiteners: Floats
    """(classes, axes, axes), or (1, axes, axes) if the classes share one shape."""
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


@dataclass(frozen=True)
class Discriminant(Learner):
    name = "discriminant"
    title = "Discriminant analysis"
    short_title = "DA"
    summary = "Describes each class as a cloud, and picks the cloud that a row fits best."
    needs_calibration = True
    growth = 1.0

    own_shape: float = parameter(
        0.0,
        "Own shape for each class",
        "0 gives all classes one shape (linear analysis); 1 gives each its own (quadratic).",
        high=1,
    )
    shrinkage: float = parameter(
        0.01,
        "Shrinkage",
        "Larger values make the clouds rounder, which helps with many columns and few rows.",
        low=1e-6,
        high=100,
    )

    def fit(self, samples: Samples, seed: int, progress: Progress) -> DiscriminantModel:
        inputs, rows = standard_inputs(samples)
        axes, _ = principal_axes(rows)
        sizes, means, spread = class_clouds(samples, rows @ axes)
        rows_needed, shapes = spread.shape[1] / 2 + 1, []
        shared, ridge = spread.T @ spread / len(rows), roundness(spread, self.shrinkage)
        for label in range(samples.class_count if self.own_shape else 1):
            progress.check()
            own = spread[samples.classes == label]
            # A class with few rows leans on the shared shape, as if that were so many more rows.
            trust = self.own_shape * len(own) / (len(own) + rows_needed)
            shapes.append(trust * own.T @ own / (sizes[label] or 1) + (1 - trust) * shared + ridge)
        whiteners = np.linalg.inv(np.linalg.cholesky(np.array(shapes))).swapaxes(1, 2).copy()
        volumes = np.log(whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)
        offsets = np.log(sizes, out=np.full(len(sizes), IMPOSSIBLE), where=sizes > 0) + volumes
        return DiscriminantModel(inputs, axes, means, whiteners, offsets)
