"""1R (Holte 1993): the one column whose values predict the class with the fewest errors."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.account import AS_OWN_BRANCH, Account
from workbench.engine.learners.column_rule import (
    ColumnRule,
    best_column,
    counted_rule,
    counts_by_rank,
    cut_between,
)
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.ranks import Ranked, rank_columns
from workbench.engine.learners.tree_memory import ranked_bytes
from workbench.engine.learners.trees.splitting import TIE
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress


@dataclass(frozen=True)
class OneR(Learner):
    name = "oner"
    title = "One rule (1R, OneR)"
    short_title = "OneR"
    summary = "Predicts from the single best column. A baseline that others should beat."
    noun = "1R rule"
    citation = "Holte 1993"

    least_bucket: int = parameter(
        6,
        "Minimum bucket size",
        "Each interval of a number but the last needs this many rows of its commonest class.",
        low=1,
        high=100_000,
        search=(2, 64),
    )

    @property
    def account(self) -> Account:
        return Account(
            f"with a minimum bucket size of {self.least_bucket:,}", missing=AS_OWN_BRANCH
        )

    def memory(self, size: Size) -> float:
        return ranked_bytes(size) + size.rows * (48 + 24 * size.classes / self.least_bucket)

    def fit(self, samples: Samples, seed: int, progress: Progress) -> ColumnRule:
        ranked = rank_columns(samples, progress)
        rows = samples.classes, samples.with_mean_weight_one().weights, samples.class_count

        def errors(first: int, end: int) -> Floats:
            return _errors(ranked, first, end, *rows, self.least_bucket)

        column = best_column(ranked, errors, progress)
        counts = counts_by_rank(ranked, column, *rows)
        cuts = _intervals(ranked, column, counts, self.least_bucket)[0]
        return counted_rule(samples, column, cuts, np.arange(samples.label_counts[column]))


@kernel
def _errors(
    ranked: Ranked,
    first: int,
    end: int,
    classes: Ints,
    weights: Floats,
    class_count: int,
    least: int,
) -> Floats:
    errors = np.empty(end - first)
    for column in range(first, end):
        counts = counts_by_rank(ranked, column, classes, weights, class_count)
        errors[column - first] = len(classes) - _intervals(ranked, column, counts, least)[1]
    return errors


@kernel
def _intervals(ranked: Ranked, column: int, counts: Floats, least: int) -> tuple[Floats, float]:
    """A number's cuts, and the weight that the column gets right. Labels need no cuts."""
    cuts, found, right = np.empty(len(counts)), 0, counts[0, _commonest(counts[0])]
    if ranked.label_counts[column]:
        for rank in range(1, len(counts)):
            right += counts[rank, _commonest(counts[rank])]
        return cuts[:0], right
    bucket, rank, before = np.empty(counts.shape[1]), 1, -1
    while rank < len(counts):
        start, best = rank, 0
        bucket[:] = 0.0
        # A bucket grows until it is large enough, and the next value is for another class.
        while rank < len(counts) and (
            bucket[best] < least - TIE or _commonest(counts[rank]) == best
        ):
            for label in range(len(bucket)):
                bucket[label] += counts[rank, label]
            best, rank = _commonest(bucket), rank + 1
        right += bucket[best]
        if before >= 0 and best != before:  # Neighbours of one class are one interval.
            cuts[found] = cut_between(ranked, column, start - 1, start)
            found += 1
        before = best
    return cuts[:found].copy(), right


@inner
def _commonest(counts: Floats) -> int:
    best = 0
    for label in range(1, len(counts)):
        if counts[label] > counts[best] + TIE:
            best = label
    return best
