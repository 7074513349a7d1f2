"""Partial least squares regression (PLS1)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import AS_MEAN, Account
from workbench.engine.learners.covariances import principal_inputs
from workbench.engine.learners.learner import ALL_ROWS, Fitted, Model, at_most, most_rows_parameter
from workbench.engine.learners.pls import pls_rotations
from workbench.engine.learners.regression.planes import (
    Centred,
    centred,
    errors_by_folds,
    least,
    plane_in,
)
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.learners.regression.units import in_standard_units
from workbench.engine.learners.standard_inputs import (
    compress_parameter,
    inputs_words,
    most_labels_parameter,
    standard_bytes,
)
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.parameters import AUTO, parameter
from workbench.engine.runtime.progress import Progress

_MOST_TRIED = 30


@dataclass(frozen=True)
class PlsRegression(Regressor):
    name = "pls"
    title = "PLS regression"
    short_title = "PLS"
    summary = "Partial least squares: a few weighted sums of the columns that follow the target."
    noun = "partial least squares regression"
    citation = "Wold et al. 2001"
    growth = 1.0

    components: int = parameter(
        AUTO,
        "Components",
        "The number of weighted sums (latent variables). More fit the training rows more closely.",
        low=1,
        high=200,
        search=(1, _MOST_TRIED),
    )
    compress: bool = compress_parameter(False)
    most_rows: int = most_rows_parameter(ALL_ROWS)
    most_labels: int = most_labels_parameter()

    @property
    def account(self) -> Account:
        settings = f"with {counted(self.components, 'component')}"
        return Account(settings, inputs_words(self.compress), AS_MEAN)

    def memory(self, size: Size) -> float:
        return standard_bytes(size, self.most_labels)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Model:
        return self.tune(samples, seed, progress).model

    def tune(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        samples = at_most(self.most_rows, samples, seed)
        inputs, turned = principal_inputs(samples, self.most_labels, progress, self.compress)
        (samples, units), count = in_standard_units(samples), self.components
        if self.tuned:
            path = partial(_component_path, min(_MOST_TRIED, max(len(turned.variances), 1)))
            count = 1 + least(errors_by_folds(path, turned.scores, samples, seed, progress))
        problem = centred(turned.scores, samples.observed, samples.weights)
        slopes = _component_path(count, problem)[:, -1]
        model = plane_in(units, inputs, turned.on_inputs(slopes), problem.offsets(slopes))
        return Fitted(self.changed(components=count), model)


def _component_path(count: int, problem: Centred) -> Floats:
    """The (inputs, count) slopes of the regressions on the first so many components."""
    crossed = problem.targets @ problem.design
    rotations = pls_rotations(problem.design, crossed[:, None], count)
    return np.cumsum(rotations * (crossed @ rotations), axis=1)
