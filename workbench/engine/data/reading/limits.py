"""Values at the low end of a column: those below a detection limit, and codes such as -999.

The same rules hold for a training file and for new rows, by the least value in training.
"""

from collections.abc import Iterable

import numpy as np

from workbench.engine.data.reading.options import BELOW_LIMIT
from workbench.engine.runtime.arrays import Bools, Floats

USUAL_CODES = (-999, -9999, -99999)
"""Numbers that often stand for a missing value."""


def extent(values: Floats) -> Floats:
    """The least and the greatest value, or NaN twice if there is none."""
    return np.array([reduce(values, initial=np.nan) for reduce in (np.fmin.reduce, np.fmax.reduce)])


def is_code(values: Floats, least: float) -> Bools:
    """Which values are usual codes, and over ten times as far below 0 as the least measurement."""
    return np.isin(values, [code for code in USUAL_CODES if code / 10 < least])


def within(values: Floats, ranges: Iterable[tuple[float, float]]) -> Bools:
    """Which values lie in one of these ranges, ends included."""
    found = np.zeros(values.shape, np.bool_)
    for low, high in ranges:
        found |= (low <= values) & (values <= high)
    return found


def below(limits: Floats, rule: str, least: float) -> Floats:
    """Return a value at or below each limit. A limit of 0 is one that is not stated.

    If the `least` value is negative, as on a log scale, then it is the floor in place of 0.
    """
    stated = np.minimum(limits * BELOW_LIMIT[rule][0], limits)
    return np.asarray(stated + np.where(limits == 0, np.fmin(least, 0), 0))
