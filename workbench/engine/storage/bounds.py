"""The words in which the checks of a stored value are written. Each raises if it is not so."""

from typing import Any

import numpy as np


def need(condition: object) -> None:
    if not np.all(np.asarray(condition)):
        raise ValueError("a stored value is out of bounds")


def shaped(array: Any, dtype: Any, *shape: int | None) -> None:
    """None allows any length."""
    need(isinstance(array, np.ndarray) and array.dtype == dtype and array.ndim == len(shape))
    need([wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)])


def indices(array: Any, end: Any, least: int = 0) -> None:
    need((array >= least) & (array < end))


def rising(array: Any, last: int) -> None:
    """The starts of consecutive runs, from 0 to `last`."""
    need(np.diff(array) >= 0)
    need(array[0] == 0 and array[-1] == last)


def codes(values: Any, label_counts: Any) -> None:
    """Every cell of a nominal column is a gap or one of its labels."""
    need(label_counts >= 0)
    nominal = values[..., label_counts > 0]
    valid = (
        (nominal >= 0) & (nominal < label_counts[label_counts > 0]) & (nominal == np.rint(nominal))
    )
    need(valid | np.isnan(nominal))
