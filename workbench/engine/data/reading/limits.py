"""What a value below a detection limit becomes, in a training file and in new rows alike."""

import numpy as np

from workbench.engine.data.reading.options import BELOW_LIMIT
from workbench.engine.runtime.arrays import Floats

USUAL_CODES = (-999, -9999, -99999)
"""Numbers that often stand for a missing value."""


def extent(values: Floats) -> Floats:
    """The least and the greatest measurement, or NaN twice if there is none."""
    known = values[np.isfinite(values) & ~np.isin(values, USUAL_CODES)]
    return np.array([known.min(), known.max()] if len(known) else [np.nan] * 2)


def below(limits: Floats, rule: str, least: float) -> Floats:
    """Return a value at or below each limit. A limit of 0 is one that is not stated.

    `least` is the least value in training. If that is negative, as on a log scale, 0 is no floor.
    """
    stated = np.minimum(limits * BELOW_LIMIT[rule][0], limits)
    return np.asarray(stated + np.where(limits == 0, np.fmin(least, 0), 0))
