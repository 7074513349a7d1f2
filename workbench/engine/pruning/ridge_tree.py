"""Members for a continuous target: a ridge regression, and a tree for what that leaves over.

A tree can only follow a slope in steps, and a plane cannot bend. Together they do both.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size, size_of
from workbench.engine.learners.learner import ALL_ROWS, Model, columns_used
from workbench.engine.learners.regression.ridge import Ridge
from workbench.engine.learners.standard_inputs import lumped_counts
from workbench.engine.learners.trees.growth import grow_trees
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import Rules
from workbench.engine.pruning.wide import Inputs
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.registry import stored

_MOST_LABELS = 32
_MOST_WORK, _LEAST_ROWS = 200_000_000, 500
_BEYOND = 0.25


@stored("ridge-tree")
class RidgeTree(NamedTuple):
    plane: Model
    lowest: float
    highest: float
    """Bounds on the plane, which one stray cell could otherwise send anywhere."""
    tree: Trees

    def outputs(self, values: Floats) -> Floats:
        linear = np.clip(self.plane.outputs(values), self.lowest, self.highest)
        return np.asarray(linear + self.tree.outputs(values))

    @property
    def leaves(self) -> int:
        return self.tree.leaves

    @property
    def columns_used(self) -> Ints | None:
        return columns_used((self.plane, self.tree))

    def check_model(self, labels: Ints, classes: int) -> None:
        need(np.isfinite([self.lowest, self.highest]))
        self.plane.check_model(labels, classes)
        self.tree.check_model(labels, classes)


@stored("on-columns")
class OnColumns(NamedTuple):
    """A member that was fitted on only these columns."""

    columns: Ints
    model: RidgeTree

    def outputs(self, values: Floats) -> Floats:
        return self.model.outputs(np.ascontiguousarray(values[:, self.columns]))

    @property
    def leaves(self) -> int:
        return self.model.leaves

    @property
    def columns_used(self) -> Ints:
        return self.columns

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.columns, "i8", None)
        indices(self.columns, len(labels))
        self.model.check_model(labels[self.columns], classes)


def best_columns(training: Samples, inputs: Inputs, rows: Ints, count: int) -> Ints:
    """Return the columns of the inputs that vary most with the target, in these rows."""
    targets, weights = training.observed[rows], training.weights[rows]
    contrast = np.zeros(len(training.weights))
    contrast[rows] = weights * (targets - np.average(targets, weights=weights))
    strengths = np.abs(inputs.scores @ contrast)
    # Rounded, or the target's units would choose among columns that are alike.
    best = np.argsort(-np.round(strengths / (strengths.max() or 1), 9), kind="stable")[:count]
    return np.unique(inputs.terms["column"][best])


def quick_ridge(size: Size) -> Ridge:
    """Return the ridge regression for the members. With many inputs it takes fewer rows."""
    labels = lumped_counts(size.label_counts, _MOST_LABELS)
    inputs = max(size._replace(label_counts=labels).inputs, 1)
    rows = min(max(_MOST_WORK // inputs**2, _LEAST_ROWS), ALL_ROWS)
    return Ridge(most_rows=rows, most_labels=_MOST_LABELS)


def grow_ridge_tree(bag: Samples, rules: Rules, seed: int, progress: Progress) -> RidgeTree:
    plane = quick_ridge(size_of(bag)).fit(bag, seed, progress)
    margin = _BEYOND * float(np.ptp(bag.observed))
    lowest, highest = float(bag.observed.min() - margin), float(bag.observed.max() + margin)
    left = bag.observed - np.clip(plane.outputs(bag.values)[:, 0], lowest, highest)
    tree = grow_trees(replace(bag, targets=left), rules, seed, progress)
    return RidgeTree(plane, lowest, highest, tree)
