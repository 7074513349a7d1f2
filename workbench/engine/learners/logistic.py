"""Multinomial logistic regression with a ridge penalty, solved by SciPy's L-BFGS."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_MEAN, COMPRESSED, Account
from workbench.engine.learners.covariances import Principal, principal_inputs
from workbench.engine.learners.learner import ALL_ROWS, Learner, at_most, most_rows_parameter
from workbench.engine.learners.linear import IMPOSSIBLE, LinearModel
from workbench.engine.learners.standard_inputs import (
    most_labels_parameter,
    standard_bytes,
)
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress


@dataclass(frozen=True)
class Logistic(Learner):
    name = "logistic"
    title = "Logistic regression (ridge)"
    short_title = "LR"
    summary = "A linear model of the log-odds of the classes, with a ridge (L2) penalty."
    noun = "logistic regression"
    citation = "le Cessie and van Houwelingen 1992"
    growth = 1.0

    cost: float = parameter(
        1.0,
        "Inverse penalty (C)",
        "Larger values fit the training rows more closely; smaller ones keep the weights small.",
        low=0.0001,
        high=1e6,
        search=(0.001, 1000.0),
    )
    most_rows: int = most_rows_parameter(ALL_ROWS)
    most_labels: int = most_labels_parameter()

    @property
    def account(self) -> Account:
        settings = f"with a ridge (L2) penalty of inverse strength C = {self.cost:g}"
        return Account(settings, COMPRESSED, AS_MEAN)

    def memory(self, size: Size) -> float:
        return standard_bytes(size, self.most_labels) + 32 * size.rows * size.classes

    def fit(self, samples: Samples, seed: int, progress: Progress) -> LinearModel:
        samples = at_most(self.most_rows, samples, seed)
        inputs, rows = principal_inputs(samples, self.most_labels, progress)
        penalty, options = 1 / (self.cost * len(samples.classes)), {"maxiter": 100, "ftol": 1e-5}
        return LinearModel(inputs, *fit_softmax(samples, rows, penalty, options, progress))


def fit_softmax(
    samples: Samples, rows: Principal, penalty: float, options: dict[str, float], progress: Progress
) -> tuple[Floats, Floats]:
    """Return the slopes and offsets for these centred inputs. `options` are those of L-BFGS."""
    from scipy.optimize import minimize

    present, classes = np.unique(samples.classes, return_inverse=True)
    weights = samples.weights / samples.weights.sum()
    # On whitened axes the solver needs a tenth of the steps, and never more axes than rows.
    spreads = np.sqrt(rows.variances + 20 * penalty)[:, None]
    design = np.ones((len(spreads) + 1, len(classes)))
    np.divide(rows.scores.T, spreads, out=design[:-1])
    penalties = np.append(penalty / spreads**2, 0)
    own = (classes, np.arange(len(classes)))

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        progress.check()
        slopes = flat.reshape(len(present), -1)
        scores = slopes @ design
        scores -= scores.max(axis=0)
        shares = np.exp(scores)
        totals = shares.sum(axis=0)
        loss = weights @ (np.log(totals) - scores[own]) + (penalties * slopes**2).sum() / 2
        shares *= weights / totals
        shares[own] -= weights
        return loss, (shares @ design.T + penalties * slopes).ravel()

    start = np.zeros(len(present) * len(design))
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    found = best.x.reshape(len(present), -1).T
    slopes = np.zeros((rows.rows.shape[1], samples.class_count))
    offsets = np.full(samples.class_count, IMPOSSIBLE)
    slopes[:, present], offsets[present] = rows.on_inputs(found[:-1] / spreads), found[-1]
    return slopes, offsets
