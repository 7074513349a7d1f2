"""Selectors that score a member on each row, and weigh the neighbours' scores by nearness."""

from functools import cache

import numpy as np

from workbench.engine.native.kernel import inner, kernel
from workbench.engine.pruning.selectors.evidence import Evidence
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Singles

_LEVELS, _STEPS = 256, 48


def minimum_difference(evidence: Evidence, allowed: Bools) -> Bools:
    """Select members whose support for the true class exceeds that for any other, on average.

    This is the minimum difference of Antosik and Kurzynski (2011).
    """
    supports, classes = evidence.supports(), evidence.ballot.classes
    rivals = np.zeros(supports.shape[:2], np.float32)
    for label in range(supports.shape[2]):
        np.maximum(rivals, supports[:, :, label] * (classes != label), out=rivals)
    return allowed & _above_zero(evidence, evidence.true_supports() - rivals.T)


def random_reference(evidence: Evidence, allowed: Bools) -> Bools:
    """Select members more likely to be right than a guess: RRC (Woloszynski and Kurzynski 2011)."""
    scores = np.empty(evidence.ballot.votes.shape, np.float32)
    for line, supports in zip(scores, evidence.supports(), strict=True):
        line[:] = winning_chances(supports, evidence.ballot.classes)
        evidence.progress.check()
    return allowed & _above_zero(evidence, scores.T - np.float32(1 / evidence.ballot.class_count))


def winning_chances(supports: Singles, classes: Ints) -> Floats:
    """Return, for each row, how often the true class draws the largest of Beta(C d, C - C d)."""
    chances = np.empty(len(classes))
    _integrate(
        supports, classes, _beta_table(supports.shape[1]), np.empty((2, _STEPS + 1)), chances
    )
    return chances


def _above_zero(evidence: Evidence, scores: Singles) -> Bools:
    """Whether the mean of (rows, members) scores, weighted by exp(-distance²), is above 0."""
    scores = np.ascontiguousarray(scores * evidence.ballot.cast)
    weights = np.exp(evidence.distances[:, :1] - evidence.distances)
    summed = np.zeros((len(weights), scores.shape[1]), np.float32)
    for rows, weight in zip(evidence.regions.T, weights.T, strict=True):
        summed += scores[rows] * weight[:, None]
    return summed > 1e-6


@cache
def _beta_table(class_count: int) -> Floats:
    """The distribution function by support, at steps that are finest near 0 and 1."""
    from scipy.special import betainc  # slow to import

    steps = np.sin(np.pi / 2 * np.sin(np.linspace(0, np.pi / 2, _STEPS + 1)) ** 2) ** 2
    supports = np.linspace(1e-9, 1 - 1e-9, _LEVELS + 1)[:, None]
    return np.asarray(betainc(class_count * supports, class_count * (1 - supports), steps))


@kernel
def _integrate(supports: Singles, classes: Ints, table: Floats, work: Floats, out: Floats) -> None:
    for row in range(len(classes)):
        sure = supports[row, classes[row]]
        if sure in (0, 1):  # as a full-grown tree nearly always is
            out[row] = sure
        else:
            out[row] = _chance(supports[row], classes[row], table, work[0], work[1])


@inner
def _chance(supports: Singles, true: int, table: Floats, own: Floats, others: Floats) -> float:
    own[:] = others[:] = 1.0
    for label in range(len(supports)):
        if supports[label] > 0:
            level = min(int(supports[label] * _LEVELS), _LEVELS - 1)
            part, below = supports[label] * _LEVELS - level, own if label == true else others
            for step in range(len(below)):
                below[step] *= (1 - part) * table[level, step] + part * table[level + 1, step]
    chance = 0.0
    for step in range(_STEPS):
        chance += (own[step + 1] - own[step]) * (others[step + 1] + others[step]) / 2
    return chance
