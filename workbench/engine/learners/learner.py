"""What every learner is: declared parameters, and a fit that gives a model of plain arrays."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.task import Task
from workbench.engine.data.wording import joined
from workbench.engine.learners.account import BY_FOLDS, Account
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Configurable, parameter
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need

ALL_ROWS = 100_000_000
NO_LIMIT = ALL_ROWS, "No limit"


class Model(Protocol):
    def outputs(self, values: Floats) -> Floats:
        """Map (rows, columns) to (rows, classes) of probabilities, or to (rows, 1) of values."""

    def check_model(self, labels: Ints, classes: int) -> None:
        """Raise unless it takes columns of these label counts, and gives so many outputs.

        This is called on a model from a file, before compiled code trusts its sizes and indices.
        """


def check_models(models: Sequence[Model], labels: Ints, classes: int) -> None:
    """Require at least one model, and check each."""
    need(len(models) > 0)
    for model in models:
        model.check_model(labels, classes)


def holds_rows(model: Model) -> bool:
    """Whether training rows can be read from the model, as its own `holds_rows` declares."""
    return getattr(model, "holds_rows", False)


def columns_used(models: Sequence[Model]) -> Ints | None:
    """The columns that any of them looks at, as its `columns_used` declares. None means all."""
    used = [one for model in models if (one := getattr(model, "columns_used", None)) is not None]
    return np.unique(np.concatenate(used)).astype(np.int64) if len(used) == len(models) else None


class Fitted(NamedTuple):
    learner: "Learner"
    """With the values that the training rows chose."""
    model: Model


@dataclass(frozen=True)
class Learner(Configurable, ABC):
    name: ClassVar[str]
    """What the command line and stored results call it."""
    task: ClassVar[Task] = Task.CLASSIFICATION
    """Each task has its own catalogue, so two learners of different tasks can share a name."""
    title: ClassVar[str]
    short_title: ClassVar[str]
    summary: ClassVar[str]
    noun: ClassVar[str]
    """Its name within a sentence, without an article, such as "C4.5 decision tree"."""
    citation: ClassVar[str] = ""
    """The work that a report cites for it, such as "Cohen 1995"."""
    passes_confidence: ClassVar[bool] = True
    """Whether Lanes et al.'s level-1 table has its confidence beside its label."""
    needs_calibration: ClassVar[bool] = False
    """Whether its probabilities only rank the classes, until held-out rows set their scale."""
    encoding: ClassVar[str] = ""
    """The level-1 table that it needs, if it cannot take the one that the user chose."""
    growth: ClassVar[float] = 1.1
    """The time to fit and predict grows about as the rows to this power."""

    copy: int = field(default=1, kw_only=True)
    """Tells apart the copies of one learner in a run."""

    @property
    def key(self) -> str:
        """Its name, with the number of the copy if it is not the first."""
        return self.name if self.copy == 1 else f"{self.name}-{self.copy}"

    @property
    def label(self) -> str:
        """Its short title, with the number of the copy if it is not the first."""
        return self.short_title if self.copy == 1 else f"{self.short_title} {self.copy}"

    @property
    def exercise(self) -> str:
        """The exercise of `warmup` that compiles its kernels."""
        return self.name if self.task is Task.CLASSIFICATION else f"{self.task}-{self.name}"

    @property
    def plain_title(self) -> str:
        """Its title without the part in brackets."""
        return self.title.split(" (")[0]

    @property
    def account(self) -> Account:
        """What the methods of a report say of it. By default they list its parameters."""
        return Account(listed_settings(self))

    @property
    def tuned(self) -> tuple[str, ...]:
        """The parameters that are `AUTO`, for the training rows to choose."""
        declared = self.parameters().items()
        return tuple(name for name, one in declared if one.is_auto(getattr(self, name)))

    @property
    def tuning(self) -> str:
        """How it chooses them, as a clause for the methods of a report."""
        return BY_FOLDS

    @property
    def untuned(self) -> Self:
        """The learner with the usual value for each of those."""
        return self.changed(**{name: self.parameters()[name].usual for name in self.tuned})

    def rows_used(self, rows: int) -> int:
        """Return how many rows it learns from, given so many. A `most_rows` parameter limits it."""
        return min(rows, getattr(self, "most_rows", rows))

    @abstractmethod
    def fit(self, samples: Samples, seed: int, progress: Progress) -> Model:
        """Fit with the parameters as they are. Runs call `fit_tuned`, which also takes `AUTO`."""

    def fit_tuned(self, samples: Samples, seed: int, progress: Progress) -> Fitted:
        """Choose each `tuned` parameter in turn, by folds within these rows, and then fit.

        A learner overrides this where one computation gives all of a parameter's values.
        """
        from workbench.engine.learners.tuning import held_out_loss, tuning_folds

        folds, chosen = tuning_folds(samples, seed) if self.tuned else [], self.untuned

        @cache
        def loss(candidate: Learner) -> float:
            def predict(training: Samples, values: Floats) -> Floats:
                return candidate.fit(training, seed, progress.silent()).outputs(values)

            return held_out_loss(predict, samples, folds, self.needs_calibration, progress)

        for name in filter(self.uses, self.tuned if folds else ()):
            others = (chosen.changed(**{name: one}) for one in self.parameters()[name].candidates())
            chosen = min((chosen, *others), key=loss)
        return Fitted(chosen, chosen.fit(samples, seed, progress))

    def memory(self, size: Size) -> float:
        """About the most bytes that a fit and its model take, beyond the table itself."""
        return 16.0 * size.cells

    def peak_bytes(self, size: Size) -> float:
        """As `memory`, for the rows that it uses, and for the most that its tuning may try."""
        used, declared = size.with_rows(self.rows_used(size.rows)), self.parameters()
        ends = ({name: declared[name].candidates()[end] for name in self.tuned} for end in (0, -1))
        copies = 8.0 * size.cells if self.tuned else 0
        return copies + max(self.changed(**end).memory(used) for end in ends)

    def batch_size(self, size: Size) -> int:
        """How many fits on tables of this size are worth handing to `fit_batch` together."""
        return 1

    def fits_at_once(self, size: Size) -> int:
        """As `batch_size`, but a tuned learner is fitted on one table at a time."""
        return 1 if self.tuned else self.batch_size(size)

    def fit_batch(
        self, tables: Sequence[Samples], seeds: Sequence[int], progress: Progress
    ) -> Sequence[Model]:
        """Return the same models that `fit` gives one by one."""
        return [self.fit(table, seed, progress) for table, seed in zip(tables, seeds, strict=True)]


def require_task(learners: Sequence[Learner], task: Task) -> None:
    for learner in learners:
        if learner.task is not task:
            raise UserError(
                f"{learner.title} is set up for {learner.task.target_words}, and not for "
                f"{task.target_words}. Choose the learners again."
            )


def listed_settings(learner: Learner) -> str:
    """Its parameters, as in "with neighbours = 7". Limits and inputs have their own sentences."""
    settings = []
    for name, declared in learner.parameters().items():
        words = declared.label[0].lower() + declared.label[1:]
        if name in learner.tuned:
            first, *_, last = declared.candidates()
            settings.append(f"{words} chosen from {first:g} to {last:g}")
        elif learner.uses(name) and name not in ("most_rows", "most_labels", "compress"):
            settings.append(f"{words} = {declared.text(getattr(learner, name))}")
    return f"with {joined(settings)}" if settings else ""


def most_rows_parameter(default: int, high: int = ALL_ROWS) -> int:
    """Declare the parameter that limits how many rows a learner is fitted on."""
    help = "A longer table is sampled down to this size, at random and evenly over the target."
    return parameter(
        default,
        "Maximum rows",
        help,
        low=10,
        high=high,
        special=NO_LIMIT if high == ALL_ROWS else None,
        former=ALL_ROWS,
    )


def at_most(rows: int, samples: Samples, seed: int) -> Samples:
    """Return the samples, or a stratified sample of about `rows` of them if there are more."""
    if len(samples.classes) <= rows:
        return samples
    return samples.take(stratified_sample(rows, samples.classes, seed))


def stratified_sample(rows: int, classes: Ints, seed: int) -> Ints:
    """Choose about so many rows at random. Every class keeps its share, and at least one row."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled].astype(np.int16), kind="stable")]
    chosen = np.diff(classes[by_class], prepend=-1) > 0
    chosen[np.arange(rows) * len(classes) // rows] = True
    return np.sort(by_class[chosen])
