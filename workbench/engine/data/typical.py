"""The values that replace missing ones."""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.native.kernel import kernel
from workbench.engine.runtime.arrays import Floats, Ints


def typical_values(samples: Samples) -> Floats:
    """Return each column's weighted mean or most common label, or 0 if the column is empty."""
    return _typical(samples.values, samples.label_counts, samples.weights / samples.weights.sum())


@kernel
def _typical(values: Floats, label_counts: Ints, weights: Floats) -> Floats:
    typical, known = np.zeros(len(label_counts)), np.zeros(len(label_counts))
    for row in range(len(values)):
        for column in range(len(typical)):
            value, weight = values[row, column], weights[row]
            typical[column] += 0.0 if np.isnan(value) else weight * value
            known[column] += 0.0 if np.isnan(value) else weight
    for column, labels in enumerate(label_counts):
        if not labels:
            typical[column] = typical[column] / known[column] if known[column] else 0.0
            continue
        counts, commonest = np.zeros(labels), 0
        for row in range(len(values)):
            if not np.isnan(values[row, column]):
                counts[int(values[row, column])] += weights[row]
        for label in range(labels):
            commonest = label if counts[label] > counts[commonest] else commonest
        typical[column] = commonest
    return typical
