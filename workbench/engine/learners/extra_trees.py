"""Extremely randomised trees (Geurts, Ernst and Wehenkel 2006)."""

import math
from dataclasses import dataclass

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import DOWN_EVERY_BRANCH, Account, tried_words
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.tree_memory import growing_bytes
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_trees
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import EXTRA, Rules
from workbench.engine.runtime.parameters import AUTOMATIC, parameter
from workbench.engine.runtime.progress import Progress


@dataclass(frozen=True)
class ExtraTrees(Learner):
    name = "extra-trees"
    title = "Extra trees"
    short_title = "ET"
    summary = "Averages many trees that split at random thresholds, which gives smooth boundaries."
    noun = "extremely randomised trees"
    citation = "Geurts et al. 2006"

    trees: int = parameter(
        100, "Trees", "More are more stable, and slower.", low=1, high=5000, search=(25, 400)
    )
    candidates: int = parameter(
        0,
        "Columns tried per split",
        "How many random columns each split chooses among. 0 means sqrt(columns).",
        high=100_000,
        special=AUTOMATIC,
        search=(1, 64),
    )
    least_split: int = parameter(
        2,
        "Minimum rows to split",
        "Larger values give smaller trees.",
        low=2,
        high=100_000,
        search=(2, 64),
    )

    @property
    def account(self) -> Account:
        trees, tried = counted(self.trees, "tree"), tried_words(self.candidates, "√p")
        settings = f"with {trees}, {tried} and at least {self.least_split:,} rows to split a node"
        return Account(settings, missing=DOWN_EVERY_BRANCH)

    def memory(self, size: Size) -> float:
        return growing_bytes(size, self.trees, self.least_split)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Trees:
        candidates = self.candidates or math.ceil(math.sqrt(len(samples.label_counts)))
        rules = Rules(EXTRA, candidates, self.least_split / 2, NO_DEPTH_LIMIT)
        return grow_trees(samples.with_mean_weight_one(), rules, seed, progress, self.trees)
