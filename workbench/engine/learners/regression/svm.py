"""Kernel ridge regression, whose kernel and penalty are those of the likeliest Gaussian process."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_MEAN, COMPRESSED, STANDARDISED, Account
from workbench.engine.learners.covariances import principal, principal_inputs
from workbench.engine.learners.learner import at_most, most_rows_parameter, stratified_sample
from workbench.engine.learners.regression.gaussian_process import (
    Covariance,
    discounted,
    likeliest_covariance,
    matern,
)
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.learners.regression.units import in_standard_units
from workbench.engine.learners.standard_inputs import (
    StandardInputs,
    most_labels_parameter,
    standard_bytes,
    standard_inputs,
)
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

_COMPONENTS = 20
_FEW_COLUMNS, _ROWS_A_COLUMN = 64, 4
"""Each column has its own length scale if they are so few, or if each has so many rows."""
_BLOCK_ROWS = 1000
_JITTERS = (1e-11, 1e-8, 1e-5, 1e-2)


@stored("kernel-sum")
class KernelSum(NamedTuple):
    """A linear formula, plus a weighted sum of a row's likeness to each centre."""

    inputs: StandardInputs
    axes: Floats
    """(inputs, axes), or empty to use the inputs as they are."""
    scales: Floats
    centres: Floats
    """Training rows on the axes, times the scales."""
    coefficients: Floats
    slopes: Floats
    offset: float

    @property
    def holds_rows(self) -> bool:
        return True

    def outputs(self, values: Floats) -> Floats:
        def curve(some: Floats) -> Floats:
            return matern(some * self.scales, self.centres)[0] @ self.coefficients

        rows = self.inputs.of(values)
        rows = rows @ self.axes if len(self.axes) else rows
        curved = in_blocks(curve, rows, len(self.centres), UNWATCHED)
        return (curved + rows @ self.slopes + self.offset)[:, None]

    def check_model(self, labels: Ints, classes: int) -> None:
        need(classes == 1 and type(self.offset) is float)
        width = self.inputs.checked_width(labels)
        shaped(self.axes, "f8", width if len(self.axes) else 0, None)
        width = self.axes.shape[1] if len(self.axes) else width
        shaped(self.scales, "f8", width)
        shaped(self.slopes, "f8", width)
        shaped(self.centres, "f8", None, width)
        shaped(self.coefficients, "f8", len(self.centres))


@dataclass(frozen=True)
class KernelRegression(Regressor):
    name = "svm"
    title = "Gaussian process"
    short_title = "GP"
    summary = "Kernel regression: a smooth surface, which learns how much each column matters."
    noun = "Gaussian process regression"
    citation = "Rasmussen and Williams 2006"

    decorrelate: bool = parameter(
        False,
        "Decorrelate the columns",
        f"Uses the first {_COMPONENTS} principal components. This helps with spectra.",
    )
    centres: int = parameter(
        1000,
        "Maximum rows kept",
        "The surface is built around at most this many rows. More fit finer detail, but slowly.",
        low=10,
        high=5000,
    )
    most_rows: int = most_rows_parameter(20_000, high=1_000_000)
    most_labels: int = most_labels_parameter()

    @property
    def plain_title(self) -> str:
        return "Decorrelated GP" if self.decorrelate else super().plain_title

    @property
    def account(self) -> Account:
        settings = (
            f"with a linear plus a Matérn 3/2 kernel on at most {self.centres:,} of the rows, "
            "whose length scales and variances were fitted by marginal likelihood"
        )
        turned = (
            f"{STANDARDISED}, and then replaced by their first {_COMPONENTS} principal components, "
            "each divided by the root of its standard deviation"
        )
        return Account(settings, turned if self.decorrelate else COMPRESSED, AS_MEAN)

    def memory(self, size: Size) -> float:
        side = min(size.rows, self.centres + min(size.inputs, self.centres))
        return 2 * standard_bytes(size, self.most_labels) + 40 * side * max(side, _BLOCK_ROWS)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> KernelSum:
        samples = at_most(self.most_rows, samples, seed)
        inputs, axes, rows, owners = self._design(samples, progress)
        samples, units = in_standard_units(samples)
        size = np.sqrt(np.vdot(rows, rows) / len(rows)) or 1.0
        rows = rows / size
        if rows.shape[1] > len(rows) and not owners.any():
            # On their principal axes the rows keep their distances, in fewer numbers.
            scores = principal(rows, progress).scores
            found = likeliest_covariance(scores, owners[: scores.shape[1]], samples, seed, progress)
            found = found._replace(scales=np.resize(found.scales, len(owners)))
        else:
            found = likeliest_covariance(rows, owners, samples, seed, progress)
        samples = discounted(samples)
        if len(rows) <= self.centres:
            centres, coefficients, slopes = exact_fit(found, rows, samples)
        else:
            chosen = stratified_sample(self.centres, samples.classes, seed)
            centres, coefficients, slopes = sparse_fit(found, rows, samples, chosen, progress)
        coefficients, slopes = units.spread * coefficients, units.spread * slopes / size
        return KernelSum(
            inputs, axes, found.scales / size, centres, coefficients, slopes, units.mean
        )

    def _design(
        self, samples: Samples, progress: Progress
    ) -> tuple[StandardInputs, Floats, Floats, Ints]:
        """The inputs, any axes, the rows on those, and which length scale each of them has."""
        if self.decorrelate:
            inputs, turned = principal_inputs(samples, self.most_labels, progress, compress=False)
            # Wholly whitened, the last components' noise would count as much as the first.
            turn = np.diag(turned.variances**-0.25)[:, -_COMPONENTS:]
            return inputs, turned.on_inputs(turn), turned.scores @ turn, np.arange(turn.shape[1])
        inputs, rows = standard_inputs(samples, self.most_labels, progress)
        lows, highs = rows.min(axis=0), rows.max(axis=0)
        # Standardised, a rare 1 among 0s would set its row far from all others.
        two_values = ((rows == lows) | (rows == highs)).all(axis=0)
        excess = np.where(two_values, np.maximum((highs - lows) / 2, 1), 1)
        inputs = inputs._replace(spreads=inputs.spreads * [np.ones(len(excess)), excess])
        widths = np.diff(inputs.inputs.starts)
        own = len(widths) <= max(_FEW_COLUMNS, len(rows) / _ROWS_A_COLUMN)
        owners = (
            np.repeat(np.arange(len(widths)), widths) if own else np.zeros(len(excess), np.int64)
        )
        return inputs, np.empty((0, 0)), rows / excess, owners


def exact_fit(
    covariance: Covariance, rows: Floats, samples: Samples
) -> tuple[Floats, Floats, Floats]:
    """Return the centres, their coefficients and the slopes. Every row is a centre."""
    centres = rows * covariance.scales
    total = covariance.among(matern(centres, centres)[0], rows @ rows.T, samples)
    solved = _solve(total, samples.observed)
    return centres, covariance.curved * solved, covariance.linear * (solved @ rows)


def sparse_fit(
    covariance: Covariance, rows: Floats, samples: Samples, chosen: Ints, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """As `exact_fit`, but all rows are fitted around the chosen ones (subset of regressors)."""
    kept = rows[chosen]
    centres, count = kept * covariance.scales, len(chosen)
    # The slopes are sums of the kept rows, if that takes fewer numbers.
    basis = np.linalg.qr(kept.T)[0] if rows.shape[1] > count else np.eye(rows.shape[1])
    products = np.zeros((count + basis.shape[1] + 1,) * 2)
    for block in np.array_split(np.arange(len(rows)), -(-len(rows) // _BLOCK_ROWS)):
        progress.check()
        near, weights = matern(rows[block] * covariance.scales, centres)[0], samples.weights[block]
        terms = np.column_stack((near, rows[block] @ basis, samples.observed[block]))
        terms *= np.sqrt(weights)[:, None]
        products += terms.T @ terms
    products[:count, :count] += covariance.noise / covariance.curved * matern(centres, centres)[0]
    linear = np.arange(count, len(products) - 1)
    products[linear, linear] += covariance.noise / covariance.linear
    solved = _solve(products[:-1, :-1], products[-1, :-1])
    return centres, solved[:count], basis @ solved[count:]


def _solve(matrix: Floats, right: Floats) -> Floats:
    """The diagonal is raised a little, since equal rows leave nothing but rounding to divide by."""
    from scipy.linalg import cho_solve

    diagonal = matrix.diagonal().copy()
    for share in _JITTERS:
        np.fill_diagonal(matrix, diagonal * (1 + share))
        with suppress(np.linalg.LinAlgError):
            root = np.linalg.cholesky(matrix).T
            return np.asarray(cho_solve((root, False), right, check_finite=False))
    raise np.linalg.LinAlgError("The kernel matrix is not positive definite.")
