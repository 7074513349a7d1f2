"""Elastic-net regression, by the coordinate descent of Friedman et al. (2010)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners import elastic_net
from workbench.engine.learners.learner import Fitted, Model, at_most
from workbench.engine.learners.regression.planes import (
    Centred,
    centred,
    errors_by_folds,
    least,
    plane_in,
)
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.learners.regression.units import in_standard_units
from workbench.engine.learners.standard_inputs import compress_parameter, standard_inputs
from workbench.engine.native.kernel import kernel
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.progress import Progress

_PATH_STEPS = 20
_MOST_NEWCOMERS = 50
"""So many inputs join the descent at a time. Most of the others will never be needed."""
_TOLERANCE, _MOST_SWEEPS = 1e-7, 200
_NEARLY_EXACT = 1e-3
"""With more inputs than rows, the search ends once only this share of the variance is left."""


@dataclass(frozen=True)
class ElasticNetRegression(Regressor, elastic_net.ElasticNet):
    name = "elastic-net"
    summary = "A linear formula that keeps only a few telling columns among many, such as genes."
    noun = "elastic-net regression"

    compress: bool = compress_parameter(False)

    def memory(self, size: Size) -> float:
        return 32.0 * size.rows * size.inputs + 24 * min(size.inputs, 5 * size.rows) ** 2

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Model:
        return self._fit(samples, seed, progress).model

    def tune(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        if self.tuned == ("penalty",):
            return self._fit(samples, seed, progress)
        return super().tune(samples, seed, progress)

    def _fit(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        samples = at_most(self.most_rows, samples, seed)
        inputs, rows = standard_inputs(samples, self.most_labels, progress, self.compress)
        samples, units = in_standard_units(samples)
        tried, penalty = self.parameters()["penalty"].candidates(_PATH_STEPS)[::-1], self.penalty
        path = partial(_penalty_path, self.lasso_share, progress)
        if self.tuned:
            errors = errors_by_folds(partial(path, tried, True), rows, samples, seed, progress)
            penalty = tried[least(errors)]
        problem = centred(rows, samples.observed, samples.weights)
        # Each fit starts from the one before, which is quickest and safest.
        slopes = path([*(one for one in tried if one > penalty), penalty], False, problem)[:, -1]
        model = plane_in(units, inputs, slopes, problem.offsets(slopes))
        return Fitted(self.changed(penalty=penalty), model)


def _penalty_path(
    lasso_share: float,
    progress: Progress,
    penalties: list[float],
    searching: bool,
    problem: Centred,
) -> Floats:
    """The (inputs, penalties) slopes. Each penalty is a share of the least that keeps no input."""
    design, targets = problem.design, problem.targets
    pulls, total = targets @ design, float(targets @ targets)
    path, places = np.zeros((len(pulls), len(penalties))), np.empty(0, np.int64)
    columns, products, slopes = design.T[:0], np.empty((0, 0)), np.empty(0)
    for step, lasso in enumerate(abs(pulls).max() * np.array(penalties)):
        solved, ridge = False, lasso * (1 - lasso_share) / lasso_share
        while len(new := np.setdiff1d(np.flatnonzero(abs(pulls) > lasso), places)) or not solved:
            progress.check()
            new = new[np.argsort(-abs(pulls[new]), kind="stable")[:_MOST_NEWCOMERS]]
            places, slopes = np.append(places, new), np.append(slopes, np.zeros(len(new)))
            if len(new):
                columns = np.vstack((columns, design.T[new]))
                crossed = columns @ columns[len(products) :].T
                products = np.vstack((np.hstack((products, crossed[: -len(new)])), crossed.T))
            _descend(products, pulls[places], slopes, lasso, ridge, _TOLERANCE * total)
            residuals = targets - slopes @ columns
            pulls, solved = residuals @ design, True
        path[places, step:] = slopes[:, None]
        if (
            searching
            and len(pulls) > len(targets)
            and residuals @ residuals < _NEARLY_EXACT * total
        ):
            break
    return path


@kernel
def _descend(
    products: Floats, pulls: Floats, slopes: Floats, lasso: float, ridge: float, tolerance: float
) -> None:
    """`pulls` are the inputs' products with the residuals, and `products` those with each other."""
    for _ in range(_MOST_SWEEPS):
        gain = 0.0
        for place in range(len(slopes)):
            square = products[place, place]
            pull = pulls[place] + square * slopes[place]
            change = np.sign(pull) * max(abs(pull) - lasso, 0.0) / (square + ridge) - slopes[place]
            if change:
                slopes[place] += change
                for other in range(len(slopes)):
                    pulls[other] -= change * products[place, other]
                gain = max(gain, square * change**2)
        if gain <= tolerance:
            return
