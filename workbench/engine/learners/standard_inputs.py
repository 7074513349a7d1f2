"""Columns as comparable numbers, for the learners that measure distances or fit planes."""

from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import MOST_LABELS, Size
from workbench.engine.data.typical import typical_values
from workbench.engine.learners.account import COMPRESSED, STANDARDISED
from workbench.engine.learners.inputs import Inputs, fit_inputs
from workbench.engine.native.kernel import kernel
from workbench.engine.native.logarithms import arcsinh
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.blocks import column_blocks, in_blocks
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


def compress_parameter(default: bool) -> bool:
    """Declare the parameter that says whether numbers go through arcsinh."""
    help = "Pulls in each column's extreme values. It suits skewed amounts, but not spectra."
    return parameter(default, "Compress outliers", help, former=True)


def inputs_words(compress: bool) -> str:
    return COMPRESSED if compress else STANDARDISED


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
        _rescale(inputs, self.centres[0], self.spreads[0], self.compressed)
        _rescale(inputs, self.centres[1], self.spreads[1], self.compressed[:0])
        return inputs

    def columns_of(self, inputs: Ints) -> Ints:
        """Return the columns that these inputs are made from."""
        return np.unique(np.searchsorted(self.inputs.starts, inputs, "right") - 1)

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
    """The fitted inputs, and the training rows in them. Learners share these, so change neither."""
    make = partial(_standardised, samples, most_labels, progress, compress)
    return samples.shared(("standard inputs", most_labels, compress), make)


def _standardised(
    samples: Samples, most_labels: int, progress: Progress, compress: bool
) -> tuple[StandardInputs, Floats]:
    make = partial(_encoding, samples, most_labels, progress)
    inputs, lumped, numeric = samples.shared(("encoding", most_labels), make)
    centres, spreads = np.zeros((2, len(numeric))), np.ones((2, len(numeric)))
    fitted = StandardInputs(inputs, numeric & compress, centres, spreads, lumped)
    step = -(-len(samples.values) // _MOST_MEASURED_ROWS)
    some = _lump(np.ascontiguousarray(samples.values[::step]), lumped)
    rows = in_blocks(inputs.of, some, len(numeric), progress)
    if compress:
        deviations = _moments(rows)[1]
        for block in column_blocks(np.flatnonzero(numeric), len(rows)):
            progress.check()
            ordered = _gathered(rows, block)
            ordered.sort(axis=1)
            low, middle, high = ordered.T[(np.array([0.1, 0.5, 0.9]) * len(rows)).astype(int)]
            least = deviations[block] / 4
            centres[0, block] = middle
            spreads[0, block] = np.where(least > 0, np.maximum(high - low, least), 1)
        _rescale(rows, centres[0], spreads[0], fitted.compressed)
    progress.check()
    centres[1], deviations = _moments(rows)
    spreads[1] = np.where(numeric & (deviations > 1e-9), deviations, 1 / _LABEL_SCALE)
    if step > 1:
        return fitted, in_blocks(fitted.of, samples.values, len(numeric), progress)
    _rescale(rows, centres[1], spreads[1], fitted.compressed[:0])
    return fitted, rows


def _encoding(
    samples: Samples, most_labels: int, progress: Progress
) -> tuple[Inputs, Lumped, Bools]:
    """The inputs before any standardising, and which of them are numbers."""
    label_counts = lumped_counts(samples.label_counts, most_labels)
    lumped = tuple(
        (column, _commonest(samples, column, most_labels - 1))
        for column in np.flatnonzero(label_counts < samples.label_counts).tolist()
    )
    table = samples.with_values(_lump(samples.values, lumped), label_counts)
    fills = np.where(label_counts > 0, np.nan, typical_values(table))
    progress.check()
    inputs = fit_inputs(table, fills)
    return inputs, lumped, np.repeat(label_counts == 0, np.diff(inputs.starts))


@kernel
def _gathered(rows: Floats, columns: Ints) -> Floats:
    """These columns as (columns, rows), which numpy sorts fastest."""
    gathered = np.empty((len(columns), len(rows)))
    for row in range(len(rows)):
        for place in range(len(columns)):
            gathered[place, row] = rows[row, columns[place]]
    return gathered


@kernel
def _moments(rows: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation."""
    means, deviations = np.zeros(rows.shape[1]), np.zeros(rows.shape[1])
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            means[column] += rows[row, column]
    for column in range(len(means)):
        means[column] /= len(rows)
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            deviations[column] += (rows[row, column] - means[column]) ** 2
    for column in range(len(means)):
        deviations[column] = np.sqrt(deviations[column] / len(rows))
    return means, deviations


@kernel
def _rescale(rows: Floats, centres: Floats, spreads: Floats, compressed: Bools) -> None:
    """Centre and scale in place, and then compress. An empty `compressed` stands for none."""
    compressing = False
    for flag in compressed:
        compressing |= flag
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            rows[row, column] = (rows[row, column] - centres[column]) / spreads[column]
        for column in range(rows.shape[1] if compressing else 0):
            value = rows[row, column]
            bent = arcsinh(value)
            rows[row, column] = bent if compressed[column] else value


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
