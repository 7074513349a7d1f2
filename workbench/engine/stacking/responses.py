"""Level-1 learners that fit one regression for each class, on whether a row is of that class."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_MIDDLE, Account, range_scaled
from workbench.engine.learners.inputs import Inputs, fit_inputs
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.learners.regression.model_tree import ModelTree, fit_model_tree
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import row_blocks
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored


def _as_shares(responses: Floats) -> Floats:
    """Turn responses, which can lie outside 0 to 1, into probabilities in the same order."""
    shares: Floats = np.maximum(responses, 0) + 1e-4 * np.exp(np.minimum(responses, 0).clip(-50))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


@stored("linear-responses")
class LinearResponses(NamedTuple):
    inputs: Inputs
    planes: Floats
    """(inputs + 1, classes), offsets last."""

    def outputs(self, values: Floats) -> Floats:
        return _as_shares(self.inputs.of(values) @ self.planes[:-1] + self.planes[-1])

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.planes, "f8", self.inputs.checked_width(labels) + 1, classes)


@stored("tree-responses")
class TreeResponses(NamedTuple):
    inputs: Inputs
    trees: tuple[ModelTree, ...]

    def outputs(self, values: Floats) -> Floats:
        inputs = self.inputs.of(values)
        return _as_shares(np.column_stack([tree.predict(inputs) for tree in self.trees]))

    def check_model(self, labels: Ints, classes: int) -> None:
        need(len(self.trees) == classes)
        for tree in self.trees:
            tree.check_width(self.inputs.checked_width(labels))


@stored("learner/mlr")
@dataclass(frozen=True)
class Mlr(Learner):
    """Multi-response linear regression, as in Ting and Witten (1999)."""

    name = "mlr"
    title = "Linear responses (MLR)"
    short_title = "MLR"
    summary = "Multi-response linear regression: one linear formula for each class."
    noun = "multi-response linear regression"
    citation = "Ting and Witten 1999"

    ridge: float = parameter(
        1.0,
        "Ridge penalty",
        "Larger values keep the weights small.",
        low=1e-6,
        high=1e6,
        search=(0.001, 1000.0),
    )

    @property
    def account(self) -> Account:
        return Account(f"with a ridge penalty of {self.ridge:g}", range_scaled(-1), AS_MIDDLE)

    def memory(self, size: Size) -> float:
        return 32.0 * size.inputs**2 + 8 * size.rows

    def fit(self, samples: Samples, seed: int, progress: Progress) -> LinearResponses:
        inputs, weights = fit_inputs(samples), samples.with_mean_weight_one().weights
        squares = np.diag(np.append(np.full(inputs.starts[-1], float(self.ridge)), 0))
        sums = np.zeros((len(squares), samples.class_count))
        for block in row_blocks(len(weights), len(squares) // 8):
            progress.check()
            design = np.pad(inputs.of(samples.values[block]), ((0, 0), (0, 1)), constant_values=1)
            weighted = design.T * weights[block]
            squares += weighted @ design
            sums += weighted @ (samples.classes[block, None] == np.arange(samples.class_count))
        return LinearResponses(inputs, np.asarray(np.linalg.solve(squares, sums), np.float64))


@stored("learner/model-trees")
@dataclass(frozen=True)
class ModelTrees(Learner):
    """Multi-response model trees, as in Džeroski and Ženko (2004)."""

    name = "model-trees"
    title = "Model trees (M5)"
    short_title = "M5"
    summary = "For each class, a tree whose leaves hold linear formulas."
    noun = "M5 model trees"
    citation = "Džeroski and Ženko 2004"

    least_leaf: int = parameter(
        4,
        "Minimum rows per leaf",
        "Larger values give smaller trees.",
        low=2,
        high=100_000,
        search=(2, 64),
    )

    @property
    def account(self) -> Account:
        settings = f"with at least {self.least_leaf:,} rows per leaf"
        return Account(settings, range_scaled(-1), AS_MIDDLE)

    def memory(self, size: Size) -> float:
        return 40.0 * size.rows * size.inputs + 32 * size.inputs**2

    def fit(self, samples: Samples, seed: int, progress: Progress) -> TreeResponses:
        inputs = fit_inputs(samples)
        rows, weights = inputs.of(samples.values), samples.with_mean_weight_one().weights
        numeric = np.zeros(rows.shape[1], np.int64)
        ranked = rank_columns(replace(samples, values=rows, label_counts=numeric), progress)
        trees = tuple(
            fit_model_tree(
                rows, ranked, 1.0 * (samples.classes == label), weights, self.least_leaf, progress
            )
            for label in range(samples.class_count)
        )
        return TreeResponses(inputs, trees)
