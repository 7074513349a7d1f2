"""Gradient boosting (Friedman 2001) with Newton steps, and one tree a round for all classes."""

from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from workbench.engine.data.samples import Samples, class_shares
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import BY_FOLDS, Account, depth_words
from workbench.engine.learners.boosted.bins import (
    FEW_LABELS,
    Binned,
    bin_columns,
    binned_bytes,
    binned_columns,
    most_bins,
)
from workbench.engine.learners.boosted.export import as_trees
from workbench.engine.learners.boosted.gradients import cell_width, score_count
from workbench.engine.learners.boosted.growth import Booster, Schedule
from workbench.engine.learners.boosted.stopping import best_rounds, by_stopping
from workbench.engine.learners.learner import Fitted, Learner
from workbench.engine.learners.linear import IMPOSSIBLE, softmax
from workbench.engine.learners.outline import Node, Outline
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.tuning import ENOUGH_TESTED, FOLDS, tuning_folds
from workbench.engine.learners.vocabulary import Vocabulary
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

    def outputs(self, values: Floats) -> Floats:
        return softmax(self.scores(values))

    def scores(self, values: Floats) -> Floats:
        return self.start + self.trees.outputs(self._filled(values)) * len(self.trees.roots)

    def _filled(self, values: Floats) -> Floats:
        return np.where(np.isnan(values), self.missing_values, values)

    @property
    def columns_used(self) -> Ints:
        return self.trees.columns_used

    def outline(self, words: Vocabulary, tree: int, training: Samples | None) -> Outline:
        """Describe one tree. A leaf names the class whose score it raises most.

        The trees keep no classes' shares, so those are counted in `training`.
        """
        plain, shares = self._plain_outline(words, tree), {}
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

    def _plain_outline(self, words: Vocabulary, tree: int) -> Outline:
        columns = [
            one._replace(column=replace(one.column, labels=(*one.column.labels, "(missing)")))
            if one.column.labels
            else one
            for one in words.columns
        ]
        return self.trees.outline(words._replace(columns=columns), tree)

    def check_model(self, labels: Ints, classes: int) -> None:
        need(np.array_equal(self.missing_values, np.where(labels, labels, -np.inf)))
        shaped(self.start, "f8", classes)
        self.trees.check_model(labels + (labels > 0), classes)


def rounds_parameter(default: int) -> int:
    help = "More trees fit more closely."
    return parameter(default, "Trees", help, low=1, high=5000, search=(10, 1000))


def rate_parameter(default: float) -> float:
    help = "How much of each correction is made."
    return parameter(default, "Learning rate", help, low=0.001, high=1, search=(0.02, 0.5))


def depth_parameter(default: int) -> int:
    help = "Deeper trees combine more columns at once."
    return parameter(default, "Maximum depth", help, low=1, high=12, search=(1, 8))


@dataclass(frozen=True)
class Boosting(Learner):
    name = "boosting"
    title = "Gradient boosting"
    short_title = "GB"
    summary = "Adds small trees one by one, each correcting the errors of those before it."
    noun = "gradient boosting"
    citation = "Friedman 2001"
    growth = 0.9

    rounds: int = rounds_parameter(100)
    rate: float = rate_parameter(0.15)
    depth: int = depth_parameter(6)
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
        inputs = f"a predictor of over {FEW_LABELS} labels became ordered target statistics"
        return Account(settings, inputs, "counted as a label of its own, or as the lowest number")

    @property
    def tuning(self) -> str:
        return self._tuning(BY_FOLDS, "the Brier score")

    def _tuning(self, by_folds: str, loss: str) -> str:
        if "rounds" not in self.tuned:
            return by_folds
        stopping = by_stopping(loss)
        return stopping if self.tuned == ("rounds",) else f"{by_folds}; then {stopping}"

    def memory(self, size: Size) -> float:
        """A node counts once as it grows, and once in the model."""
        leaves = self.rounds * self._schedule(1).most_leaves(size.rows)
        return binned_bytes(size) + self._booster_bytes(size) + leaves * (250 + 32 * size.classes)

    def peak_bytes(self, size: Size) -> float:
        """Early stopping grows a booster for each fold, all at once."""
        folds = min(FOLDS, FOLDS * ENOUGH_TESTED // max(size.rows, 1) + 1)
        others = folds - 1 if "rounds" in self.tuned else 0
        return super().peak_bytes(size) + others * self.untuned._booster_bytes(size)

    def _booster_bytes(self, size: Size) -> float:
        scores, columns = score_count(size.classes), binned_columns(size)
        bins = self._schedule(columns).shortlisted(columns) * most_bins(size.rows, columns)
        cells = size.rows + (self.depth + 1) * bins
        return 4.0 * cells * cell_width(scores) + size.rows * (12 * scores + 30)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> BoostedModel:
        binned = bin_columns(self._prepared(samples), seed, progress)
        return self._fit_binned(samples, binned, seed, progress)

    def fit_tuned(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        """Choose the other parameters first, and then the rounds by early stopping."""
        if "rounds" not in self.tuned or not (folds := tuning_folds(samples, seed)):
            return super().fit_tuned(samples, seed, progress)
        chosen = self.changed(rounds=self.untuned.rounds)
        if chosen.tuned:
            chosen = cast(Boosting, chosen.fit_tuned(samples, seed, progress).learner)
        prepared = self._prepared(samples)
        binned = bin_columns(prepared, seed, progress)
        least, *_, most = self.parameters()["rounds"].candidates()
        trials = [
            chosen._booster(prepared, binned, fold.test, seed + number, progress)
            for number, fold in enumerate(folds, 1)
        ]
        chosen = chosen.changed(rounds=best_rounds(trials, folds, prepared, least, most))
        del trials
        return Fitted(chosen, chosen._fit_binned(samples, binned, seed, progress))

    def _fit_binned(
        self, samples: Samples, binned: Binned, seed: int, progress: Progress
    ) -> BoostedModel:
        prepared, none_held_out = self._prepared(samples), np.empty(0, np.int64)
        grown = self._booster(prepared, binned, none_held_out, seed, progress).grow(self.rounds)
        missing_values = np.where(samples.label_counts, samples.label_counts, -np.inf)
        return self._model(samples, missing_values, as_trees(grown, binned, samples))

    def _prepared(self, samples: Samples) -> Samples:
        """The rows as the trees are to learn them."""
        return samples.with_mean_weight_one()

    def _model(self, samples: Samples, missing_values: Floats, trees: Trees) -> BoostedModel:
        return BoostedModel(missing_values, _start(self._prepared(samples)), trees)

    def _schedule(self, columns: int) -> Schedule:
        candidates = max(round(self.column_share * columns), min(columns, 3))
        return Schedule(float(self.rate), self.depth, self.least_leaf, candidates)

    def _booster(
        self, samples: Samples, binned: Binned, held_out: Ints, seed: int, progress: Progress
    ) -> Booster:
        schedule = self._schedule(len(binned.sizes))
        return Booster(samples, binned, held_out, _start(samples), schedule, seed, progress)


def _start(samples: Samples) -> Floats:
    """The scores before any tree. A continuous target has been given a mean of 0."""
    if samples.targets is not None:
        return np.zeros(1)
    shares = class_shares(samples)
    return np.log(shares, out=np.full(len(shares), IMPOSSIBLE), where=shares > 0)
