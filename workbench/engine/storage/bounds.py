"""Checks on what was read from a file. Compiled code trusts every size and index."""

from typing import Any

import numpy as np


def need(condition: object) -> None:
    """Raise unless the condition, or every element of it, is true."""
    if not np.all(np.asarray(condition)):
        raise ValueError("a stored value is out of bounds")


def shaped(array: Any, dtype: Any, *shape: int | None) -> None:
    """Require an array of this type and shape. None allows any length."""
    need(isinstance(array, np.ndarray) and array.dtype == dtype and array.ndim == len(shape))
    need([wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)])


def indices(array: Any, end: Any, least: int = 0) -> None:
    """Require every element to be at least `least`, and less than `end`."""
    need((array >= least) & (array < end))


def rising(array: Any, last: int) -> None:
    """Require the starts of consecutive runs, from 0 to `last`."""
    need(np.diff(array) >= 0)
    need(array[0] == 0 and array[-1] == last)


def codes(values: Any, label_counts: Any) -> None:
    """Require every cell of a nominal column to be missing, or one of its labels."""
    need(label_counts >= 0)
    nominal = values[..., label_counts > 0]
    valid = (
        (nominal >= 0) & (nominal < label_counts[label_counts > 0]) & (nominal == np.rint(nominal))
    )
    need(valid | np.isnan(nominal))
