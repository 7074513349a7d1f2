"""The target in standard units, so that no fit depends on the units that it was measured in."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples


class Units(NamedTuple):
    """A standard value z stands for `mean + spread * z`."""

    mean: float
    spread: float


def in_standard_units(samples: Samples) -> tuple[Samples, Units]:
    """Return the rows with a target of mean 0 and variance 1, and with weights of mean 1."""
    weights, least = samples.weights / samples.weights.mean(), samples.observed.min()
    span = float(np.ptp(samples.observed)) or 1.0
    shares = (samples.observed - least) / span  # whose squares neither overflow nor vanish
    mean = np.average(shares, weights=weights)
    spread = np.sqrt(np.average((shares - mean) ** 2, weights=weights))
    standard = replace(samples, targets=(shares - mean) / (spread or 1), weights=weights)
    return standard, Units(float(least + span * mean), float(span * spread))
