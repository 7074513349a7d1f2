"""Columns as comparable numbers, for the learners that measure distances or fit planes."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import MOST_LABELS, Size
from workbench.engine.data.typical import typical_values
from workbench.engine.learners.inputs import Inputs, fit_inputs
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.registry import stored

_LABEL_SCALE = 0.7
_MOST_MEASURED_ROWS = 50_000  # ample for a centre and a spread

Lumped = tuple[tuple[int, Ints], ...]
"""Some columns, each with the labels that keep an input, rising. Its other labels share one."""


def most_labels_parameter() -> int:
    """Declare the parameter that limits how many labels of a column get their own input."""
    return parameter(
        MOST_LABELS,
        "Maximum labels per column",
        "Beyond this number, a column's rarest labels are merged. Smaller values are quicker.",
        low=2,
        high=MOST_LABELS,
        former=1000,
    )


@stored("standard-inputs", former={"lumped": ()}, renamed={"tamed": "compressed"})
class StandardInputs(NamedTuple):
    """Standardised numbers, with 0 for a missing value, and one-hot encoded labels."""

    inputs: Inputs
    compressed: Bools
    """The inputs that go through arcsinh, so that a few outliers cannot dominate their scale."""
    centres: Floats
    """(2, inputs): before and after that."""
    spreads: Floats
    lumped: Lumped = ()

    def of(self, values: Floats) -> Floats:
        """Return the standardised (rows, inputs)."""
        inputs: Floats = self.inputs.of(_lump(values, self.lumped))
        inputs -= self.centres[0]
        inputs /= self.spreads[0]
        inputs[:, self.compressed] = np.arcsinh(inputs[:, self.compressed])
        inputs -= self.centres[1]
        inputs /= self.spreads[1]
        return inputs

    def checked_width(self, labels: Ints) -> int:
        """Raise unless it takes columns of these label counts. Return the number of inputs."""
        labels = labels.copy()
        for column, kept in self.lumped:
            shaped(kept, "i8", None)
            need(0 <= column < len(labels) and (np.diff(kept) > 0).all())
            indices(kept, labels[column])
            labels[column] = len(kept) + 1
        width = self.inputs.checked_width(labels)
        shaped(self.compressed, bool, width)
        shaped(np.array([self.centres, self.spreads]), "f8", 2, 2, width)
        return width


def standard_inputs(
    samples: Samples, most_labels: int, progress: Progress, compress: bool = True
) -> tuple[StandardInputs, Floats]:
    """The fitted inputs, and the training rows in them."""
    label_counts = lumped_counts(samples.label_counts, most_labels)
    lumped = tuple(
        (column, _commonest(samples, column, most_labels - 1))
        for column in np.flatnonzero(label_counts < samples.label_counts).tolist()
    )
    table = samples.with_values(_lump(samples.values, lumped), label_counts)
    fills = np.where(label_counts > 0, np.nan, typical_values(table))
    progress.check()
    inputs = fit_inputs(table, fills)
    numeric = np.repeat(label_counts == 0, np.diff(inputs.starts))
    centres, spreads = np.zeros((2, len(numeric))), np.ones((2, len(numeric)))
    fitted = StandardInputs(inputs, numeric & compress, centres, spreads, lumped)

    step = -(-len(table.values) // _MOST_MEASURED_ROWS)
    some = np.ascontiguousarray(samples.values[::step])
    numbers = in_blocks(lambda rows: inputs.of(rows)[:, numeric], some, len(numeric), progress)
    ordered = np.sort(numbers, axis=0)
    low, middle, high = ordered[(np.array([0.1, 0.5, 0.9]) * len(ordered)).astype(int)]
    deviations = numbers.std(axis=0)
    centres[0, numeric] = middle
    spreads[0, numeric] = np.where(deviations > 0, np.maximum(high - low, deviations / 4), 1)
    partly = in_blocks(fitted.of, some, len(numeric), progress)
    centres[1], deviations = partly.mean(axis=0), partly.std(axis=0)
    spreads[1] = np.where(numeric & (deviations > 1e-9), deviations, 1 / _LABEL_SCALE)
    if step > 1:
        return fitted, in_blocks(fitted.of, samples.values, len(numeric), progress)
    partly -= centres[1]
    partly /= spreads[1]
    return fitted, partly


def lumped_counts(label_counts: Ints, most: int) -> Ints:
    """Return each column's label count after its rarest labels are lumped into one."""
    return np.where(label_counts <= MOST_LABELS, np.minimum(label_counts, most), label_counts)


def standard_bytes(size: Size, most_labels: int, squares: int = 0) -> float:
    """Estimate the memory of a fit on principal axes that keeps `squares` more square matrices."""
    inputs = size._replace(label_counts=lumped_counts(size.label_counts, most_labels)).inputs
    axes = min(size.rows, inputs)
    return 8.0 * (size.rows * (inputs + 3 * axes) + 3 * inputs * axes + (5 + squares) * axes**2)


def _commonest(samples: Samples, column: int, count: int) -> Ints:
    cells = samples.values[:, column]
    sizes = np.bincount(
        cells[~np.isnan(cells)].astype(np.int64), None, samples.label_counts[column]
    )
    return np.sort(np.argsort(-sizes, kind="stable")[:count])


def _lump(values: Floats, lumped: Lumped) -> Floats:
    values = values.copy() if lumped else values
    for column, kept in lumped:
        cells = values[:, column]
        codes = np.where(np.isin(cells, kept), np.searchsorted(kept, cells), len(kept))
        np.copyto(cells, codes, where=~np.isnan(cells))
    return values
