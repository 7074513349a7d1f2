"""The squared error in the search: the mean, over a subset's pairs, of their residuals' products.

Out of bag, a pair shares too few rows to measure its product. So a member's residual is split into
its kind's mean, which the validation rows measure well, and its own deviation from that. Deviations
need no target, and are measured on the probes of `smooth.py`, which no member has seen.

Throughout, `predicted` is (members, rows), with NaN where the member was trained on the row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.pruning.ballot import share
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need
from workbench.engine.storage.registry import stored

_LARGEST = 2.0**40  # The sum over the pairs of a thousand members must fit 62 bits.
_BLOCK = 1000
_DOUBT = 1.5
"""A kind's members must differ by so many times the variance of luck, before any of it counts."""


@stored("residual-products")
class Products(NamedTuple):
    pairs: Ints
    """(members, members). Whole numbers, so that no sum depends on its order."""
    unit: float
    """The RMSE that a mean of 1 stands for."""

    @property
    def size(self) -> int:
        return len(self.pairs)

    @property
    def best(self) -> int:
        return int(self.pairs.diagonal().argmin())

    def errors_nearby(self, members: Ints) -> tuple[int, Ints]:
        sums, size = self.pairs[members].sum(axis=0), len(members)
        total = int(sums[members].sum())
        error = total // max(size, 1) ** 2
        return error, (total + 2 * sums + self.pairs.diagonal()) // (size + 1) ** 2 - error

    def rmse(self, errors: Ints) -> Floats:
        """Turn means of `pairs` to RMSEs in the target's own units. An estimate can be below 0."""
        return np.asarray(self.unit * np.sqrt(np.maximum(errors, 0)))

    def check(self) -> None:
        need([0 <= self.unit < np.inf, (np.abs(self.pairs) <= _LARGEST).all()])


def member_errors(rows: Samples, predicted: Floats) -> Floats:
    """Return each member's RMSE. It is NaN for one that was trained on every row."""
    residuals, unseen = _residuals(rows, predicted)
    weights = unseen @ rows.weights
    return np.asarray(np.sqrt(residuals**2 @ rows.weights / np.where(weights, weights, np.nan)))


def correlations(rows: Samples, predicted: Floats, progress: Progress) -> Floats:
    """Return the correlation of each pair's errors, on the rows that neither has seen."""
    residuals, unseen = _residuals(rows, predicted)
    weights = rows.weights
    residuals -= share(residuals @ weights, unseen @ weights)[:, None] * unseen
    squares = np.sqrt(_crossed(residuals**2, unseen, weights, progress))
    return share(_crossed(residuals, residuals, weights, progress), squares * squares.T)


def estimate_products(
    rows: Samples, predicted: Floats, probed: Floats, kinds: Sequence[str], progress: Progress
) -> Products:
    """Estimate the products on new rows. `probed` has every member's predictions for the probes."""
    residuals, unseen = _residuals(rows, predicted)
    scale = float(np.abs(residuals).max()) or 1.0  # Fourth powers of any units must stay finite.
    residuals, weights = residuals / scale, rows.weights / rows.weights.sum()
    codes = np.unique(kinds, return_inverse=True)[1]
    of_kind = 1.0 * np.equal.outer(np.unique(codes), codes)
    sizes, counts = of_kind.sum(axis=1, keepdims=True), of_kind @ unseen
    # Where all of a kind have seen a row, the other kinds speak for it.
    of_pool = share(residuals.sum(axis=0), counts.sum(axis=0))
    means = np.where(counts > 0, share(of_kind @ residuals, counts), of_pool)
    deviations = (residuals - means[codes]) * unseen
    variances = share(of_kind @ (deviations**2 @ weights), np.maximum(counts - 1, 0) @ weights)
    # The mean of a few members has more variance than that of their whole kind.
    surplus = variances * (share(1 - counts / sizes, counts) @ weights)
    between = (means * weights) @ means.T - np.diag(surplus)
    within = _covariances(probed, of_kind, codes, variances * (sizes[:, 0] - 1))
    progress.check()
    excess = _excess(2 * means[codes] * deviations * weights, unseen @ weights, codes, rows.groups)
    pairs = between[np.ix_(codes, codes)] + within + (excess[:, None] + excess) / 2
    step = float(np.abs(pairs).max()) / _LARGEST or 1.0
    return Products(np.rint(pairs / step).astype(np.int64), scale * step**0.5)


def _residuals(rows: Samples, predicted: Floats) -> tuple[Floats, Bools]:
    """With 0 where the member has seen the row, and a mask of where it has not."""
    unseen = ~np.isnan(predicted)
    return np.where(unseen, predicted - rows.observed, 0.0), unseen


def _crossed(
    first: Floats | Bools, second: Floats | Bools, weights: Floats, progress: Progress
) -> Floats:
    """The weighted sum over the rows of each line of the first, times each line of the second."""
    sums = np.zeros((len(first), len(second)))
    for start in range(0, len(weights), _BLOCK):
        block = slice(start, start + _BLOCK)
        sums += (first[:, block] * weights[block]) @ second[:, block].T
        progress.check()
    return sums


def _covariances(probed: Floats, of_kind: Floats, codes: Ints, totals: Floats) -> Floats:
    """Those of the deviations on the probes, scaled to these total variances by kind."""
    firsts = of_kind.argmax(axis=1)
    shifted = probed - probed[firsts[codes]]  # Equal members must deviate by exactly 0.
    deviations = shifted - (of_kind @ shifted / of_kind.sum(axis=1, keepdims=True))[codes]
    products = deviations @ deviations.T
    factors = np.sqrt(share(totals, of_kind @ products.diagonal()))[codes]
    return np.asarray(products * factors * factors[:, None])


def _excess(terms: Floats, covered: Floats, codes: Ints, groups: Ints | None) -> Floats:
    """How much each member's deviations add to its kind's residuals, less what luck explains.

    `terms` is that on each row, times the row's weight. Each member's weights add up to `covered`.
    """
    if groups is not None:
        units = np.unique(groups, return_inverse=True)[1]
        terms = np.array([np.bincount(units, line) for line in terms])
    excess, luck = share(terms.sum(axis=1), covered), share((terms**2).sum(axis=1), covered**2)
    for kind in np.unique(codes):
        own = excess[codes == kind] - excess[codes == kind].mean()
        real = max(own.var() - _DOUBT * luck[codes == kind].mean(), 0)
        excess[codes == kind] = own * share(np.array(real), real + luck[codes == kind])
    return excess
