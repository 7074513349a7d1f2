"""Random forest (Breiman 2001), with Weka's trees: information gain, a branch for each label."""

from dataclasses import dataclass

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import DOWN_EVERY_BRANCH, Account, depth_words, tried_words
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.tree_memory import growing_bytes
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_bag
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import RANDOM, Rules
from workbench.engine.runtime.parameters import AUTOMATIC, parameter
from workbench.engine.runtime.progress import Progress


def candidates_parameter(automatic: str) -> int:
    help = f"How many random columns each split chooses among. 0 means {automatic}."
    label = "Columns tried per split"
    return parameter(0, label, help, high=100_000, special=AUTOMATIC, search=(1, 64))


@dataclass(frozen=True)
class RandomForest(Learner):
    name = "rf"
    title = "Random forest"
    short_title = "RF"
    summary = "Averages many decision trees, each grown on a bootstrap sample with random columns."
    noun = "random forest"
    citation = "Breiman 2001"

    trees: int = parameter(
        100, "Trees", "More are more stable, and slower.", low=1, high=5000, search=(25, 400)
    )
    candidates: int = candidates_parameter("log2(columns) + 1")
    depth: int = parameter(
        0,
        "Maximum depth",
        "0 lets the trees grow in full.",
        high=1000,
        special=(0, "No limit"),
        search=(2, 24),
    )

    @property
    def account(self) -> Account:
        trees, tried = counted(self.trees, "tree"), tried_words(self.candidates, "log2(p) + 1")
        settings = f"with {trees} split by information gain, {tried} and {depth_words(self.depth)}"
        return Account(settings, missing=DOWN_EVERY_BRANCH)

    def memory(self, size: Size) -> float:
        return growing_bytes(size, self.trees, by_label=True)

    def rules(self, columns: int) -> Rules:
        candidates = self.candidates or columns.bit_length()
        return Rules(RANDOM, candidates, 0.0, self.depth or NO_DEPTH_LIMIT)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Trees:
        rules = self.rules(len(samples.label_counts))
        return grow_bag(samples, rules, self.trees, seed, progress)
