"""CART, random forests and extra trees for a continuous target. A leaf predicts its rows' mean."""

import math
from dataclasses import dataclass

from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import DOWN_EVERY_BRANCH, Account, depth_words, tried_words
from workbench.engine.learners.cart import Cart, least_leaf_parameter
from workbench.engine.learners.extra_trees import ExtraTrees, least_split_parameter
from workbench.engine.learners.forest import RandomForest, candidates_parameter
from workbench.engine.learners.regression.regressor import Regressor
from workbench.engine.learners.tree_memory import growing_bytes
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT
from workbench.engine.learners.trees.splitting import CART, Rules


@dataclass(frozen=True)
class RegressionTree(Regressor, Cart):
    summary = "One unpruned binary tree. Each leaf predicts the mean of its training rows."
    noun = "CART regression tree"
    criterion = "squared error"

    least_leaf: int = least_leaf_parameter(5)


@dataclass(frozen=True)
class RegressionForest(Regressor, RandomForest):
    summary = "Averages many trees, each grown on a bootstrap sample with random columns."

    candidates: int = candidates_parameter("a third of the columns")
    least_split: int = least_split_parameter(5)

    @property
    def account(self) -> Account:
        settings = (
            f"with {counted(self.trees, 'tree')} split by squared error, "
            f"{tried_words(self.candidates, 'a third')}, at least {self.least_split:,} rows to "
            f"split a node and {depth_words(self.depth)}"
        )
        return Account(settings, missing=DOWN_EVERY_BRANCH)

    def memory(self, size: Size) -> float:
        return growing_bytes(size, self.trees, self.least_split)

    def rules(self, columns: int) -> Rules:
        candidates = self.candidates or math.ceil(columns / 3)
        return Rules(CART, candidates, 0.0, self.depth or NO_DEPTH_LIMIT, float(self.least_split))


@dataclass(frozen=True)
class ExtraRegressionTrees(Regressor, ExtraTrees):
    summary = "Averages many trees that split at random thresholds, which gives smooth curves."
    automatic = "all"

    candidates: int = candidates_parameter("all the columns")
    least_split: int = least_split_parameter(5)

    def rules(self, columns: int) -> Rules:
        return super().rules(columns)._replace(candidates=self.candidates or columns)
