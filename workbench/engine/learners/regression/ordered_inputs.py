"""Columns as numbers for a model tree, with labels in the order of their mean target."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.boosted.bins import FEW_LABELS
from workbench.engine.learners.boosted.labels import label_statistics
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.registry import stored

_FARTHEST = 1e9
"""In standard deviations. A new value may lie far out, but must stay finite in sums."""


@stored("ordered-inputs")
class OrderedInputs(NamedTuple):
    """A number is one input. Each cut in the order of a column's labels is an input of 0 or 1
    (Wang and Witten 1997). Among many labels that order fits the noise, so there the one input is
    the label's score: its mean target in standard units, learned as in boosting."""

    columns: Ints
    """(inputs,): the table's column behind each."""
    label_values: tuple[Floats, ...]
    """Each input's value for each label, and last for a missing one. Empty for a number."""
    means: Floats
    """(inputs,). They stand in for missing numbers."""
    spreads: Floats

    def of(self, values: Floats) -> Floats:
        inputs = np.ascontiguousarray(values[:, self.columns])
        for cells, lookup in zip(inputs.T, self.label_values, strict=True):
            if len(lookup):
                cells[:] = lookup[np.nan_to_num(cells, nan=-1).astype(np.int64)]
        np.copyto(inputs, self.means, where=np.isnan(inputs))
        with np.errstate(over="ignore"):
            reach = _FARTHEST * self.spreads
        return np.asarray(inputs.clip(self.means - reach, self.means + reach))

    def only(self, kept: Bools) -> "OrderedInputs":
        lookups = tuple(self.label_values[place] for place in np.flatnonzero(kept))
        return OrderedInputs(self.columns[kept], lookups, self.means[kept], self.spreads[kept])

    def checked_width(self, labels: Ints) -> int:
        """Raise unless it takes columns of these label counts. Return the number of inputs."""
        shaped(self.columns, "i8", len(self.label_values))
        indices(self.columns, len(labels))
        for lookup, count in zip(self.label_values, labels[self.columns].tolist(), strict=True):
            shaped(lookup, "f8", count + 1 if count else 0)
        for array in (self.means, self.spreads):
            shaped(array, "f8", len(self.columns))
        need(np.isfinite(self.means))
        return len(self.columns)


def input_count(size: Size) -> int:
    labels = size.label_counts
    return int(np.where(labels > FEW_LABELS, 1, np.maximum(labels - 1, 1)).sum())


def ordered_inputs(
    standard: Samples, seed: int, progress: Progress
) -> tuple[OrderedInputs, Floats]:
    """Return the inputs, and their values in these rows, whose target is in standard units."""
    random, weights = np.random.default_rng(seed), standard.weights
    columns, lookups, cells = [], [], []
    for column, labels in enumerate(standard.label_counts.tolist()):
        progress.check()
        made = [(standard.values[:, column], np.empty(0))]
        if labels > FEW_LABELS:
            made = list(label_statistics(standard, column, random))
        elif labels:
            made = list(_cuts(standard, column))
        for of_rows, of_labels in made:
            columns.append(column)
            lookups.append(of_labels)
            cells.append(of_rows)
    rows = np.reshape(cells, (len(cells), len(weights))).T.copy()
    known = ~np.isnan(rows)
    varies = np.fmax.reduce(rows) > np.fmin.reduce(rows)
    sizes = np.where(varies, np.fmax.reduce(np.abs(rows)), 1.0)  # so that no sum overflows
    means = weights @ np.where(known, rows / sizes, 0) / np.where(varies, weights @ known, 1)
    rows = np.where(known, rows, means * sizes)
    spreads = sizes * np.sqrt(weights @ np.where(varies, rows / sizes - means, 0) ** 2 / len(rows))
    inputs = OrderedInputs(np.array(columns, np.int64), tuple(lookups), means * sizes, spreads)
    return inputs.only(varies), np.ascontiguousarray(rows[:, varies])


def _cuts(samples: Samples, column: int) -> Iterator[tuple[Floats, Floats]]:
    """For each cut between the labels that occur, yield its input by row and by label."""
    count, weights = samples.label_counts[column], samples.weights
    labels = np.nan_to_num(samples.values[:, column], nan=count).astype(np.int64)
    sizes = np.bincount(labels, weights, count + 1)[:count]
    sums = np.bincount(labels, weights * samples.observed, count + 1)[:count]
    means = np.divide(sums, sizes, out=np.zeros(count), where=sizes > 0)
    places = np.argsort(np.argsort(means, kind="stable"))
    for cut in np.sort(places[sizes > 0])[1:]:
        above = 1.0 * (places >= cut)
        of_labels = np.append(above, above[sizes.argmax()])
        yield of_labels[labels], of_labels
