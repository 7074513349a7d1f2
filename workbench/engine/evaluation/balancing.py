"""Giving rare classes as much say as common ones."""

from dataclasses import replace

import numpy as np

from workbench.engine.data.samples import Samples, class_shares
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.runtime.arrays import Floats


def balanced(samples: Samples) -> Samples:
    """With the same total weight, shared equally among the classes that have rows."""
    shares = class_shares(samples)
    weights = samples.weights / (shares[samples.classes] * np.count_nonzero(shares))
    return replace(samples, weights=weights)


def weighed(samples: Samples, settings: RunSettings) -> Samples:
    """Balanced, if the run asks for that."""
    return balanced(samples) if settings.balance else samples


def class_favours(training: Samples, balance: bool) -> Floats:
    """What probabilities are multiplied by before the largest is chosen as the prediction."""
    shares = class_shares(training)
    if not balance:
        return np.ones(len(shares))
    return np.divide(1, shares, out=np.zeros(len(shares)), where=shares > 0)
