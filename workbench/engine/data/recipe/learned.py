"""Steps that learn from training rows. Each acts on every predictor that it suits."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.recipe.fitted import Bins, Fill, Rescale, Selection
from workbench.engine.data.recipe.relevance import in_bands, variance_explained
from workbench.engine.data.recipe.step import Learned
from workbench.engine.data.samples import Samples
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.blocks import column_blocks
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import UNWATCHED, Progress

_METHODS = {
    "fayyad-irani": "where the target changes (Fayyad-Irani)",
    "equal-width": "into bins of equal width",
    "equal-frequency": "into bins of equal frequency",
}


@dataclass(frozen=True)
class Impute(Learned):
    key = "impute"
    title = "Impute missing values"
    reads_class = False

    def describe(self) -> str:
        return "Impute missing values with the mean or the mode"

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> Fill:
        return Fill(_typical(training))


@dataclass(frozen=True)
class Normalise(Learned):
    key = "normalise"
    title = "Normalise to 0–1"
    reads_class = False

    def describe(self) -> str:
        return "Normalise numbers to run from 0 to 1"

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> Rescale:
        low, high = _range(training.values)
        return _rescale(training, low, high - low)


@dataclass(frozen=True)
class Standardise(Learned):
    key = "standardise"
    title = "Standardise"
    reads_class = False

    def describe(self) -> str:
        return "Standardise numbers to mean 0 and standard deviation 1"

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> Rescale:
        low, high = _range(training.values)
        # Clipped, so that rounding cannot give a constant column a tiny spread to divide by.
        means = np.clip(_typical(training), low, high)
        progress.check()
        squares = training.values - means
        squares *= squares
        as_numbers = replace(training, values=squares, label_counts=training.label_counts * 0)
        return _rescale(training, means, np.sqrt(_typical(as_numbers)))


@dataclass(frozen=True)
class Discretise(Learned):
    key = "discretise"
    title = "Discretise"
    method: str = parameter(
        "fayyad-irani",
        "Cut numbers",
        "Fayyad-Irani cuts only where that helps to predict the target.",
        choices=_METHODS,
    )
    bins: int = parameter(
        10, "Bins", "For equal width and frequency. Fayyad-Irani finds its own.", low=2, high=100
    )

    @property
    def reads_class(self) -> bool:
        return self.method == "fayyad-irani"

    @property
    def citation(self) -> str:  # type: ignore[override]
        return "Fayyad and Irani 1993" if self.method == "fayyad-irani" else ""

    def uses(self, name: str) -> bool:
        return name != "bins" or self.method != "fayyad-irani"

    def describe(self) -> str:
        how = _METHODS[self.method].replace("bins", f"{self.bins} bins")
        return f"Discretise numbers {how}"

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> Bins:
        from workbench.engine.data import cuts

        if self.method == "fayyad-irani":
            return Bins(*cuts.by_entropy(in_bands(training), progress)[0])
        if self.method == "equal-frequency":
            return Bins(*cuts.by_frequency(training, self.bins, progress))
        low, high = _range(training.values)
        varied = (training.label_counts == 0) & (high > low)
        edges = np.linspace(low[varied], high[varied], self.bins + 1, axis=1)
        return Bins(edges[:, 1:-1].ravel(), varied * (self.bins - 1))


@dataclass(frozen=True)
class SelectBest(Learned):
    key = "select-best"
    title = "Select the best columns"
    family = "fewer columns"
    count: int = parameter(
        10,
        "Columns to keep",
        "The columns that tell most about the target, each on its own, are kept.",
        low=1,
        high=100_000,
    )

    def describe(self) -> str:
        return f"Select the best {counted(self.count, 'column')}"

    def labels_after(self, labels: Ints, rows: int) -> Ints:
        return np.sort(labels)[-self.count :]

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> Selection:
        ranked, _ = rank_columns(training, progress)
        return Selection(np.sort(ranked[: self.count]))


@dataclass(frozen=True)
class BalanceClasses(Learned):
    """It changes no column. It switches on each run's own balancing, which stays within folds."""

    key = "balance-classes"
    title = "Balance the classes"
    family = "classes"
    task = Task.CLASSIFICATION
    reads_class = False
    balances = True

    def describe(self) -> str:
        return "Balance the classes in every run"

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> Selection:
        return Selection(np.arange(len(training.label_counts)))


def rank_columns(training: Samples, progress: Progress) -> tuple[Ints, Floats]:
    """Return the columns' positions from best to worst, and each column's merit.

    That is its information gain, or its `variance_explained` of a continuous target.
    """
    from workbench.engine.data import cuts

    if training.task is Task.REGRESSION:
        shares = variance_explained(training, progress)
        return np.argsort(-shares.round(12), kind="stable"), shares
    found, first_cut_gains = cuts.by_entropy(training, progress)
    bins = Bins(*found)
    # Many columns earn no cut at all. Their best rejected cut still ranks them.
    gains = np.zeros(len(first_cut_gains))
    cuts_of = np.split(bins.cuts, np.cumsum(bins.counts))
    telling = np.flatnonzero(bins.counts + training.label_counts)
    for columns in column_blocks(telling, len(training.classes)):
        progress.check()
        some = Bins(np.concatenate([cuts_of[one] for one in columns]), bins.counts[columns])
        gains[columns] = information_gain(some.apply(Selection(columns).apply(training)))
    return np.lexsort((-first_cut_gains, -gains.round(12))), gains


def information_gain(samples: Samples) -> Floats:
    """Return each nominal column's information gain in bits. A missing value adds nothing."""
    by_label, owners = _label_weights(samples)
    by_column = np.zeros((len(samples.label_counts), samples.class_count))
    np.add.at(by_column, owners, by_label)
    left = np.bincount(owners, _weighted_entropy(by_label), len(by_column))
    return (_weighted_entropy(by_column) - left) / float(samples.weights.sum())


def _weighted_entropy(weights: Floats) -> Floats:
    """Each row's entropy in bits, times its total weight."""
    shares = np.divide(
        weights, weights.sum(axis=1, keepdims=True), out=np.ones(weights.shape), where=weights > 0
    )
    return np.asarray(-(weights * np.log2(shares)).sum(axis=1))


def _label_weights(samples: Samples) -> tuple[Floats, Ints]:
    """(every column's labels in turn, classes), and the column that owns each label."""
    owners = np.repeat(np.arange(len(samples.label_counts)), samples.label_counts)
    size = len(owners) * samples.class_count
    cells = samples.values + (np.cumsum(samples.label_counts) - samples.label_counts)
    cells *= samples.class_count
    cells += samples.classes[:, None]
    positions = np.fmin(cells, size, out=cells).astype(np.int64)  # NaN goes to a spare last cell
    totals = np.bincount(positions.ravel(), np.repeat(samples.weights, cells.shape[1]), size + 1)
    return totals[:size].reshape(-1, samples.class_count).astype(np.float64), owners


def _typical(samples: Samples) -> Floats:
    from workbench.engine.data.typical import typical_values

    return typical_values(samples)


def _range(values: Floats) -> tuple[Floats, Floats]:
    return np.nan_to_num(np.fmin.reduce(values)), np.nan_to_num(np.fmax.reduce(values))


def _rescale(training: Samples, centres: Floats, spreads: Floats) -> Rescale:
    numeric = training.label_counts == 0
    return Rescale(np.where(numeric, centres, 0), np.where(numeric & (spreads > 0), spreads, 1))
