"""Elastic-net logistic regression, by the coordinate descent of Friedman et al. (2010)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_MEAN, ON_A_PATH, Account
from workbench.engine.learners.learner import (
    ALL_ROWS,
    Fitted,
    Learner,
    Model,
    at_most,
    most_rows_parameter,
)
from workbench.engine.learners.linear import IMPOSSIBLE, LinearModel, softmax
from workbench.engine.learners.paths import Step, best_on_path
from workbench.engine.learners.standard_inputs import (
    compress_parameter,
    inputs_words,
    most_labels_parameter,
    standard_inputs,
)
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.native.sums import dot
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Singles
from workbench.engine.runtime.parameters import AUTO, parameter
from workbench.engine.runtime.progress import Progress

_PATH_STEPS, _PATIENCE = 20, 3
_MOST_NEWCOMERS = 100
"""So many columns join the descent at a time. Most of the others will never be needed."""
_TOLERANCE = 1e-5
_MOST_ROUNDS, _MOST_SWEEPS = 30, 10
_LEAST_CURVATURE = 0.005


@dataclass(frozen=True)
class ElasticNet(Learner):
    name = "elastic-net"
    title = "Elastic net"
    short_title = "EN"
    summary = "Logistic regression that keeps only a few telling columns among many, such as genes."
    noun = "elastic-net logistic regression"
    citation = "Zou and Hastie 2005"
    growth = 1.0

    penalty: float = parameter(
        AUTO,
        "Relative penalty",
        "At 1 no column is kept. Smaller values keep more columns.",
        low=0.0001,
        high=1,
        search=(0.0002, 0.8),
    )
    lasso_share: float = parameter(
        0.8,
        "Share of the lasso penalty",
        "At 1 it is the lasso (L1). The rest is a ridge (L2), which keeps like columns together.",
        low=0.01,
        high=1,
        search=(0.1, 1.0),
    )
    compress: bool = compress_parameter(True)
    most_rows: int = most_rows_parameter(ALL_ROWS)
    most_labels: int = most_labels_parameter()

    @property
    def account(self) -> Account:
        settings = (
            f"with a lasso share (alpha) of {self.lasso_share:g} and a penalty of {self.penalty:g} "
            "times the least that keeps no predictor"
        )
        return Account(settings, inputs_words(self.compress), AS_MEAN)

    @property
    def tuning(self) -> str:
        return ON_A_PATH if "penalty" in self.tuned else super().tuning

    def memory(self, size: Size) -> float:
        return 32.0 * size.rows * (size.inputs + 4 * size.classes)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Model:
        return self._fit(samples, seed, progress).model

    def fit_tuned(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        if self.tuned == ("penalty",):
            return self._fit(samples, seed, progress)
        chosen = super().fit_tuned(samples, seed, progress)
        if "penalty" not in self.tuned:
            return chosen
        return chosen.learner.changed(penalty=AUTO).fit_tuned(samples, seed, progress)

    def _fit(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        samples = at_most(self.most_rows, samples, seed)
        inputs, rows = standard_inputs(samples, self.most_labels, progress, self.compress)
        penalties = self.parameters()["penalty"].candidates(_PATH_STEPS)[::-1]
        if not self.tuned:  # Each fit starts from the one before, which is quickest and safest.
            penalties = [*(one for one in penalties if one > self.penalty), self.penalty]
        singles = rows.astype(np.float32)
        path = partial(_penalty_path, samples, singles, penalties, self.lasso_share, progress)
        if self.tuned:
            place, step = best_on_path(path, samples, seed, progress, _PATIENCE)
        else:
            *_, (place, step) = enumerate(path(np.arange(len(rows))))
            sizes = np.bincount(samples.classes, samples.weights, samples.class_count)
            priors = np.log(sizes, out=np.full(len(sizes), IMPOSSIBLE), where=sizes > 0)
            step = step._replace(offsets=step.offsets + priors)
        slopes = np.zeros((rows.shape[1], samples.class_count))
        slopes[step.places] = step.slopes
        model = LinearModel(inputs, slopes, step.offsets)
        return Fitted(self.changed(penalty=penalties[place]), model)


class _Descent(NamedTuple):
    columns: Singles
    """(inputs in play, rows)"""
    targets: Singles
    """(classes, rows): 1 for a row's own class."""
    weights: Singles
    slopes: Floats
    """(classes, inputs in play)"""
    offsets: Floats
    scores: Singles
    """(classes, rows)"""


def _penalty_path(
    samples: Samples,
    design: Singles,
    penalties: list[float],
    lasso_share: float,
    progress: Progress,
    rows: Ints,
) -> Iterator[Step]:
    """Other rows get no weight, which is quicker than a copy of a wide table without them."""
    present = np.unique(samples.classes[rows])
    weights = np.zeros(len(design), np.float32)
    weights[rows] = samples.weights[rows] / samples.weights[rows].sum()
    targets = (present[:, None] == samples.classes).astype(np.float32)
    priors = np.log(targets @ weights, dtype=np.float64)
    scores = np.repeat(priors[:, None], len(design), 1).astype(np.float32)
    # Of two classes only the second has slopes, as in ordinary logistic regression.
    first, places = int(len(present) == 2), np.empty(0, np.int64)
    state = _Descent(design.T[:0], targets, weights, np.zeros((len(present), 0)), +priors, scores)

    def pulls() -> Singles:
        """The steepest slope of the loss along each input that is not in play."""
        shares = softmax(scores.T.astype(np.float64)).T
        residuals = ((targets - shares)[first:] * weights).astype(np.float32)
        steepest: Singles = abs(residuals @ design).max(axis=0)
        steepest[places] = 0
        return steepest

    pull = pulls()
    largest = max(float(pull.max()), 1e-6)
    for lasso in largest * np.array(penalties):
        solved = False
        while len(newcomers := np.flatnonzero(pull > 1.001 * lasso)) or not solved:
            newcomers = newcomers[np.argsort(-pull[newcomers], kind="stable")[:_MOST_NEWCOMERS]]
            places = np.concatenate((places, newcomers))
            columns = np.concatenate((state.columns, design.T[newcomers]))
            slopes = np.hstack((state.slopes, np.zeros((len(present), len(newcomers)))))
            state = state._replace(columns=np.ascontiguousarray(columns), slopes=slopes)
            ridge = lasso * (1 - lasso_share) / lasso_share
            _descend(state, first, lasso, ridge, progress.stop_flag)
            progress.check()
            pull, solved = pulls(), True
        kept = state.slopes.any(axis=0)
        places = places[kept]
        slopes = np.ascontiguousarray(state.slopes[:, kept])
        state = state._replace(columns=state.columns[kept], slopes=slopes)
        by_class = np.zeros((len(places) + 1, samples.class_count))
        by_class[:-1, present], by_class[-1, present] = slopes.T, state.offsets - priors
        yield Step(state.columns.T, by_class[:-1], by_class[-1], places)


@kernel
def _descend(state: _Descent, first: int, lasso: float, ridge: float, stop: Bools) -> None:
    """For each class in turn, lower a quadratic that approximates the loss."""
    columns, targets, weights, slopes, offsets, scores = state
    curvatures, residuals = np.empty_like(weights), np.empty_like(weights)
    curved, squares = np.empty_like(columns), np.empty(len(columns))
    odds = np.empty_like(scores)
    for label in range(len(scores)):
        _exponentiate(scores[label], odds[label])
    for _ in range(_MOST_ROUNDS):
        largest = 0.0
        for label in range(first, len(scores)):
            for row in range(len(weights)):
                total = 0.0
                for other in range(len(scores)):
                    total += odds[other, row]
                share = odds[label, row] / total
                residuals[row] = weights[row] * (targets[label, row] - share)
                curvatures[row] = weights[row] * max(share * (1 - share), _LEAST_CURVATURE)
            squares[:] = -1.0
            for sweep in range(_MOST_SWEEPS):
                gain = _centre(curvatures, residuals, scores[label], offsets, label)
                for place in range(len(columns)):
                    cells, slope = columns[place], slopes[label, place]
                    pull = dot(0, len(cells), cells, residuals)
                    if slope == 0 and abs(pull) <= lasso:
                        continue
                    if squares[place] < 0:
                        for row in range(len(cells)):
                            curved[place, row] = cells[row] * curvatures[row]
                        squares[place] = dot(0, len(cells), cells, curved[place])
                    pull += squares[place] * slope
                    shrunk = np.sign(pull) * max(abs(pull) - lasso, 0.0)
                    slopes[label, place] = shrunk / (squares[place] + ridge + 1e-12)
                    change = np.float32(slopes[label, place] - slope)
                    for row in range(len(cells)):
                        residuals[row] -= change * curved[place, row]
                        scores[label, row] += change * cells[row]
                    gain = max(gain, squares[place] * change**2)
                largest = max(largest, gain) if sweep == 0 else largest
                if gain < _TOLERANCE or is_set(stop):
                    break
            _exponentiate(scores[label], odds[label])
        if largest < _TOLERANCE or is_set(stop):
            return


@inner
def _exponentiate(scores: Singles, odds: Singles) -> None:
    for row in range(len(scores)):
        odds[row] = np.exp(min(max(scores[row], np.float32(-60)), np.float32(60)))


@inner
def _centre(
    curvatures: Singles, residuals: Singles, scores: Singles, offsets: Floats, label: int
) -> float:
    """Move the class's offset, which has no penalty. Return how much the loss fell, doubled."""
    pull = curvature = 0.0
    for row in range(len(scores)):
        pull, curvature = pull + residuals[row], curvature + curvatures[row]
    change = np.float32(pull / curvature)
    for row in range(len(scores)):
        residuals[row] -= change * curvatures[row]
        scores[row] += change
    offsets[label] += change
    return float(pull * change)
