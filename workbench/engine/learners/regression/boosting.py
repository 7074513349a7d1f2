"""Gradient boosting (Friedman 2001) on squared error."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.wording import amount_format, counted
from workbench.engine.learners.boosting import (
    BoostedModel,
    Boosting,
    depth_parameter,
    rate_parameter,
    rounds_parameter,
)
from workbench.engine.learners.outline import Node, Outline
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.learners.regression.rounded_target import in_rounded_units
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.runtime.arrays import Floats
from workbench.engine.storage.registry import stored


@stored("boosted-sum")
class BoostedSum(BoostedModel):
    """It has one score, which is the prediction, in the target's units."""

    __slots__ = ()

    def outputs(self, values: Floats) -> Floats:
        return self.scores(values)

    def steps_outline(self, words: Vocabulary, tree: int, log_scale: bool) -> Outline:
        """Describe one tree. A leaf adds to the prediction or, on a log scale, multiplies it."""
        plain = self._plain_outline(words, tree)

        def describe(place: int) -> Node:
            node = plain.node(place)
            rows = counted(round(node.rows), "row")
            if node.branches:
                return node._replace(outcome=rows)
            step = self.trees.shares["share"][self.trees.nodes["first_share"][place]]
            change = f"× {np.exp(step):.4f}" if log_scale else f"{step:+{amount_format(step)}}"
            return node._replace(outcome=f"{change} ({rows})")

        return plain._replace(node=describe)


@dataclass(frozen=True)
class RegressionBoosting(Regressor, Boosting):
    rounds: int = rounds_parameter(200)
    rate: float = rate_parameter(0.05)
    depth: int = depth_parameter(4)

    @property
    def tuning(self) -> str:
        return self._tuning(super().tuning, "the squared error")

    def _prepared(self, samples: Samples) -> Samples:
        return in_rounded_units(samples)[0]

    def _model(self, samples: Samples, missing_values: Floats, trees: Trees) -> BoostedModel:
        mean, spread = in_rounded_units(samples)[1]
        trees.shares["share"] *= spread
        return BoostedSum(missing_values, np.array([mean]), trees)
