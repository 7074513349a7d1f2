"""Columns as scaled numbers, for the learners that cannot take labels or missing values."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import MOST_LABELS, input_starts
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

MOST_INPUT_CELLS = 250_000_000
_FARTHEST = 1e9  # a new value may lie outside the training range, but must stay finite in sums


@stored("inputs")
class Inputs(NamedTuple):
    """A numeric column or one of two labels is one input; others have one for each label.

    A column of over `MOST_LABELS` is ignored: it has one input, which is always 0.
    """

    starts: Ints
    """(columns + 1,): each column's first input."""
    fills: Floats
    """(columns,): what replaces a missing value. NaN gives the column's inputs their middles."""
    middles: Floats
    half_ranges: Floats

    def of(self, values: Floats) -> Floats:
        """Return the inputs, scaled so that training rows span -1 to 1. A constant input is 0."""
        inputs = np.empty((len(values), self.starts[-1]))
        _encode(self, values, inputs)
        return inputs

    def checked_width(self, labels: Ints) -> int:
        """Raise unless it takes columns of these label counts. Return the number of inputs."""
        shaped(self.starts, "i8", None)
        need(np.array_equal(self.starts, input_starts(labels)))
        shaped(self.fills, "f8", len(labels))
        for array in (self.middles, self.half_ranges):
            shaped(array, "f8", self.starts[-1])
        return int(self.starts[-1])


def fit_inputs(samples: Samples, fills: Floats | None = None) -> Inputs:
    """Learn the one-hot encoding and the scaling. `fills` replaces each column's missing values."""
    starts = input_starts(samples.label_counts)
    if len(samples.values) * starts[-1] > MOST_INPUT_CELLS:
        raise UserError(
            f"With an input for each label, the table has {starts[-1]:,} inputs, which is too many "
            "for so many rows. Leave this learner out, or remove columns that have very many "
            "labels."
        )
    if fills is None:
        fills = np.full(len(samples.label_counts), np.nan)
    inputs = Inputs(starts, fills, np.zeros(starts[-1]), np.zeros(starts[-1]))
    _measure(inputs, samples.values)
    inputs.half_ranges[starts[:-1][samples.label_counts > MOST_LABELS]] = 0
    return inputs


@inner
def _spread_out(starts: Ints, cells: Floats, inputs: Floats) -> None:
    """One row's inputs before scaling. A missing cell makes all of its column's inputs NaN."""
    if len(inputs) == len(cells):  # This loop runs on vector registers, and the general one cannot.
        for column in range(len(cells)):
            inputs[column] = cells[column]
        return
    for column in range(len(cells)):
        first, end, value = starts[column], starts[column + 1], cells[column]
        for position in range(first, end):
            is_label = end - first > 1 and not np.isnan(value)
            inputs[position] = 1.0 * (value == position - first) if is_label else value


@kernel
def _measure(inputs: Inputs, values: Floats) -> None:
    lows, highs = np.full(len(inputs.middles), np.inf), np.full(len(inputs.middles), -np.inf)
    spread = np.empty(len(lows))
    for row in range(len(values)):
        _spread_out(inputs.starts, values[row], spread)
        for position in range(len(lows)):
            value = spread[position]  # NaN is neither less nor greater
            lows[position] = value if value < lows[position] else lows[position]
            highs[position] = value if value > highs[position] else highs[position]
    for position in range(len(lows)):
        if highs[position] > lows[position]:  # halved first, so that nothing overflows
            inputs.middles[position] = highs[position] / 2 + lows[position] / 2
            inputs.half_ranges[position] = highs[position] / 2 - lows[position] / 2


@kernel
def _encode(inputs: Inputs, values: Floats, encoded: Floats) -> None:
    starts, fills, middles, half_ranges = inputs
    filled = np.empty(len(fills))
    for row in range(len(values)):
        for column in range(len(filled)):
            value, fill = values[row, column], fills[column]
            filled[column] = fill if np.isnan(value) else value
        _spread_out(starts, filled, encoded[row])
        for position in range(len(middles)):
            scaled = (encoded[row, position] - middles[position]) / half_ranges[position]
            held = min(max(scaled, -_FARTHEST), _FARTHEST)
            known = (half_ranges[position] > 0) & (scaled == scaled)
            encoded[row, position] = held if known else 0.0
