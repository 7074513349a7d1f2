"""A target that is exactly the same in any units, for trees whose splits rounding could sway."""

from dataclasses import replace

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.regression.units import Units, in_standard_units

_STEPS = 2.0**18
"""In a standard deviation: finer than any tree needs, yet far coarser than rounding errors."""


def in_rounded_units(samples: Samples) -> tuple[Samples, Units]:
    """As `in_standard_units`, with the target rounded."""
    standard, units = in_standard_units(samples)
    return replace(standard, targets=np.rint(standard.observed * _STEPS) / _STEPS), units
