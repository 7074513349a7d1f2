"""Columns as comparable numbers, for the learners that measure distances or fit planes."""

from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Bools, Floats
from workbench.engine.data.samples import Samples
from workbench.engine.data.typical import typical_values
from workbench.engine.learners.inputs import Inputs, fit_inputs

_LABEL_SCALE = 0.7


class StandardInputs(NamedTuple):
    """Numbers have mean 0 and deviation 1, and a gap is 0. Each label is an input of its own."""

    inputs: Inputs
    tamed: Bools
    """Where far values are pulled in, so that a few of them cannot squash all the rest."""
    centres: Floats
    """(2, inputs): before and after that."""
    spreads: Floats

    def of(self, values: Floats) -> Floats:
        inputs: Floats = (self.inputs.of(values) - self.centres[0]) / self.spreads[0]
        inputs[:, self.tamed] = np.arcsinh(inputs[:, self.tamed])
        inputs -= self.centres[1]
        inputs /= self.spreads[1]
        return inputs


def standard_inputs(samples: Samples, tame: bool = True) -> tuple[StandardInputs, Floats]:
    """The fitted inputs, and the training rows in them."""
    nominal = samples.label_counts > 0
    fills = np.where(nominal, np.nan, typical_values(samples))
    inputs = fit_inputs(samples, fills)
    numeric = np.repeat(~nominal, np.diff(inputs.starts))
    scaled = inputs.of(samples.values)
    centres, spreads = np.zeros((2, len(numeric))), np.ones((2, len(numeric)))
    numbers = scaled[:, numeric]
    ordered = np.sort(numbers, axis=0)
    low, middle, high = ordered[(np.array([0.1, 0.5, 0.9]) * len(ordered)).astype(int)]
    deviations = numbers.std(axis=0)
    centres[0, numeric] = middle
    spreads[0, numeric] = np.where(deviations > 0, np.maximum(high - low, deviations / 4), 1)
    tamed = numeric & tame
    partly = StandardInputs(inputs, tamed, centres, spreads).of(samples.values)
    centres[1] = partly.mean(axis=0)
    deviations = partly.std(axis=0)
    spreads[1] = np.where(numeric & (deviations > 1e-9), deviations, 1 / _LABEL_SCALE)
    partly -= centres[1]
    partly /= spreads[1]
    return StandardInputs(inputs, tamed, centres, spreads), partly
