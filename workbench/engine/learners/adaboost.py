"""AdaBoost.M1 (Freund and Schapire 1996), by reweighting the rows."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples, class_shares
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import AS_OWN_BRANCH, Account
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.column_rule import ColumnRule
from workbench.engine.learners.learner import Learner, check_models
from workbench.engine.learners.linear import IMPOSSIBLE, softmax
from workbench.engine.learners.outline import MOST_LINES
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.learners.stump import fit_stump
from workbench.engine.learners.tree_memory import grown_bytes, ranked_bytes
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import shaped
from workbench.engine.storage.registry import stored

_ROUNDING = 1e-12
_LEAST_WEIGHT = 1e-100  # of the mean; many rounds would take an easy row's weight to 0


@stored("weighted-vote")
class WeightedVote(NamedTuple):
    models: tuple[ColumnRule | Trees, ...]
    """One for each round."""
    weights: Floats
    start: Floats
    """(classes,): 0, or IMPOSSIBLE for a class without training rows."""

    def outputs(self, values: Floats) -> Floats:
        """The votes are log odds (Friedman et al. 2000). A lone model keeps its own shares."""
        if len(self.models) == 1:
            return self.models[0].outputs(values)
        votes, rows = np.tile(self.start, (len(values), 1)), np.arange(len(values))
        for model, weight in zip(self.models, self.weights, strict=True):
            votes[rows, model.outputs(values).argmax(axis=1)] += weight
        return softmax(votes)

    @property
    def columns_used(self) -> Ints:
        return np.unique(np.concatenate([model.columns_used for model in self.models])).astype(int)

    @property
    def explanation(self) -> str:
        if len(self.models) == 1:
            return (
                "Only the first round was kept, so nothing was boosted. AdaBoost.M1 stops at a "
                "model that makes no mistake, or that is wrong on half of the rows' weight."
            )
        return (
            f"Each of the {len(self.models):,} rounds votes for a class, with its own weight. The "
            "counts in a round's model are of rows as that round weighted them."
        )

    def as_text(self, words: Vocabulary) -> str:
        lines = [self.explanation]
        for number, (model, weight) in enumerate(zip(self.models, self.weights, strict=True), 1):
            if len(lines) > MOST_LINES:
                return "\n".join([*lines, f"… and more, beyond {MOST_LINES:,} lines"])
            lines += ["", f"Round {number}, weight {weight:.2f}", *model.as_text(words).split("\n")]
        return "\n".join(lines)

    def check_model(self, labels: Ints, classes: int) -> None:
        check_models(self.models, labels, classes)
        shaped(self.weights, "f8", len(self.models))
        shaped(self.start, "f8", classes)


@dataclass(frozen=True)
class AdaBoost(Learner):
    name = "adaboost"
    title = "AdaBoost.M1 (AdaBoostM1)"
    short_title = "AdaBoostM1"
    summary = "A weighted vote of small models, each fitted with more weight on earlier mistakes."
    noun = "AdaBoost.M1"
    citation = "Freund and Schapire 1996"
    needs_calibration = True

    rounds: int = parameter(
        10, "Rounds", "The most models that vote.", low=1, high=5000, search=(3, 200)
    )
    base: str = parameter(
        "stump",
        "Base learner",
        "A stump tests one column. With more than two classes it is often too weak to be boosted, "
        "so choose C4.5 there.",
        choices={"stump": "Decision stump", "c45": "Decision tree (C4.5, J48)"},
    )

    @property
    def account(self) -> Account:
        rounds = f"with up to {counted(self.rounds, 'round')} of"
        if self.base == "stump":
            return Account(f"{rounds} decision stumps", missing=AS_OWN_BRANCH)
        tree = C45().account
        return tree._replace(settings=f"{rounds} C4.5 trees, each {tree.settings}")

    def memory(self, size: Size) -> float:
        votes = size.rows * (48 + 16 * size.classes)
        if self.base == "stump":
            return ranked_bytes(size) + votes
        return C45().memory(size) + self.rounds * grown_bytes(size, 4, by_label=True) + votes

    def fit(self, samples: Samples, seed: int, progress: Progress) -> WeightedVote:
        ranked, total = rank_columns(samples, progress), samples.weights.sum()
        start = np.where(class_shares(samples) > 0, 0.0, IMPOSSIBLE)
        models: list[ColumnRule | Trees] = []
        votes = []
        for _ in range(self.rounds):
            model: ColumnRule | Trees
            if self.base == "stump":
                model = fit_stump(samples, ranked, progress)
            else:
                model = C45().fit_ranked(samples, ranked, seed, progress)
            wrong = model.outputs(samples.values).argmax(axis=1) != samples.classes
            error = samples.weights[wrong].sum() / total
            if not 0 < error < 0.5 - _ROUNDING:
                if not models:
                    return WeightedVote((model,), np.ones(1), start)
                break
            models.append(model)
            votes.append(math.log((1 - error) / error))
            # The mistakes now hold half of the weight. The total stays, as C4.5 counts rows by it.
            weights = samples.weights / np.where(wrong, 2 * error, 2 * (1 - error))
            samples = replace(samples, weights=weights.clip(_LEAST_WEIGHT * weights.mean()))
        return WeightedVote(tuple(models), np.array(votes), start)
