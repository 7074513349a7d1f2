"""What every step of a recipe has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import ClassVar, Self

from workbench.engine.data.roles import table_columns
from workbench.engine.data.samples import FittedStep, Samples
from workbench.engine.data.table import Column, Table
from workbench.engine.data.task import Task
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.parameters import Configurable
from workbench.engine.runtime.progress import UNWATCHED, Progress


class Stage(IntEnum):
    """Steps of a lower stage always act first."""

    RESHAPE = auto()
    EDIT = auto()
    WORDS = auto()
    """Texts become numbers, for the other learned steps to act on."""
    WHOLE_ROWS = auto()
    """Spectra and compositions are transformed before any of their columns can be dropped."""
    LEARNED = auto()


@dataclass(frozen=True)
class Step(Configurable, ABC):
    key: ClassVar[str]
    """Its name in recipe files, which never changes. Nor do the names of its fields."""
    title: ClassVar[str]
    stage: ClassVar[Stage] = Stage.EDIT
    enabled: bool = field(default=True, kw_only=True)

    @abstractmethod
    def describe(self) -> str:
        """What it does, as a line of the recipe."""


@dataclass(frozen=True)
class Edit(Step):
    """A fixed change, made once to the whole table."""

    drops_rows: ClassVar[bool] = False
    """True if it drops rows. Rows that await a prediction must skip such an edit."""
    for_new_rows: ClassVar[bool] = True
    """False if it belongs to the training table alone, and not to a test file or a model."""

    @abstractmethod
    def apply(self, table: Table) -> Table: ...

    def sources(self) -> dict[str, tuple[str, ...]]:
        """For each column that it makes or renames, the names of those that it comes from."""
        return {}


@dataclass(frozen=True)
class Reshape(Edit):
    """An edit that brings the cells together as one table, with a row for each sample."""

    stage = Stage.RESHAPE
    reads_like_table: ClassVar[bool] = False
    """True if its files are read by the table's columns, which `holding_tables` then needs."""

    def apply_after(self, table: Table, around: Sequence[Edit]) -> Table:
        """Like `apply`. `around` has the reshaping before it, and the other edits after it."""
        return self.apply(table)

    @abstractmethod
    def apply_to_new(self, table: Table, wanted: Sequence[Column], around: Sequence[Edit]) -> Table:
        """Do what new rows, as typed, still need to have the reshaped training table's columns."""

    def holding_tables(self, table: Table, around: Sequence[Edit], progress: Progress) -> Self:
        """Return it with the contents of the other files that it names.

        The table has been through the reshaping before it only if `reads_like_table`.
        """
        return self

    def for_model(self, needed: set[str]) -> tuple[Self | None, set[str]]:
        """The least of it that supplies these columns, and the columns needed before it."""
        return self, needed

    @property
    def held_tables(self) -> list[Table]:
        return []


def shaped_like(table: Table, wanted: Sequence[Column], edits: Sequence[Edit]) -> Table:
    """Reshape new rows as far as they need it. Doing so twice changes nothing."""
    for step in edits:
        if isinstance(step, Reshape):
            table = step.apply_to_new(table, wanted, edits)
    return table


@dataclass(frozen=True)
class Learned(Step):
    """A step that is fitted anew on the predictors of each training fold."""

    stage = Stage.LEARNED
    balances: ClassVar[bool] = False
    reads_texts: ClassVar[bool] = False
    task: ClassVar[Task | None] = None
    """Set if it suits only one kind of target."""
    family: ClassVar[str] = "each column"
    """Steps of one family stand together in the menu."""
    citation: ClassVar[str] = ""
    """The published method, as a key of `report.citations.WORKS`."""

    @property
    def named_columns(self) -> tuple[str, ...]:
        return ()

    def task_problem(self, task: Task) -> str | None:
        """Return the reason why it does not suit this kind of target, or None if it does."""
        if self.task and self.task is not task:
            return f"It is for {self.task.target_words}, and not for {task.target_words}."
        return None

    def suited_to(self, table: Table, selected: Sequence[Column]) -> Self:
        """Return it with the settings to offer first for this table and the selected columns."""
        return self

    def check_table(self, table: Table) -> None:
        """Raise `UserError` if it plainly cannot act on this table."""

    def labels_after(self, labels: Ints, rows: int) -> Ints:
        return labels

    @property
    def reads_class(self) -> bool:
        """Whether it may look at the target. If so, its rows cannot validate a pool."""
        return True

    @abstractmethod
    def fit(self, training: Samples, progress: Progress = UNWATCHED) -> FittedStep: ...


def change_columns(
    table: Table, names: tuple[str, ...], change: Callable[[Column], Column]
) -> Table:
    """Return the table with `change` applied to each of the named columns."""
    changed = {column: change(column) for column in table_columns(table, names)}
    return replace(table, columns=tuple(changed.get(column, column) for column in table.columns))
