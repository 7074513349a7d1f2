"""Ridge regression (Hoerl and Kennard 1970)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import MOST_LABELS
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.learners.standard_inputs import StandardInputs, standard_inputs
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import parameter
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

    def check_model(self, labels: Ints, classes: int) -> None:
        need(classes == 1)
        shaped(self.slopes, "f8", self.inputs.checked_width(labels))


@dataclass(frozen=True)
class Ridge(Regressor):
    name = "ridge"
    title = "Ridge regression"
    short_title = "Ridge"
    summary = "One linear formula, whose coefficients a penalty keeps small."
    noun = "ridge regression"

    penalty: float = parameter(
        1.0, "Penalty", "Larger values keep the coefficients small.", low=1e-9, high=1e9
    )

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Plane:
        inputs, rows = standard_inputs(samples, MOST_LABELS, progress, compress=False)
        weights = samples.with_mean_weight_one().weights
        centre, mean = np.average(rows, 0, weights), np.average(samples.observed, None, weights)
        weighted = (rows - centre).T * weights
        squares = weighted @ (rows - centre) + self.penalty * np.eye(len(centre))
        slopes = np.asarray(np.linalg.solve(squares, weighted @ samples.observed), np.float64)
        return Plane(inputs, slopes, float(mean - centre @ slopes))
