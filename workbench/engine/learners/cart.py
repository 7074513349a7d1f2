"""One decision tree of Breiman, Friedman, Olshen and Stone (1984), left unpruned."""

from dataclasses import dataclass
from typing import ClassVar

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import DOWN_EVERY_BRANCH, Account, depth_words
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.tree_memory import growing_bytes
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_trees
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import CART, Rules
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress


def least_leaf_parameter(default: int) -> int:
    help = "Larger values give a smaller tree."
    return parameter(default, "Minimum rows per leaf", help, low=1, high=100_000, search=(1, 64))


@dataclass(frozen=True)
class Cart(Learner):
    name = "cart"
    title = "Decision tree (CART)"
    short_title = "CART"
    summary = "One unpruned binary decision tree, with splits chosen by Gini impurity."
    noun = "CART decision tree"
    citation = "Breiman et al. 1984"
    criterion: ClassVar[str] = "Gini impurity"

    least_leaf: int = least_leaf_parameter(1)
    depth: int = parameter(
        0,
        "Maximum depth",
        "0 lets the tree grow in full.",
        high=1000,
        special=(0, "No limit"),
        search=(1, 16),
    )

    @property
    def account(self) -> Account:
        leaves = f"at least {counted(self.least_leaf, 'row')} per leaf"
        settings = (
            f"split by {self.criterion} and unpruned, with {leaves} and {depth_words(self.depth)}"
        )
        return Account(settings, missing=DOWN_EVERY_BRANCH)

    def memory(self, size: Size) -> float:
        return growing_bytes(size)

    def rules(self, columns: int) -> Rules:
        return Rules(CART, columns, float(self.least_leaf), self.depth or NO_DEPTH_LIMIT)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Trees:
        rules = self.rules(len(samples.label_counts))
        return grow_trees(samples.with_mean_weight_one(), rules, seed, progress)
