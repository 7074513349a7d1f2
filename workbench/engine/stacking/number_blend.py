"""The level-1 learners that average predictions of a continuous target."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.account import Account
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.blend import evenness_parameter
from workbench.engine.stacking.combiners import Mixture, equal_mixture
from workbench.engine.storage.registry import stored


@stored("regressor/blend")
@dataclass(frozen=True)
class NumberBlend(Regressor):
    """Breiman's (1996) stacked regression."""

    name = "blend"
    title = "Weighted blend"
    short_title = "Blend"
    summary = "Averages the members' predictions, with more weight for those that help."
    noun = "weighted blend"
    citation = "Breiman 1996a"
    encoding = "probabilities"

    evenness: float = evenness_parameter(5.0)

    @property
    def account(self) -> Account:
        return Account(
            "with non-negative least-squares weights that sum to one, shrunk towards equal "
            f"weights by a ridge penalty of {self.evenness:g}, times a third of the residuals' "
            "kurtosis where that was over 3"
        )

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Mixture:
        weights, mean = samples.with_mean_weight_one().weights, samples.mean_outputs
        # The mean is one more member, which takes over where the others know nothing.
        predictions = np.column_stack((samples.values, np.repeat(mean, len(weights))))
        errors = (predictions - samples.observed[:, None]) * np.sqrt(weights)[:, None]
        errors /= abs(errors).max() or 1
        products = errors.T @ errors
        found = _least_squares(products, len(errors), self.evenness)
        # Where a few rows have most of the error, those few would decide the weights.
        if (squares := (errors @ found) ** 2).any():
            kurtosis = np.mean((squares / squares.mean()) ** 2)
            found = _least_squares(products, len(errors), self.evenness * max(kurtosis / 3, 1))
        return Mixture(found[:-1], found[-1:] * mean)


def _least_squares(products: Floats, rows: int, evenness: float) -> Floats:
    """The weights, from the sums of the products of the errors. The last member is the mean."""
    from scipy.optimize import nnls

    members, least = len(products) - 1, products.diagonal().min() / rows
    if not least > 0:
        return np.eye(members + 1)[products.diagonal().argmin(), :]
    # For weights w that sum to one, w - even is (I - even 1')w, so the penalty is w'Pw.
    away = np.eye(members + 1) - np.append(np.full(members, 1 / members), 0)[:, None]
    products = (products / least + evenness * away.T @ away) / rows
    sizes = np.sqrt(products.diagonal())
    values, vectors = np.linalg.eigh(products / np.outer(sizes, sizes))
    root = np.sqrt(np.maximum(values, 0))[:, None] * vectors.T
    # The least w'Gw + (1'w - 1)² lies on the same ray as the least w'Gw with 1'w = 1.
    found = nnls(np.vstack((root, 1 / sizes)), np.eye(members + 2)[-1])[0] / sizes
    return np.asarray(found / found.sum())


@stored("regressor/mean")
@dataclass(frozen=True)
class Average(Regressor):
    name = "mean"
    title = "Plain average"
    short_title = "Mean"
    summary = "Averages the members' predictions, with equal weights."
    noun = "plain average"
    encoding = "probabilities"

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Mixture:
        return equal_mixture(samples)
