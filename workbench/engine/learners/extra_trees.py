"""Extremely randomised trees (Geurts, Ernst and Wehenkel 2006)."""

import math
from dataclasses import dataclass
from typing import ClassVar

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import DOWN_EVERY_BRANCH, Account, tried_words
from workbench.engine.learners.forest import candidates_parameter
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.tree_memory import growing_bytes
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_trees
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import EXTRA, Rules
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress


def least_split_parameter(default: int) -> int:
    help = "Larger values give smaller trees."
    return parameter(default, "Minimum rows to split", help, low=2, high=100_000, search=(2, 64))


@dataclass(frozen=True)
class ExtraTrees(Learner):
    name = "extra-trees"
    title = "Extra trees"
    short_title = "ET"
    summary = "Averages many trees that split at random thresholds, which gives smooth boundaries."
    noun = "extremely randomised trees"
    citation = "Geurts et al. 2006"
    automatic: ClassVar[str] = "√p"
    """How many of the p predictors it tries by default."""

    trees: int = parameter(
        100, "Trees", "More are more stable, and slower.", low=1, high=5000, search=(25, 400)
    )
    candidates: int = candidates_parameter("sqrt(columns)")
    least_split: int = least_split_parameter(2)

    @property
    def account(self) -> Account:
        trees, tried = counted(self.trees, "tree"), tried_words(self.candidates, self.automatic)
        settings = f"with {trees}, {tried} and at least {self.least_split:,} rows to split a node"
        return Account(settings, missing=DOWN_EVERY_BRANCH)

    def memory(self, size: Size) -> float:
        return growing_bytes(size, self.trees, self.least_split)

    def rules(self, columns: int) -> Rules:
        candidates = self.candidates or math.ceil(math.sqrt(columns))
        return Rules(EXTRA, candidates, 0.0, NO_DEPTH_LIMIT, float(self.least_split))

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Trees:
        rules = self.rules(len(samples.label_counts))
        return grow_trees(samples.with_mean_weight_one(), rules, seed, progress, self.trees)
