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
    typical = np.zeros(len(label_counts))
    for column, labels in enumerate(label_counts):
        summed, known, counts = 0.0, 0.0, np.zeros(labels)
        for row in range(len(values)):
            value = values[row, column]
            if not np.isnan(value):
                summed, known = summed + weights[row] * value, known + weights[row]
                if labels:
                    counts[int(value)] += weights[row]
        commonest = 0
        for label in range(labels):
            commonest = label if counts[label] > counts[commonest] else commonest
        typical[column] = commonest if labels or not known else summed / known
    return typical
