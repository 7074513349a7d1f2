"""The squared error in the search: the mean, over a subset's pairs, of their residuals' products.

As for the Brier score in `smooth.py`, a pair's product is the mean of its two errors, less half the
squared difference between its predictions. The validation rows give those for each kind of member,
and the probes, which no member has seen, tell the members of one kind apart.

Throughout, `predicted` is (members, rows), with NaN where the member was trained on the row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.pruning.ballot import share
from workbench.engine.pruning.smooth import never_negative, trusted
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need
from workbench.engine.storage.registry import stored

_LARGEST = 2.0**40  # The sum over the pairs of a thousand members must fit 62 bits.
_BLOCK = 1000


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
        """Return means of `pairs` as RMSEs, in the target's own units."""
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
    probed = (probed - probed.mean(axis=0)) / scale
    apart = _differences(residuals, unseen, weights, probed, codes, progress)
    excess, luck = _excess(residuals, unseen, weights)
    errors = apart.mean(axis=1) + trusted(excess, luck, codes)
    errors += share(residuals**2 @ weights, unseen @ weights).mean() - errors.mean()
    pairs = never_negative((errors[:, None] + errors - apart) / 2)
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


def _differences(
    residuals: Floats,
    unseen: Bools,
    weights: Floats,
    probed: Floats,
    codes: Ints,
    progress: Progress,
) -> Floats:
    """Each pair's mean squared difference on the probes, at the level of its kinds on real rows."""
    of_kind, others = np.equal.outer(np.unique(codes), codes), 1 - np.eye(len(codes))

    def by_kinds(table: Floats) -> Floats:
        return np.asarray((of_kind @ (table * others) @ of_kind.T)[np.ix_(codes, codes)])

    gram = probed @ probed.T
    apart = np.maximum(gram.diagonal()[:, None] + gram.diagonal() - 2 * gram, 0) / probed.shape[1]
    squares = _crossed(residuals**2, unseen, weights, progress)
    real = squares + squares.T - 2 * _crossed(residuals, residuals, weights, progress)
    shared = _crossed(unseen, unseen, weights, progress)
    expected = by_kinds(apart * shared)
    factors = np.where(expected > 0, share(by_kinds(np.maximum(real, 0)), expected), 1)
    return np.asarray(apart * factors)


def _excess(residuals: Floats, unseen: Bools, weights: Floats) -> tuple[Floats, Floats]:
    """Each member's error beyond its difference from the pool, and the variance that luck gives it.

    That is twice the product of the pool's residual and the member's deviation from the pool.
    """
    count = unseen.sum(axis=0)
    mean = share(residuals.sum(axis=0), count)
    beyond = 2 * mean * (residuals - mean) * unseen
    covered = unseen @ weights
    return share(beyond @ weights, covered), share(beyond**2 @ weights**2, covered**2)
