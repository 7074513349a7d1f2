"""The model that the linear learners of a continuous target share, and how folds choose one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.regression.units import Units
from workbench.engine.learners.standard_inputs import StandardInputs
from workbench.engine.learners.tuning import tuning_folds
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored


@stored("plane")
class Plane(NamedTuple):
    inputs: StandardInputs
    slopes: Floats
    offset: float

    def outputs(self, values: Floats) -> Floats:
        return (self.inputs.of(values) @ self.slopes + self.offset)[:, None]

    @property
    def columns_used(self) -> Ints:
        return self.inputs.columns_of(np.flatnonzero(self.slopes))

    def check_model(self, labels: Ints, classes: int) -> None:
        need(classes == 1 and type(self.offset) is float)
        shaped(self.slopes, "f8", self.inputs.checked_width(labels))


def plane_in(units: Units, inputs: StandardInputs, slopes: Floats, offset: Floats) -> Plane:
    """Return the plane for the target's own units, from that for its standard ones."""
    return Plane(inputs, units.spread * slopes, float(units.mean + units.spread * offset))


class Centred(NamedTuple):
    """A weighted least-squares problem as a plain one, with no offset."""

    design: Floats
    targets: Floats
    """Both less their weighted means, and times the root of each row's weight."""
    centre: Floats
    mean: float

    def offsets(self, slopes: Floats) -> Floats:
        return self.mean - self.centre @ slopes


def centred(design: Floats, targets: Floats, weights: Floats) -> Centred:
    centre, mean = weights @ design / weights.sum(), float(weights @ targets / weights.sum())
    roots, design = np.sqrt(weights), design - centre
    design *= roots[:, None]
    return Centred(design, (targets - mean) * roots, centre, mean)


def errors_by_folds(
    path: Callable[[Centred], Floats],
    design: Floats,
    samples: Samples,
    seed: int,
    progress: Progress,
) -> Floats:
    """Return the held-out squared error of each step. `path` gives their (inputs, steps) slopes.

    Rows that cannot be split give a single 0, so that the first step is taken.
    """
    targets, weights, errors = samples.observed, samples.weights, np.zeros(1)
    for training, test in tuning_folds(samples, seed):
        progress.check()
        problem = centred(design[training], targets[training], weights[training])
        slopes = path(problem)
        residuals = design[test] @ slopes + problem.offsets(slopes) - targets[test, None]
        errors = errors + weights[test] @ residuals**2
    return errors


def least(errors: Floats) -> int:
    """Return the first step with the least error. Rounding does not decide between equals."""
    return int(np.argmax(errors <= errors.min() * (1 + 1e-9)))
