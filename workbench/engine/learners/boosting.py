"""Gradient boosting (Friedman 2001) with Newton steps, and one tree a round for all classes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples, class_shares
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import Account, depth_words
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.linear import IMPOSSIBLE, softmax
from workbench.engine.learners.outline import Node, Outline
from workbench.engine.learners.ranks import coarsened, rank_columns
from workbench.engine.learners.tree_memory import ranked_bytes
from workbench.engine.learners.trees.boosted import Schedule, boost
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.native.vectors import whole_vectors
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored


@stored("boosted", renamed={"gap_values": "missing_values"})
class BoostedModel(NamedTuple):
    missing_values: Floats
    """The code for a missing value in each column: one more label, or minus infinity."""
    start: Floats
    trees: Trees
    """Their shares are changes to the classes' scores."""

    def probabilities(self, values: Floats) -> Floats:
        scores = self.trees.probabilities(self._filled(values)) * len(self.trees.roots)
        return softmax(self.start + scores)

    def _filled(self, values: Floats) -> Floats:
        return np.where(np.isnan(values), self.missing_values, values)

    @property
    def columns_used(self) -> Ints:
        return self.trees.columns_used

    def outline(self, words: Vocabulary, tree: int, training: Samples | None) -> Outline:
        """Describe one tree. A leaf names the class whose score it raises most.

        The trees keep no classes' shares, so those are counted in `training`.
        """
        columns = [
            one._replace(column=replace(one.column, labels=(*one.column.labels, "(missing)")))
            if one.column.labels
            else one
            for one in words.columns
        ]
        plain = self.trees.outline(words._replace(columns=columns), tree)
        shares = {}
        if training:
            filled = replace(training, values=self._filled(training.values))
            shares = self.trees.shares_among(filled, tree)

        def describe(place: int) -> Node:
            node = plain.node(place)
            rows = counted(round(node.rows), "row")
            if node.branches or node.shares is None or node.label is None:
                return Node(node.rows, None, rows, shares.get(place), node.branches)
            outcome = f"{words.classes[node.label]}: {node.shares[node.label]:+.3f} ({rows})"
            return Node(node.rows, node.label, outcome, shares.get(place))

        return plain._replace(node=describe)

    def check_model(self, labels: Ints, classes: int) -> None:
        need(np.array_equal(self.missing_values, np.where(labels, labels, -np.inf)))
        shaped(self.start, "f8", classes)
        self.trees.check_model(labels + (labels > 0), classes)


@dataclass(frozen=True)
class Boosting(Learner):
    name = "boosting"
    title = "Gradient boosting"
    short_title = "GB"
    summary = "Adds small trees one by one, each correcting the errors of those before it."
    noun = "gradient boosting"
    citation = "Friedman 2001"
    growth = 0.9

    rounds: int = parameter(
        100, "Trees", "More trees fit more closely.", low=1, high=5000, search=(10, 1000)
    )
    rate: float = parameter(
        0.15,
        "Learning rate",
        "How much of each correction is made.",
        low=0.001,
        high=1,
        search=(0.02, 0.5),
    )
    depth: int = parameter(
        6,
        "Maximum depth",
        "Deeper trees combine more columns at once.",
        low=1,
        high=12,
        search=(1, 8),
    )
    least_leaf: int = parameter(
        5,
        "Minimum rows per leaf",
        "Larger values give smoother trees.",
        low=1,
        high=100_000,
        search=(2, 128),
    )
    column_share: float = parameter(
        0.5,
        "Share of columns",
        "Each split tries this share of the columns.",
        low=0.001,
        high=1,
        search=(0.05, 1.0),
    )

    @property
    def account(self) -> Account:
        settings = (
            f"with {counted(self.rounds, 'tree')}, learning rate {self.rate:g}, "
            f"{depth_words(self.depth)}, at least {counted(self.least_leaf, 'row')} per leaf and "
            f"{100 * self.column_share:g}% of the predictors tried at each split"
        )
        return Account(settings, missing="counted as a label of its own, or as the lowest number")

    def memory(self, size: Size) -> float:
        leaves = self.rounds * min(2**self.depth, size.rows // self.least_leaf + 1)
        trees = leaves * (80 + 16 * size.classes + int(size.label_counts.max()))
        gradients = 12 * size.rows * whole_vectors(size.classes)
        return 12 * size.cells + ranked_bytes(size._replace(classes=1)) + gradients + trees

    def fit(self, samples: Samples, seed: int, progress: Progress) -> BoostedModel:
        labels = samples.label_counts
        missing_values = np.where(labels, labels, -np.inf)
        filled = replace(
            samples.with_mean_weight_one(),
            values=np.where(np.isnan(samples.values), missing_values, samples.values),
            label_counts=labels + (labels > 0),
        )
        shares = class_shares(samples)
        start = np.log(shares, out=np.full(len(shares), IMPOSSIBLE), where=shares > 0)
        candidates = max(round(self.column_share * len(labels)), min(len(labels), 3))
        schedule = Schedule(self.rounds, float(self.rate), self.depth, self.least_leaf, candidates)
        ranked = coarsened(rank_columns(filled, progress), 255)
        trees = boost(filled, ranked, start, schedule, seed, progress)
        return BoostedModel(missing_values, start, trees)
