"""The M5 model tree (Quinlan 1992; Wang and Witten 1997) as a learner of a continuous target."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_TYPICAL, Account
from workbench.engine.learners.boosted.bins import FEW_LABELS
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.learners.regression.model_tree import ModelTree, fit_model_tree
from workbench.engine.learners.regression.ordered_inputs import (
    OrderedInputs,
    input_count,
    ordered_inputs,
)
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.learners.regression.rounded_target import in_rounded_units
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need
from workbench.engine.storage.registry import stored


@stored("m5-model")
class M5Model(NamedTuple):
    inputs: OrderedInputs
    """Only those that the tree uses."""
    tree: ModelTree
    """In the units of the columns and of the target."""

    def outputs(self, values: Floats) -> Floats:
        return self.tree.predict(self.inputs.of(values))[:, None]

    @property
    def leaves(self) -> int:
        return int((self.tree.nodes["child"] == 0).sum())

    @property
    def columns_used(self) -> Ints:
        return np.unique(self.inputs.columns)

    def check_model(self, labels: Ints, classes: int) -> None:
        need(classes == 1)
        self.tree.check_width(self.inputs.checked_width(labels))


@dataclass(frozen=True)
class M5(Regressor):
    name = "m5"
    title = "Model tree (M5, M5P)"
    short_title = "M5"
    summary = "One pruned tree whose leaves hold linear formulas."
    noun = "M5 model tree"
    citation = "Quinlan 1992"

    least_leaf: int = parameter(
        2,
        "Minimum rows per leaf",
        "Larger values give a smaller tree.",
        low=2,
        high=100_000,
        search=(2, 64),
    )

    @property
    def account(self) -> Account:
        settings = f"pruned and smoothed, with at least {self.least_leaf:,} rows per leaf"
        inputs = (
            "labels were ordered by their mean target, with an indicator for each cut in that "
            f"order, and a predictor of over {FEW_LABELS} labels became ordered target statistics"
        )
        return Account(settings, inputs, AS_TYPICAL)

    def memory(self, size: Size) -> float:
        inputs = input_count(size)
        planes = 17 * (inputs + 4) * 2 / self.least_leaf
        return size.rows * (56.0 * inputs + planes + 100) + 8 * min(inputs, size.rows) ** 2

    def fit(self, samples: Samples, seed: int, progress: Progress) -> M5Model:
        standard, units = in_rounded_units(samples)
        inputs, rows = ordered_inputs(standard, seed, progress)
        # Powers of two bring every input to a like size, and can be undone without rounding.
        scales = np.ldexp(1.0, np.frexp(np.abs(rows).max(axis=0))[1] - 1)
        rows = np.pad(rows / scales, ((0, 0), (0, int(not len(scales)))))  # It needs one input.
        numeric = np.zeros(rows.shape[1], np.int64)
        ranked = rank_columns(standard.with_values(rows, numeric), progress)
        nodes, planes = fit_model_tree(
            rows, ranked, standard.observed, standard.weights, self.least_leaf, progress
        )
        splits = nodes["child"] > 0
        planes[splits] = 0.0
        slopes, tested = planes[:, : len(scales)], nodes["column"][splits]
        used = slopes.any(axis=0) | np.isin(np.arange(len(scales)), tested)
        nodes["threshold"][splits] *= scales[tested]
        nodes["column"][splits] = np.cumsum(used)[tested] - 1
        offsets = units.mean + units.spread * planes[:, -1]
        planes = np.column_stack((slopes[:, used] * (units.spread / scales[used]), offsets))
        return M5Model(inputs.only(used), ModelTree(nodes, np.ascontiguousarray(planes)))
