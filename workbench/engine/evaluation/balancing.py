"""Gives rare classes as much weight as common ones."""

from dataclasses import replace

import numpy as np

from workbench.engine.data.samples import Samples, class_shares
from workbench.engine.evaluation.settings import RunSettings


def balanced(samples: Samples) -> Samples:
    """Return the samples with their total weight shared equally among the classes present."""
    shares = class_shares(samples)
    weights = samples.weights / (shares[samples.classes] * np.count_nonzero(shares))
    return replace(samples, weights=weights)


def weighed(samples: Samples, settings: RunSettings) -> Samples:
    """Return the samples, with their classes balanced if the run asks for that."""
    return balanced(samples) if settings.balance else samples
