"""Rows as the learners see them, and the steps that are fitted on them inside each fold."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Protocol, TypeVar, cast

import numpy as np

from workbench.engine.data.memo import Memo
from workbench.engine.data.table import Column
from workbench.engine.data.task import Task, output_type
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Outputs, Records
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.bounds import codes, indices, need, shaped
from workbench.engine.storage.registry import stored

T = TypeVar("T")


STRATA = 10


def strata_of(targets: Floats) -> Ints:
    """Return each value's tenth of these values, from 0 for the lowest. Equal values share one."""
    ordered = np.sort(targets)
    cuts = ordered[np.arange(1, STRATA) * len(ordered) // STRATA] if len(ordered) else ordered
    return np.searchsorted(cuts, targets, "right").astype(np.int64)


@stored(
    "samples",
    former={"groups": None, "targets": None, "log_scale": False},
    derived={"columns": lambda _: (), "memo": lambda _: None},
)
@dataclass(frozen=True, eq=False)
class Samples:
    values: Floats
    """(rows, columns), C order. A nominal cell is its label's position; NaN is a missing value."""
    label_counts: Ints
    """(columns,) int64. How many labels each column has; 0 for a numeric one."""
    classes: Ints
    """(rows,) int64. For a continuous target, the `strata_of` these very rows, which stratify folds
    and samples. A learner of a continuous target never learns from them."""
    class_count: int
    weights: Floats
    """(rows,), all above 0"""
    groups: Ints | None = None
    """Rows with the same number must stay on one side of any split that a learner makes."""
    columns: tuple[Column, ...] = ()
    """For steps that need names or texts. Learners do not get them, and they are never stored."""
    memo: Memo | None = None
    """What is known of these very cells, within a run. It is never stored."""
    targets: Floats | None = None
    """(rows,): the values of a continuous target, in its own units."""
    log_scale: bool = False
    """Whether learners are to model the logarithm of those. Training rows are then above 0."""

    @property
    def task(self) -> Task:
        return Task.CLASSIFICATION if self.targets is None else Task.REGRESSION

    @property
    def observed(self) -> Records:
        """What is to be predicted: each row's class or value."""
        return self.classes if self.targets is None else self.targets

    @property
    def output_count(self) -> int:
        """The number of outputs that a learner's model of these rows has."""
        return self.class_count if self.targets is None else 1

    def no_outputs(self, rows: int) -> Outputs:
        """Return zeros for the outputs of so many rows, in the type that a run stores them in."""
        return np.zeros((rows, self.output_count), output_type(self.task))

    def residuals(self, outputs: Outputs) -> Floats:
        """Return outputs for these rows, less those of a model that is sure and always right."""
        if self.targets is not None:
            return outputs - self.targets[:, None]
        residuals = outputs.astype(np.float64)
        residuals[np.arange(len(residuals)), self.classes] -= 1
        return residuals

    @property
    def mean_outputs(self) -> Floats:
        """The best guess without a look at any column: the classes' shares, or the mean."""
        if self.targets is None:
            return class_shares(self)
        return np.average(self.targets, weights=self.weights, keepdims=True)

    def with_targets(self, targets: Floats) -> "Samples":
        return replace(self, targets=targets, classes=strata_of(targets), class_count=STRATA)

    def __post_init__(self) -> None:
        memo = self.memo
        if memo and not (memo.values is self.values and memo.label_counts is self.label_counts):
            object.__setattr__(self, "memo", None)

    def remembering(self) -> "Samples":
        """Return samples whose fits, and those of their parts, share the work on their cells."""
        return self if self.memo else replace(self, memo=Memo(self.values, self.label_counts))

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return `make()`, which is worked out once for all learners that are given these rows."""
        known = self.__dict__.setdefault("_shared", {})
        if key not in known:
            known[key] = make()
        return cast(T, known[key])

    def take(self, rows: Ints | Bools) -> "Samples":
        taken = self.without_values(rows).with_values(self.values[rows], self.label_counts)
        memo = self.memo and self.memo.of_part(rows, taken.values)
        return replace(taken, columns=self.columns, memo=memo)

    def without_values(self, rows: Ints | Bools) -> "Samples":
        """Return these rows with no columns, for work that brings its own or needs none."""
        classes, groups = self.classes[rows], None if self.groups is None else self.groups[rows]
        values, no_columns = np.empty((len(classes), 0)), self.label_counts[:0]
        taken = Samples(values, no_columns, classes, self.class_count, self.weights[rows], groups)
        if self.targets is None:
            return taken
        # The strata are found again, or other rows' values would reach a fit through their cuts.
        return replace(taken, log_scale=self.log_scale).with_targets(self.targets[rows])

    def with_values(self, values: Floats, label_counts: Ints) -> "Samples":
        return replace(self, values=values, label_counts=label_counts, columns=())

    def with_columns(self, columns: Iterable[Column]) -> "Samples":
        return replace(self, columns=tuple(columns))

    def with_mean_weight_one(self) -> "Samples":
        return replace(self, weights=self.weights / self.weights.mean())

    def check(self) -> None:
        shaped(self.label_counts, "i8", None)
        shaped(self.classes, "i8", None)
        shaped(self.values, "f8", len(self.classes), len(self.label_counts))
        shaped(self.weights, "f8", len(self.classes))
        if self.groups is not None:
            shaped(self.groups, "i8", len(self.classes))
        if self.targets is not None:
            shaped(self.targets, "f8", len(self.classes))
            need(np.isfinite(self.targets))
        codes(self.values, self.label_counts)
        indices(self.classes, self.class_count)
        need((self.weights > 0) & np.isfinite(self.weights))


class ScaledColumn(NamedTuple):
    """A column after some steps. Its value v stands for `offset + scale * v` in `column`."""

    column: Column
    offset: float = 0.0
    scale: float = 1.0


class FittedStep(ABC):
    """What a learned step has learned, as plain arrays."""

    @abstractmethod
    def apply(self, samples: Samples) -> Samples:
        """Transform each row on its own, without a look at its class."""

    @abstractmethod
    def check_step(self, labels: Ints, classes: int) -> Ints:
        """Raise unless it takes columns of these label counts. Return those of its output."""

    def columns_after(self, columns: list[ScaledColumn]) -> list[ScaledColumn]:
        """Return the names, labels and units of the columns that come out."""
        return columns

    def columns_behind(self, outputs: Ints | None) -> Ints | None:
        """Return the input columns on which these output columns depend. None stands for all."""
        return None


class ColumnWiseStep(FittedStep):
    """A step that changes each column on its own, and leaves it in its place."""

    def columns_behind(self, outputs: Ints | None) -> Ints | None:
        return outputs


class LearnedStep(Protocol):
    """Preprocessing that learns from rows, and so may only ever see training rows."""

    balances: ClassVar[bool]
    """Whether it asks the run to balance the classes."""
    reads_texts: ClassVar[bool]
    """Whether its named columns are texts, which no learner can take as they are."""

    @property
    def named_columns(self) -> tuple[str, ...]:
        """The columns that it was told to act on. If there are any, `fit` gets `columns`."""

    def labels_after(self, labels: Ints, rows: int) -> Ints:
        """Return the label counts of the widest table that it can make, for estimates."""

    @property
    def reads_class(self) -> bool:
        """Whether what it learns depends on the classes of the rows."""

    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> FittedStep: ...


@stored("preprocessing")
@dataclass(frozen=True, eq=False)
class Preprocessing:
    """Fitted steps, as a model keeps them."""

    label_counts: Ints
    """Of the columns that go in."""
    steps: tuple[FittedStep, ...]

    def apply(self, samples: Samples) -> Samples:
        samples = samples.with_columns(())
        for step in self.steps:
            samples = step.apply(samples)
        return samples

    def of(self, values: Floats) -> Floats:
        """Apply the steps to new rows, which have no class."""
        nothing = np.zeros(len(values), np.int64)
        return self.apply(
            Samples(values, self.label_counts, nothing, 1, np.ones(len(values)))
        ).values

    def columns_after(self, columns: Iterable[Column]) -> list[ScaledColumn]:
        scaled = list(map(ScaledColumn, columns))
        for step in self.steps:
            scaled = step.columns_after(scaled)
        return scaled

    def columns_behind(self, outputs: Ints | None) -> Ints | None:
        for step in reversed(self.steps):
            outputs = step.columns_behind(outputs)
        return outputs

    def check_step(self, labels: Ints, classes: int) -> Ints:
        """Check every step, as `FittedStep.check_step` does one."""
        shaped(self.label_counts, "i8", len(labels))
        need(self.label_counts == labels)
        for step in self.steps:
            labels = step.check_step(labels, classes)
        return labels


def fit_steps(
    steps: Sequence[LearnedStep], training: Samples, progress: Progress = UNWATCHED
) -> tuple[Preprocessing, Samples]:
    """The fitted steps, and the training rows after them."""
    inputs, done = training.columns, Preprocessing(training.label_counts, ())
    training = training.with_columns(())
    for step in steps:
        progress.check()
        # Naming thousands of columns takes longer than most steps, so it is done only on demand.
        named = done.columns_after(inputs) if step.named_columns else []
        fitted = step.fit(training.with_columns(one.column for one in named), progress)
        progress.check()
        done, training = replace(done, steps=(*done.steps, fitted)), fitted.apply(training)
    return done, training


def class_shares(samples: Samples) -> Floats:
    """Return each class's share of the total weight."""
    sizes = np.bincount(samples.classes, samples.weights, samples.class_count)
    return np.asarray(sizes / sizes.sum(), np.float64)
