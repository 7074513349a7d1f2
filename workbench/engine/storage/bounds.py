"""The words in which the checks of a stored value are written. Each raises if it is not so."""

from typing import Any

import numpy as np

from workbench.engine.data.size import input_starts
from workbench.engine.learners.inputs import Inputs
from workbench.engine.learners.standard_inputs import StandardInputs
from workbench.engine.runtime.arrays import Ints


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


def input_count(inputs: Inputs | StandardInputs, labels: Ints) -> int:
    """Check the inputs, and return how many there are."""
    if isinstance(inputs, StandardInputs):
        labels = labels.copy()
        for column, kept in inputs.lumped:
            shaped(kept, "i8", None)
            need(0 <= column < len(labels) and (np.diff(kept) > 0).all())
            indices(kept, labels[column])
            labels[column] = len(kept) + 1
        width = input_count(inputs.inputs, labels)
        shaped(inputs.tamed, bool, width)
        shaped(np.array([inputs.centres, inputs.spreads]), "f8", 2, 2, width)
        return width
    shaped(inputs.starts, "i8", None)
    need(np.array_equal(inputs.starts, input_starts(labels)))
    shaped(inputs.fills, "f8", len(labels))
    for array in (inputs.middles, inputs.half_ranges):
        shaped(array, "f8", inputs.starts[-1])
    return int(inputs.starts[-1])
