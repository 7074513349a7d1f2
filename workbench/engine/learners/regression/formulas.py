"""Regression models as readable formulas, and their cross-validated quality."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.folds import assign_folds
from workbench.engine.data.samples import Samples
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.learners.regression.linear import fit_plane
from workbench.engine.learners.regression.model_tree import MODEL_NODE, ModelTree, fit_model_tree
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.progress import Progress

_FOLDS = 10
_LEAST_BRANCH = 2  # so that four rows can still be split, as in Wang and Witten (1997)

Fit = Callable[[Floats, Floats], ModelTree]
"""From inputs (rows, inputs) without missing values, and targets."""


def fit_linear(inputs: Floats, targets: Floats) -> ModelTree:
    """Fit a linear regression, as a model tree with one leaf."""
    (rows, count), planes = inputs.shape, np.empty((1, inputs.shape[1] + 1))
    fit_plane(inputs, targets, np.ones(rows), np.arange(rows), np.ones(count, np.bool_), planes[0])
    return ModelTree(np.zeros(1, MODEL_NODE), planes)


def fit_m5(inputs: Floats, targets: Floats) -> ModelTree:
    rows, count = inputs.shape
    samples = Samples(inputs, np.zeros(count, np.int64), np.zeros(rows, np.int64), 1, np.ones(rows))
    ranked = rank_columns(samples)
    return fit_model_tree(inputs, ranked, targets, samples.weights, _LEAST_BRANCH, Progress())


class Quality(NamedTuple):
    correlation: float
    rrse: float
    """The root of the squared error, relative to that of guessing the training rows' mean."""


def cross_validate(fit: Fit, inputs: Floats, targets: Floats, seed: int) -> Quality:
    """Score a regression on the ten folds that Weka draws from the same seed."""
    rows = len(targets)
    shuffled = np.argsort(assign_folds(np.zeros(rows, np.int64), None, rows, seed))
    predicted, guessed = np.empty(rows), np.empty(rows)
    for test in np.array_split(shuffled, min(_FOLDS, rows)):
        known = np.delete(targets, test)
        predicted[test] = fit(np.delete(inputs, test, axis=0), known).predict(inputs[test])
        guessed[test] = known.mean()
    error, guessing = (float(np.linalg.norm(side - targets)) for side in (predicted, guessed))
    return Quality(correlation(predicted, targets), error / guessing if guessing else math.nan)


def correlation(first: Floats, second: Floats) -> float:
    """Return Pearson's correlation, or NaN if either variable is constant."""
    if len(first) < 2 or min(np.ptp(first), np.ptp(second)) < 1e-12:
        return math.nan
    return float(np.corrcoef(first, second)[0, 1])


def equations(tree: ModelTree, target: str, names: Sequence[str]) -> tuple[str, ...]:
    """Write the equation of each leaf, after the conditions that lead to it."""

    def below(index: int, conditions: tuple[str, ...]) -> Iterator[str]:
        node = tree.nodes[index]
        if not node["child"]:
            start = f"if {' and '.join(conditions)}: " if conditions else ""
            yield f"{start}{target} = {_sum_text(tree.planes[index], names)}"
            return
        for child, sign in enumerate("≤>", node["child"]):
            condition = f"{names[node['column']]} {sign} {node['threshold']:.4g}"
            yield from below(child, (*conditions, condition))

    return tuple(below(0, ()))


def _sum_text(plane: Floats, names: Sequence[str]) -> str:
    terms = [
        f"{'-' if factor < 0 else '+'} {abs(factor):.4g} {name}".rstrip()
        for factor, name in zip(plane, (*names, ""), strict=True)
        if factor
    ]
    text = " ".join(terms) or "+ 0"
    return text[2:] if text[0] == "+" else f"-{text[2:]}"
