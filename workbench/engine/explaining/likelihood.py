"""The maximum likelihood of a multinomial logit, and what separation leaves of it.

Where columns separate the classes, some rows rule out some classes for certain and the likelihood
has no maximum. Those classes are then taken away from those rows. What remains has a maximum, at
which every coefficient that plays no part in the separation has its limiting value.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from workbench.engine.learners.linear import IMPOSSIBLE, softmax
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress

FEW_GROUPS = 100
"""With fewer, the usual sandwich estimate of the variance is clearly too small."""
_MOST_STEPS = 100
_CONVERGED = 1e-8  # Newton's decrement: about twice the log-likelihood that is still to gain
_RUNAWAY = 0.1  # a converged step moves no log-odds this far, and a diverging one moves them by 1
_NULL = 1e-10


class Logit(NamedTuple):
    """Class 0 is the reference. Coefficients run through the design once for each other class."""

    design: Floats
    classes: Ints
    weights: Floats
    """Their mean is 1."""
    possible: Bools
    """(rows, classes): what separation has not ruled out."""

    def take(self, rows: Ints) -> "Logit":
        return Logit(self.design[rows], self.classes[rows], self.weights[rows], self.possible[rows])

    def log_odds(self, coefficients: Floats) -> Floats:
        others = self.design @ coefficients.reshape(-1, self.design.shape[1]).T
        return np.column_stack((np.zeros(len(others)), others))

    def probabilities(self, coefficients: Floats) -> Floats:
        return softmax(np.where(self.possible, self.log_odds(coefficients), IMPOSSIBLE))

    def loss(self, probabilities: Floats) -> float:
        own = probabilities[np.arange(len(self.classes)), self.classes]
        return float(-self.weights @ np.log(np.maximum(own, 1e-300)))

    def residuals(self, probabilities: Floats) -> Floats:
        """(rows, other classes), weighted."""
        observed = self.classes[:, None] == np.arange(1, probabilities.shape[1])
        return np.asarray(self.weights[:, None] * (observed - probabilities[:, 1:]))

    def gradient(self, probabilities: Floats) -> Floats:
        return np.asarray((self.residuals(probabilities).T @ self.design).ravel())

    def information(self, probabilities: Floats, progress: Progress) -> Floats:
        others, width = probabilities[:, 1:].T, self.design.shape[1]
        blocks = np.empty((len(others), width, len(others), width))
        for i, j in combinations_with_replacement(range(len(others)), 2):
            progress.check()
            weights = self.weights * others[i] * ((i == j) - others[j])
            blocks[i, :, j] = blocks[j, :, i] = (self.design.T * weights) @ self.design
        return blocks.reshape(len(others) * width, -1)

    def axes(self, progress: Progress) -> tuple[Floats, Floats]:
        """The directions of the coefficients that the rows decide, whitened; and the others."""
        even = self.possible / self.possible.sum(axis=1, keepdims=True)
        unweighted = self._replace(weights=np.ones(len(even)))
        sizes, axes = np.linalg.eigh(unweighted.information(even, progress))
        decided = sizes > _NULL * max(sizes[-1], 1)
        return axes[:, decided] / np.sqrt(sizes[decided]), axes[:, ~decided]


class Maximum(NamedTuple):
    logit: Logit
    coefficients: Floats
    decided: Floats
    undecided: Floats
    """Directions in which the coefficients can move without changing the likelihood."""


def maximise(logit: Logit, progress: Progress) -> Maximum:
    while True:
        decided, undecided = logit.axes(progress)
        coefficients, last_step = _newton(logit, decided, progress)
        drift = logit.log_odds(last_step)
        own = drift[np.arange(len(drift)), logit.classes]
        ruled_out = logit.possible & (own[:, None] - drift > _RUNAWAY)
        if not ruled_out.any():
            return Maximum(logit, coefficients, decided, undecided)
        logit = logit._replace(possible=logit.possible & ~ruled_out)


def covariance(found: Maximum, groups: Ints | None, progress: Progress) -> Floats:
    """Return the coefficients' covariance: by the model, or with `groups` by the sandwich.

    Groups are numbered from 0. With few of them it has the correction of Mancl and DeRouen (2001).
    """
    logit, axes = found.logit, found.decided
    probabilities = logit.probabilities(found.coefficients)
    information = axes.T @ logit.information(probabilities, progress) @ axes
    inverse = axes @ _inverse(information) @ axes.T
    if groups is None:
        return np.asarray(inverse)

    def influences() -> Iterator[Floats]:
        """How far the coefficients move without each group, after one step of Newton's method."""
        for group in range(count):
            own = logit.take(rows := np.flatnonzero(groups == group))
            rest = information - axes.T @ own.information(probabilities[rows], progress) @ axes
            yield axes @ (_inverse(rest) @ (axes.T @ own.gradient(probabilities[rows])))

    if (count := int(groups.max()) + 1) < FEW_GROUPS:
        moves = np.array(list(influences()))
        return np.asarray(moves.T @ moves)
    scores = np.column_stack(
        [
            np.bincount(groups, residuals * cells)
            for residuals in logit.residuals(probabilities).T
            for cells in logit.design.T
        ]
    )
    return np.asarray(inverse @ (scores.T @ scores) @ inverse * count / (count - 1))


def _newton(logit: Logit, axes: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """The coefficients, and the step that would have come next."""
    coefficients = np.zeros(len(axes))
    probabilities = logit.probabilities(coefficients)
    for _ in range(_MOST_STEPS):
        gradient = axes.T @ logit.gradient(probabilities)
        move = _inverse(axes.T @ logit.information(probabilities, progress) @ axes) @ gradient
        step, loss = axes @ move, logit.loss(probabilities)
        if gradient @ move < _CONVERGED:
            break
        for share in 0.5 ** np.arange(30):
            probabilities = logit.probabilities(coefficients + share * step)
            if logit.loss(probabilities) <= loss:
                break
        coefficients = coefficients + share * step
    return coefficients + step, step


def _inverse(information: Floats) -> Floats:
    return np.asarray(np.linalg.pinv(information, 1e-14, hermitian=True), np.float64)
