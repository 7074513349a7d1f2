"""The covariance of a Gaussian process, and how the rows choose it (Rasmussen and Williams 2006).

It is the sum of a Matérn 3/2 kernel, a linear kernel and noise.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

_BLOCK_ROWS, _MOST_ROWS = 200, 800
"""The likelihood is that of independent blocks, so its cost grows only in line with the rows."""
_LEAST_GROUPS = 20
_STEPS, _FIRST_STEP, _LONGEST_STEP = 12, 0.5, 1.5

# The normal prior of the logarithms of the kernel's common scale and of the three variances.
_PRIOR_MEANS = np.array([-0.7, -0.5, -1.0, -1.5])
_PRIOR_SPREADS = np.array([1.5, 2.0, 2.0, 3.0])
_COLUMN_SPREAD = 1.0
"""Of the logarithm of a column's own scale, about the common one."""
_LEAST_LOGARITHM, _GREATEST_LOGARITHM = -11.0, 8.0  # so that a covariance can always be inverted


class Covariance(NamedTuple):
    """For a target of variance 1, and inputs whose variances sum to 1."""

    scales: Floats
    """For each input, one over its length scale."""
    curved: float
    linear: float
    noise: float
    """For a row of weight 1."""

    def among(self, curved: Floats, products: Floats, rows: Samples) -> Floats:
        """Return the covariance of the rows' targets, from their Matérn and linear kernels."""
        total = self.curved * curved
        total += self.linear * products
        total.flat[:: len(total) + 1] += self.noise / rows.weights
        return total


def matern(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Return the kernel (1 + r) exp(-r), where r is the distance times √3, and also exp(-r)."""
    distances = first @ (-6 * second.T)
    distances += 3 * np.einsum("ri,ri->r", first, first)[:, None]
    distances += 3 * np.einsum("ri,ri->r", second, second)
    np.sqrt(np.maximum(distances, 0, out=distances), out=distances)
    decay = np.negative(distances)
    np.exp(decay, out=decay)
    distances += 1
    distances *= decay
    return distances, decay


def likeliest_covariance(
    inputs: Floats, owners: Ints, samples: Samples, seed: int, progress: Progress
) -> Covariance:
    """Climb the marginal likelihood times the prior. Inputs with one of `owners` share a scale.

    Rprop (Blum and Riedmiller 2013) follows only the gradient's signs. So it needs few steps, and
    rounding does not change where it ends.
    """
    count = int(owners.max(initial=0)) + 1
    means = np.append(_PRIOR_MEANS, np.zeros(count))
    spreads = np.append(_PRIOR_SPREADS, np.full(count, _COLUMN_SPREAD))
    blocks = [
        (inputs[rows], inputs[rows] @ inputs[rows].T, samples.without_values(rows))
        for rows in _blocks(samples, seed)
    ]

    def covariance(logs: Floats) -> Covariance:
        return Covariance(np.exp(logs[0] + logs[4:])[owners], *np.exp(logs[1:4]).tolist())

    logs, before, steps = means, np.zeros(len(means)), np.full(len(means), _FIRST_STEP)
    steps[0] = steps[4:] = 0.6 * _FIRST_STEP  # These add up.
    for _ in range(_STEPS):
        slopes, current = (means - logs) / spreads**2, covariance(logs)
        for block in blocks:
            progress.check()
            by_input, by_variance = likelihood_slopes(current, *block)
            slopes += np.r_[by_input.sum(), by_variance, np.bincount(owners, by_input, count)]
        signs = np.sign(slopes.round(6))
        turned = signs * before < 0
        steps = np.minimum(
            steps * np.select([turned, signs * before > 0], [0.5, 1.3], 1), _LONGEST_STEP
        )
        logs = (logs + signs * steps).clip(_LEAST_LOGARITHM, _GREATEST_LOGARITHM)
        before = np.where(turned, 0, signs)
    return covariance(logs)


def _blocks(samples: Samples, seed: int) -> list[Ints]:
    """Random rows. No block has two of one group, or what they share would pass for fine detail."""
    rows = np.random.default_rng(seed).permutation(len(samples.weights))
    rounds, groups = [rows], samples.groups
    if groups is not None and len(np.unique(groups)) >= _LEAST_GROUPS:
        rounds = []
        while sum(map(len, rounds)) < _MOST_ROWS:
            firsts = np.sort(np.unique(groups[rows], return_index=True)[1])
            if len(firsts) < _LEAST_GROUPS:
                break
            rounds.append(rows[firsts])
            rows = np.delete(rows, firsts)
    rounds[-1] = rounds[-1][: _MOST_ROWS - sum(map(len, rounds[:-1]))]
    return [block for one in rounds for block in np.array_split(one, -(-len(one) // _BLOCK_ROWS))]


def discounted(samples: Samples) -> Samples:
    """Return the rows with each weight divided by its group's design effect (Kish 1965).

    A random effect would not do. Replicates differ in their columns but not in their target, and it
    would conclude that the columns do not matter.
    """
    if samples.groups is None:
        return samples
    _, owners, sizes = np.unique(samples.groups, return_inverse=True, return_counts=True)
    targets = samples.observed
    within = targets - (np.bincount(owners, targets) / sizes)[owners]
    variance = within @ within / max(len(targets) - len(sizes), 1)
    correlation = max(1 - float(variance / (targets.var() or 1)), 0.0)
    return replace(samples, weights=samples.weights / (1 + correlation * (sizes[owners] - 1)))


def likelihood_slopes(
    covariance: Covariance, inputs: Floats, products: Floats, rows: Samples
) -> tuple[Floats, Floats]:
    """The log likelihood's gradient, in the logarithms of the scales and of the three variances."""
    from scipy.linalg.lapack import dpotrf, dpotri

    scaled = inputs * covariance.scales
    curved, decay = matern(scaled, scaled)
    root, failed = dpotrf(covariance.among(curved, products, rows).T, lower=1, overwrite_a=1)
    if failed:  # Rounding has swamped the noise, so only more noise helps.
        return np.zeros(inputs.shape[1]), np.array([0.0, 0.0, 1.0])
    half = dpotri(root, lower=1, overwrite_c=1)[0]
    inverse = half + half.T
    np.fill_diagonal(inverse, half.diagonal())
    solved = inverse @ rows.observed
    # Each slope is half the sum of this, times the covariance's own derivative.
    excess = np.subtract(np.outer(solved, solved), inverse, out=inverse)
    decay *= excess
    apart = decay.sum(axis=1) @ scaled**2 - np.einsum("ri,ri->i", decay @ scaled, scaled)
    sums = [
        np.vdot(excess, curved),
        np.vdot(excess, products),
        excess.diagonal() @ (1 / rows.weights),
    ]
    return -3 * covariance.curved * apart, np.multiply(covariance[1:], sums) / 2
