"""PLS-DA: partial least squares on the classes' indicators, and a discriminant on its scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import AS_MEAN, ON_A_PATH, Account
from workbench.engine.learners.covariances import principal_inputs
from workbench.engine.learners.learner import (
    ALL_ROWS,
    Fitted,
    Learner,
    Model,
    at_most,
    most_rows_parameter,
)
from workbench.engine.learners.linear import LinearModel
from workbench.engine.learners.paths import Step, best_on_path
from workbench.engine.learners.standard_inputs import (
    compress_parameter,
    inputs_words,
    most_labels_parameter,
    standard_bytes,
)
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import AUTO, parameter
from workbench.engine.runtime.progress import Progress

_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40)
_RIDGE = 0.1
"""As a share of the scores' variance. With many components, classes have next to none within."""


@dataclass(frozen=True)
class Pls(Learner):
    name = "pls"
    title = "PLS-DA"
    short_title = "PLS"
    summary = "Partial least squares: a few weighted sums of the columns that follow the class."
    noun = "partial least squares discriminant analysis"
    citation = "Barker and Rayens 2003"
    growth = 1.0

    components: int = parameter(
        AUTO,
        "Components",
        "The number of weighted sums (latent variables). More fit the training rows more closely.",
        low=1,
        high=200,
        search=(1, _COUNTS[-1]),
    )
    compress: bool = compress_parameter(False)
    most_rows: int = most_rows_parameter(ALL_ROWS)
    most_labels: int = most_labels_parameter()

    @property
    def account(self) -> Account:
        settings = (
            f"with {counted(self.components, 'component')} and probabilities calibrated by folds "
            "within the training rows"
        )
        return Account(settings, inputs_words(self.compress), AS_MEAN)

    @property
    def tuning(self) -> str:
        return ON_A_PATH

    def memory(self, size: Size) -> float:
        return standard_bytes(size, self.most_labels) + 16 * size.rows * size.classes

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Model:
        return self.fit_tuned(samples, seed, progress).model

    def fit_tuned(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        samples = at_most(self.most_rows, samples, seed)
        inputs, turned = principal_inputs(samples, self.most_labels, progress, self.compress)
        counts = [self.components]
        if self.tuned:
            most = max(len(turned.variances), 1)
            counts = sorted({min(count, most) for count in _COUNTS})
        path = partial(_component_path, samples, turned.scores, counts)
        place, step = best_on_path(path, samples, seed, progress)
        model = LinearModel(inputs, turned.on_inputs(step.slopes), step.offsets)
        return Fitted(self.changed(components=counts[place]), model)


def _component_path(
    samples: Samples, design: Floats, counts: list[int], rows: Ints
) -> Iterator[Step]:
    """Linear discriminant analysis on the first so many components."""
    weights = samples.weights[rows] / samples.weights[rows].sum()
    marks = weights[:, None] * (samples.classes[rows, None] == np.arange(samples.class_count))
    shares, centre = marks.sum(axis=0), weights @ design[rows]
    centred = design[rows] - centre
    crossed = centred.T @ marks
    rotations = pls_rotations(centred * np.sqrt(weights[:, None]), crossed, counts[-1])
    means = rotations.T @ crossed / np.where(shares > 0, shares, 1)
    for count in counts:
        # The components have variance 1 and are uncorrelated, so the covariance within classes is
        # the identity less that of the means. Woodbury's identity inverts it in the classes' space.
        own = means[:count]
        within = (1 + _RIDGE) * np.eye(len(shares)) - own.T @ own * shares
        on_components = np.linalg.solve(within, own.T).T
        slopes = rotations[:, :count] @ on_components
        yield Step(design, slopes, -centre @ slopes - (own * on_components).sum(axis=0) / 2)


def pls_rotations(spread: Floats, crossed: Floats, count: int) -> Floats:
    """Return (inputs, count) that give the components of NIPALS, each with variance 1.

    `spread.T @ spread` is the inputs' covariance, and `crossed` is that with the responses. This is
    the kernel algorithm of Dayal and MacGregor (1997). Components beyond the rows' rank are 0.
    """
    rotations, loadings = np.zeros((2, count, len(crossed)))
    left, negligible = crossed.copy(), 1e-24 * (crossed**2).sum()
    for component in range(min(count, len(crossed))):
        strengths, mixes = np.linalg.eigh(left.T @ left)
        direction = left @ mixes[:, -1]
        direction -= (loadings[:component] @ direction) @ rotations[:component]
        loading = (spread @ direction) @ spread
        variance = direction @ loading
        if strengths[-1] <= negligible or variance <= 1e-13 * strengths[-1]:
            break
        rotations[component], loadings[component] = direction, loading
        rotations[component] /= np.sqrt(variance)
        loadings[component] /= np.sqrt(variance)
        left -= np.outer(loadings[component], rotations[component] @ left)
    return rotations.T
