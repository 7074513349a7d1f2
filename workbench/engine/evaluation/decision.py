"""The one rule that turns probabilities into a class: take the greatest expected gain.

Decision weights are what a prediction gains, as (true class, predicted class). Where only a right
prediction gains, they are just that matrix's diagonal: a factor for each class's probability.
Balancing, a threshold and any costs for two classes all have that form.
"""

import numpy as np

from workbench.engine.data.samples import Samples, class_shares
from workbench.engine.evaluation.metrics import Predictions, of_numbers
from workbench.engine.runtime.arrays import Floats, Ints, Outputs


def predictions_of(rows: Samples, outputs: Outputs, weights: Floats | None = None) -> Predictions:
    """Return what a model with these outputs predicts for the rows, by these decision weights."""
    if rows.targets is not None:
        return of_numbers(rows.targets, rows.weights, outputs[:, 0].astype(np.float64))
    return Predictions(rows.classes, rows.weights, decide(outputs, weights), outputs)


def decide(probabilities: Outputs, weights: Floats | None) -> Ints:
    """Return each row's class: without weights, the likeliest. A tie goes to the first class."""
    if weights is None:
        return np.asarray(probabilities.argmax(axis=1))
    shares = probabilities.astype(np.float32, copy=False)  # as a run stores them
    return np.asarray((shares * weights if weights.ndim == 1 else shares @ weights).argmax(axis=1))


def decision_weights(training: Samples, balance: bool) -> Floats:
    """Return the weights for a model of these rows, whose probabilities follow their classes."""
    if not balance:
        return np.ones(training.output_count)
    shares = class_shares(training)
    return np.divide(1, shares, out=np.zeros(len(shares)), where=shares > 0)


def weights_of_costs(training: Samples, costs: Floats) -> Floats:
    """A prediction gains what it saves against the worst mistake for that true class.

    A class without training rows gains nothing, or it could win as a cheap way out of a hard case.
    """
    learned = class_shares(training) > 0
    among = np.outer(learned, learned)
    gains = ((costs * among).max(axis=1, keepdims=True) - costs) * among
    if not gains.any():
        return learned.astype(np.float64)
    diagonal = gains.diagonal().copy()
    return diagonal if np.count_nonzero(gains) == np.count_nonzero(diagonal) else np.asarray(gains)
