"""Ridge regression. One decomposition gives the fits for all penalties."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_MEAN, Account
from workbench.engine.learners.covariances import principal, principal_inputs
from workbench.engine.learners.learner import ALL_ROWS, Fitted, Model, at_most, most_rows_parameter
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
from workbench.engine.runtime.blocks import row_blocks
from workbench.engine.runtime.parameters import AUTO, parameter
from workbench.engine.runtime.progress import Progress

_PENALTIES = 28


@dataclass(frozen=True)
class Ridge(Regressor):
    name = "ridge"
    title = "Ridge regression"
    short_title = "Ridge"
    summary = "One linear formula, whose coefficients a penalty keeps small."
    noun = "ridge regression"
    citation = "Hoerl and Kennard 1970"
    growth = 1.0

    penalty: float = parameter(
        AUTO,
        "Penalty",
        "Larger values keep the coefficients smaller. Near 0 it is ordinary least squares.",
        low=1e-9,
        high=1e9,
        search=(1e-4, 1e5),
    )
    compress: bool = compress_parameter(False)
    most_rows: int = most_rows_parameter(ALL_ROWS)
    most_labels: int = most_labels_parameter()

    @property
    def account(self) -> Account:
        return Account(f"with a penalty of {self.penalty:g}", inputs_words(self.compress), AS_MEAN)

    @property
    def tuning(self) -> str:
        return (
            "each fit chose its penalty by the leave-one-out squared error of its own training "
            "rows or, if they were in groups, by five folds that kept the groups whole"
        )

    def memory(self, size: Size) -> float:
        return standard_bytes(size, self.most_labels)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Model:
        return self.tune(samples, seed, progress).model

    def tune(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        samples = at_most(self.most_rows, samples, seed)
        inputs, turned = principal_inputs(samples, self.most_labels, progress, self.compress)
        samples, units = in_standard_units(samples)
        tried = self.parameters()["penalty"].candidates(_PENALTIES)[::-1]
        penalties = np.array(tried if self.tuned else [self.penalty], np.float64)
        problem = centred(turned.scores, samples.observed, samples.weights)
        if np.ptp(samples.weights) == 0 and abs(problem.centre).max(initial=0) < 1e-9:
            scores, axes = problem.design, np.eye(len(problem.centre))
        else:
            scores, axes = _orthogonal(problem.design, progress)
        slopes, place = _shrunk(scores, problem.targets, penalties), 0
        if self.tuned and samples.groups is not None:
            path = partial(_penalty_path, penalties, progress)
            place = least(errors_by_folds(path, turned.scores, samples, seed, progress))
        elif self.tuned and len(scores) > 1:
            errors = _leave_one_out(scores, problem.targets, samples.weights, penalties, progress)
            place = least(errors)
        chosen = axes @ slopes[:, place]
        model = plane_in(units, inputs, turned.on_inputs(chosen), problem.offsets(chosen))
        return Fitted(self.changed(penalty=float(penalties[place])), model)


def _orthogonal(design: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """Return the rows on axes along which they are uncorrelated, and those axes."""
    if not design.shape[1]:
        return design, np.empty((0, 0))
    turned = principal(design, progress)
    return turned.scores, turned.on_inputs(np.eye(len(turned.variances)))


def _shrunk(scores: Floats, targets: Floats, penalties: Floats) -> Floats:
    """The (axes, penalties) slopes, for uncorrelated scores."""
    squares = np.einsum("ra,ra->a", scores, scores)
    return np.asarray((targets @ scores)[:, None] / (squares[:, None] + penalties))


def _penalty_path(penalties: Floats, progress: Progress, problem: Centred) -> Floats:
    scores, axes = _orthogonal(problem.design, progress)
    return axes @ _shrunk(scores, problem.targets, penalties)


def _leave_one_out(
    scores: Floats, targets: Floats, weights: Floats, penalties: Floats, progress: Progress
) -> Floats:
    """A row's error when it is left out is its residual over one less its leverage."""
    slopes, errors = _shrunk(scores, targets, penalties), np.zeros(len(penalties))
    inverses = 1 / (np.einsum("ra,ra->a", scores, scores)[:, None] + penalties)
    for block in row_blocks(len(scores), scores.shape[1] + len(penalties)):
        progress.check()
        leverages = scores[block] ** 2 @ inverses + weights[block, None] / len(weights)
        residuals = targets[block, None] - scores[block] @ slopes
        # Where the fit passes through every row, both are only rounding, which must not win.
        left_out = np.where(leverages < 1 - 1e-8, residuals, 1) / np.maximum(1 - leverages, 1e-8)
        errors += (left_out**2).sum(axis=0)
    return errors
