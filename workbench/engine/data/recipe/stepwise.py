"""Forward selection by Wilks' lambda, as in stepwise discriminant analysis.

For a continuous target, that picks the same columns as forward selection by least squares.
"""

from dataclasses import dataclass

import numpy as np

from workbench.engine.data.recipe.fitted import Selection
from workbench.engine.data.recipe.learned import SelectBest, rank_columns
from workbench.engine.data.samples import Samples
from workbench.engine.data.wording import counted
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import UNWATCHED, Progress

_LEAST_LEFT = 1e-12
"""A column with less of its variance unexplained only repeats the chosen ones."""


@dataclass(frozen=True)
class SelectStepwise(SelectBest):
    """A single wavelength tells little, since scatter moves them all. A few together tell much."""

    key = "select-stepwise"
    title = "Select numbers that work together (stepwise)"
    count: int = parameter(
        10,
        "Columns to keep",
        "Each is the number that, with those before it, predicts the target best. This suits "
        "spectra.",
        low=1,
        high=100_000,
    )

    def describe(self) -> str:
        return f"Select {counted(self.count, 'column')} stepwise, by Wilks' lambda"

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> Selection:
        numeric = np.flatnonzero(training.label_counts == 0)
        total, within = _deviations(training, training.values[:, numeric])
        chosen: list[int] = []
        while len(chosen) < self.count:
            progress.check()
            totals, withins = (np.einsum("rc,rc->c", one, one) for one in (total, within))
            if not len(new := np.flatnonzero(totals > _LEAST_LEFT)):
                break
            best = new[np.argmin(withins[new] / totals[new])]
            chosen.append(int(numeric[best]))
            if withins[best] <= _LEAST_LEFT:  # Nothing is left to explain.
                break
            for left, squares in ((total, totals), (within, withins)):
                left -= np.outer(left[:, best], left[:, best] @ left / squares[best])
        if len(chosen) < self.count:  # The ranking fills the rest, with labels too.
            chosen += [one for one in rank_columns(training, progress)[0] if one not in chosen]
        return Selection(np.sort(chosen[: self.count]))


def _deviations(training: Samples, numbers: Floats) -> tuple[Floats, Floats]:
    """From the mean, and from what the target predicts. The former have a length of 1, or of 0."""
    weights, known = training.weights / training.weights.sum(), ~np.isnan(numbers)
    numbers = np.where(known, numbers, 0)
    numbers /= abs(numbers).max(axis=0).clip(1e-300)  # so that no square overflows
    total = np.where(known, numbers - weights @ numbers / (weights @ known).clip(1e-300), 0)
    spreads = np.sqrt(weights @ total**2)
    total /= np.where(spreads > 1e-12, spreads, np.inf)
    roots = np.sqrt(weights)[:, None]
    return total * roots, (total - _predicted(training, total, weights)) * roots


def _predicted(training: Samples, centred: Floats, weights: Floats) -> Floats:
    """Each cell as its class's mean predicts it, or as a line on a continuous target does."""
    if training.targets is not None:
        targets = np.log(training.targets) if training.log_scale else training.targets
        targets = targets - weights @ targets
        targets /= np.abs(targets).max() or 1
        return np.outer(targets, (weights * targets) @ centred / (weights @ targets**2 or 1))
    means = np.empty_like(centred)
    for label in np.unique(training.classes):
        own = training.classes == label
        means[own] = np.average(centred[own], axis=0, weights=weights[own])
    return means
