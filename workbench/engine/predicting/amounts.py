"""How many digits of a predicted value are worth showing."""

import math

import numpy as np

from workbench.engine.data.wording import amount_format
from workbench.engine.runtime.arrays import Floats

_MOST_DIGITS = 12


def format_showing(values: Floats, step: float) -> str:
    """Return a format for these values in which a difference of `step` has two digits or more."""
    size = float(np.nanmax(np.abs(values), initial=step))
    if not (step > 0 and math.isfinite(size)):
        return amount_format(size, 6)
    more = math.floor(math.log10(size)) - math.floor(math.log10(step))
    return amount_format(size, min(2 + more, _MOST_DIGITS))


def interval_format(outputs: Floats) -> str:
    """Return a format for predicted values and their intervals, to suit the narrowest of those."""
    widths = outputs[:, 2] - outputs[:, 1]
    return format_showing(outputs, min(widths[widths > 0].tolist(), default=0.0))
