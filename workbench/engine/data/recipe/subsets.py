"""Correlation-based feature selection (CFS).

It follows Hall, "Correlation-based feature selection for machine learning", PhD thesis, 1999, and
for locally predictive columns his paper at ICML 2000.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.engine.data.recipe.fitted import Selection
from workbench.engine.data.recipe.learned import Discretise, SelectBest
from workbench.engine.data.recipe.relevance import in_bands
from workbench.engine.data.recipe.step import Learned
from workbench.engine.data.samples import Samples
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import column_blocks
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import UNWATCHED, Progress

_PATIENCE = 5
"""The search ends once it has expanded so many subsets in a row without finding a better one."""
_LEAST_GAIN = 1e-5


@dataclass(frozen=True)
class SelectSubset(Learned):
    key = "select-cfs"
    title = "Select columns that differ (CFS)"
    family = "fewer columns"
    citation = "Hall 1999"
    local: bool = parameter(
        True,
        "Add locally predictive columns",
        "After the search, adds each column that has as much to do with the target as with any "
        "column that is already kept.",
    )

    def describe(self) -> str:
        added = ", with locally predictive ones" if self.local else ""
        return f"Select columns by correlation-based feature selection (CFS){added}"

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> Selection:
        banded = in_bands(training)
        bins = Discretise().fit(banded, progress)
        # A number that earns no cut has nothing to say about the class.
        candidates = np.flatnonzero(bins.counts + training.label_counts)
        correlations = _Correlations(Selection(candidates).apply(bins.apply(banded)), progress)
        chosen = _best_first(correlations)
        if not chosen:  # The learners need a column, however poor.
            return SelectBest(count=1).fit(training, progress)
        if self.local:
            chosen = _with_locally_predictive(chosen, correlations)
        return Selection(candidates[sorted(chosen)])


class _Correlations:
    """Symmetrical uncertainties of nominal columns. A missing value is a label of its own."""

    def __init__(self, samples: Samples, progress: Progress) -> None:
        self._progress, self._shares = progress, samples.weights / samples.weights.sum()
        self._sizes = samples.label_counts + 1
        self._codes = np.fmin(samples.values, samples.label_counts).T.astype(np.int32, order="C")
        self._entropies = self._joint_entropies(np.zeros(len(self._shares), np.int64))
        self.with_class = self._with(samples.classes)
        self._known: dict[int, Floats] = {}

    def with_column(self, column: int) -> Floats:
        """Worked out on demand, as the search visits few of all pairs."""
        if column not in self._known:
            self._known[column] = self._with(self._codes[column].astype(np.int64))
        return self._known[column]

    def _with(self, codes: Ints) -> Floats:
        both = self._entropies + _entropy_terms(np.bincount(codes, self._shares)).sum()
        gains = both - self._joint_entropies(codes)
        return np.asarray(2 * gains / np.maximum(both, 1e-9)).round(12)

    def _joint_entropies(self, codes: Ints) -> Floats:
        entropies, labels = np.zeros(len(self._sizes)), int(codes.max()) + 1
        for block in column_blocks(np.arange(len(entropies)), len(codes)):
            self._progress.check()
            sizes = self._sizes[block] * labels
            starts = sizes.cumsum() - sizes
            places = self._codes[block] * np.int64(labels) + starts[:, None] + codes
            shares = np.bincount(places.ravel(), np.tile(self._shares, len(block)), sizes.sum())
            entropies[block] = np.add.reduceat(_entropy_terms(shares), starts)
        return entropies


def _entropy_terms(shares: NDArray[Any]) -> Floats:
    return np.asarray(-shares * np.log2(np.where(shares > 0, shares, 1)))


class _Subset(NamedTuple):
    merit: float
    columns: frozenset[int]
    relevance: float
    """The sum of its columns' correlations with the class."""
    redundancy: float
    """The sum of the correlations among its columns, both ways and each with itself."""


def _best_first(correlations: _Correlations) -> frozenset[int]:
    """Search forwards from no columns, always extending the best subset not yet extended."""
    best = _Subset(0.0, frozenset(), 0.0, 0.0)
    waiting, seen, failures = [best], {best.columns}, 0
    while waiting and failures < _PATIENCE:
        subset = waiting.pop(0)
        shared = sum(map(correlations.with_column, subset.columns), 0 * correlations.with_class)
        relevances = subset.relevance + correlations.with_class
        redundancies = subset.redundancy + 1 + 2 * shared
        merits = relevances / np.sqrt(redundancies)
        added = 0
        for column in np.argsort(-merits, kind="stable").tolist():
            if (columns := subset.columns | {column}) not in seen:
                seen.add(columns)
                waiting.append(
                    _Subset(merits[column], columns, relevances[column], redundancies[column])
                )
                if (added := added + 1) == _PATIENCE:
                    break
        waiting = sorted(waiting, key=lambda one: -one.merit)[:_PATIENCE]
        if waiting and waiting[0].merit > best.merit + _LEAST_GAIN:
            best, failures = waiting[0], 0
        else:
            failures += 1
    return best.columns


def _with_locally_predictive(chosen: frozenset[int], correlations: _Correlations) -> frozenset[int]:
    with_class = correlations.with_class
    likeness = np.max([correlations.with_column(column) for column in chosen], axis=0)
    for column in np.argsort(-with_class, kind="stable").tolist():
        # Ties count, or a column that equals the class in a few rows would shut out all others.
        if with_class[column] >= likeness[column] and with_class[column] > 0:
            chosen |= {column}
            likeness = np.maximum(likeness, correlations.with_column(column))
    return chosen
