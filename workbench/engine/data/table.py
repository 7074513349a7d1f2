"""The typed table. It is never changed in place: an edit makes a new one that shares columns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.engine.data.findings import Finding
from workbench.engine.data.task import Scale, Task
from workbench.engine.data.wording import amount_format
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Value
from workbench.engine.storage.bounds import codes, indices, need, shaped
from workbench.engine.storage.registry import stored


@stored("kind")
class Kind(StrEnum):
    NUMERIC = "numeric"
    NOMINAL = "nominal"
    DATE = "date"
    TEXT = "text"


@stored("role")
class Role(StrEnum):
    PREDICTOR = "predictor"
    CLASS = "class"
    GROUP = "group"
    IDENTIFIER = "identifier"
    LEFT_OUT = "left-out"


@stored(
    "notation",
    former={"description": "", "undetected": False}
    | dict.fromkeys(("value_labels", "missing_codes", "word_cells"), ()),
)
@dataclass(frozen=True)
class Notation:
    """How a file wrote a column. A part is empty if the file did not show it."""

    decimal: str = ""
    """`point` or `comma`. The other mark groups thousands."""
    date_order: str = ""
    """`day` or `month`, whichever comes first."""
    unit: str = ""
    """That of the values, from the cells or from a row of units. It may be `%`."""
    words: tuple[str, ...] = ()
    """Some of the words that stood in place of a value, and were read as missing."""
    subheadings: tuple[str, ...] = ()
    """What stood between the name and the first row."""
    description: str = ""
    """The variable label of SPSS, Stata or SAS."""
    value_labels: tuple[tuple[str, str], ...] = ()
    """The code that the file stores for each label, and that label."""
    missing_codes: tuple[tuple[float, float], ...] = ()
    """The ends of each range of numbers that the file declares to mean missing."""
    word_cells: tuple[tuple[int, str], ...] = field(default=(), compare=False)
    """The first cells that had words, by their rows in the file's table. Turning needs them."""
    undetected: bool = field(default=False, compare=False)
    """Whether a 0 may stand for a value below a detection limit that is not stated."""


DAY = 86_400
"""In seconds, which is how a column holds its dates."""

FILE_NAMES = ("\x1ffile",)
"""The `origins` of the column that says which file each row came from."""

EXACT = Notation(decimal="point")
"""For numbers that were stored as numbers, so that no mark in them is in doubt."""


@stored("column", former={"notation": Notation(), "origins": (), "ordered": False, "scale": None})
@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Floats
    """Numbers, seconds since 1970 for dates, or positions in `labels`. NaN is a missing value.

    It may be a view with any stride, as in a turned table.
    """
    labels: tuple[str, ...] = ()
    """For nominal and text columns. An ARFF file may declare labels that no row uses."""
    role: Role = Role.PREDICTOR
    notation: Notation = Notation()
    origins: tuple[str, ...] = field(default=(), kw_only=True)
    """What the recipe made it from, unless it is the file's own. See `recipe/origins.py`."""
    ordered: bool = field(default=False, kw_only=True)
    """Whether an edit gave the labels an order that means something. See `has_order`."""
    scale: Scale | None = field(default=None, kw_only=True)
    """Set if it is to be predicted as a number, and not as classes. See `task`."""

    @property
    def task(self) -> Task:
        """What a run does with it as the target."""
        return Task.REGRESSION if self.scale and self.kind is Kind.NUMERIC else Task.CLASSIFICATION

    @property
    def output_count(self) -> int:
        """The number of outputs that a learner's model of this target has."""
        return 1 if self.task is Task.REGRESSION else len(self.labels)

    @property
    def has_order(self) -> bool:
        """Whether the labels are ordered, by an edit or as numbers that rise."""
        return self.ordered or all(a < b for a, b in pairwise(map(finite_number, self.labels)))

    def described(self, heading: str) -> str:
        """The heading, and below it the variable label if there is one."""
        return f"{heading}\n{self.notation.description}".rstrip("\n")

    @property
    def is_missing(self) -> Bools:
        return np.isnan(self.values)

    @property
    def missing(self) -> int:
        """The number of missing values."""
        return int(np.count_nonzero(self.is_missing))

    def text(self, row: int) -> str:
        """Return a cell as people read it. A missing value gives an empty string."""
        value = float(self.values[row])
        if np.isnan(value):
            return ""
        if self.kind is Kind.NUMERIC:
            return number_text(value)
        if self.kind is Kind.DATE:
            moment = np.datetime64(round(value * 1000), "ms")
            return str(moment).removesuffix(".000").removesuffix("T00:00:00")
        return self.labels[int(value)]

    def amount(self, value: float) -> str:
        """Write an amount of it, such as an error, rounded and with its unit if it has one."""
        return f"{value:{amount_format(value)}} {self.notation.unit}".strip()

    def take(self, rows: Ints | Bools | slice) -> Self:
        return replace(self, values=self.values[rows])

    def noted(self, **parts: Any) -> Self:
        """Return the column with these parts of its notation."""
        return replace(self, notation=replace(self.notation, **parts))

    def by_label(self, numbers: ArrayLike) -> Floats:
        """Turn one number for each label into one for each row. Missing values stay missing."""
        codes = np.nan_to_num(self.values, nan=-1).astype(np.int64)
        return np.append(np.asarray(numbers, np.float64), np.nan).take(codes)

    def as_nominal(self) -> "Column":
        """The same cells as labels. Numbers and dates keep their order."""
        if self.kind in (Kind.NOMINAL, Kind.TEXT):
            return replace(self, kind=Kind.NOMINAL)
        known = ~self.is_missing
        distinct, positions = np.unique(self.values[known], return_inverse=True)
        codes = np.full(len(known), np.nan)
        codes[known] = positions
        spelled = replace(self, values=distinct)
        labels = tuple(spelled.text(row) for row in range(len(distinct)))
        return replace(self, kind=Kind.NOMINAL, values=codes, labels=labels, scale=None)

    def check(self) -> None:
        shaped(self.values, "f8", None)
        if self.kind in (Kind.NOMINAL, Kind.TEXT):
            codes(self.values[:, None], np.array([max(len(self.labels), 1)]))
        else:
            need(not self.labels and not np.isinf(self.values).any())


def exact_columns(names: Iterable[str], cells: Floats) -> list[Column]:
    """Return a numeric column for each name, whose values are a view of that row of `cells`."""
    columns, numeric = [], Kind.NUMERIC
    for name, values in zip(names, cells, strict=True):
        # A frozen dataclass's own constructor takes three times as long. The fields that are not
        # set here find their defaults in the class.
        columns.append(column := object.__new__(Column))
        parts = column.__dict__
        parts["name"], parts["kind"] = name, numeric
        parts["values"], parts["notation"] = values, EXACT
    return columns


@stored("typed-column")
@dataclass(frozen=True, eq=False)
class TypedColumn(Column):
    """Numbers or dates in new rows, with their spellings, since 1.10 or 1E2 may be a code."""

    typed: NDArray[np.uint8] = field(kw_only=True)
    """(rows, characters), padded with zeros. A string for each cell would be ten times as slow."""
    measured: bool = False
    """Whether the cells are known to be no codes, from their file or from the model."""

    @classmethod
    def of(cls, column: Column, spellings: NDArray[np.bytes_], measured: bool = True) -> Self:
        typed = np.ascontiguousarray(spellings).view(np.uint8).reshape(len(spellings), -1)
        return cls(**vars(column), measured=measured, typed=typed)

    @property
    def spellings(self) -> NDArray[np.bytes_]:
        return np.ascontiguousarray(self.typed).view(f"S{self.typed.shape[1]}")[:, 0]

    def rows_with(self, characters: bytes) -> Ints:
        """The rows whose spelling has one of these characters."""
        found = np.logical_or.reduce([self.typed.ravel() == one for one in characters])
        places = np.flatnonzero(found) // self.typed.shape[1]
        return np.compress(np.diff(places, prepend=-1) > 0, places)

    def text(self, row: int) -> str:
        return bytes(self.typed[row]).rstrip(b"\0").decode(errors="replace")

    def take(self, rows: Ints | Bools | slice) -> Self:
        return replace(self, values=self.values[rows], typed=self.typed[rows])

    def as_nominal(self) -> Column:
        """The spellings as labels, in the order of their numbers."""
        spellings, firsts, places = np.unique(self.spellings, True, True)
        order = np.argsort(self.values[firsts], kind="stable")
        order = order[spellings[order] != b""]
        codes = np.full(len(spellings), np.nan)
        codes[order] = np.arange(len(order))
        labels = tuple(spelling.decode(errors="replace") for spelling in spellings[order].tolist())
        return Column(self.name, Kind.NOMINAL, codes[places], labels, self.role, self.notation)

    def check(self) -> None:
        super().check()
        shaped(self.typed, "u1", len(self.values), None)
        need(self.typed.shape[1] > 0)


def _former_substitutions(table: dict[str, Any]) -> tuple[str, ...]:
    notes = (note.partition(": ")[0] for note in table["notes"] if " were read as " in note)
    return tuple(f"{note.removesuffix('.')}." for note in notes)


class Origin(NamedTuple):
    """Where a table was read, so that a recipe can find the sheets and files beside it."""

    path: Path
    sheet: str
    other_sheets: tuple[str, ...]


@stored(
    "table",
    derived=dict.fromkeys(("origin", "grouped_for"), lambda _: None),
    former={
        "substitutions": _former_substitutions,
        "independent": None,
        "groups": None,
        "findings": (),
        "conversions": (),
    },
)
@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    weights: Floats | None = None
    notes: tuple[str, ...] = ()
    """Every guess and repair behind this table, one sentence each."""
    file: str = ""
    """The name of the file that it was read from, if any."""
    read_options: dict[str, Value] = field(default_factory=dict)
    """The import options that the user set."""
    substitutions: tuple[str, ...] = ()
    """A sentence for each way in which cells were read as other values than they spell."""
    independent: bool | None = None
    """Whether the user says that the rows are independent. It is None if they have not said."""
    groups: Ints | None = None
    """Each row's group, where the checks found groups that no one column gives."""
    findings: tuple[Finding, ...] = ()
    conversions: tuple[str, ...] = ()
    """For a test table, the notes from reading it as the training file was read."""
    origin: Origin | None = None
    """It is never stored, since a path is private and holds only on this computer."""
    grouped_for: Column | None = None
    """The target as it was when the user confirmed the groups. Only the checks need it."""

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def row_weights(self) -> Floats:
        return np.ones(self.rows) if self.weights is None else self.weights

    @cached_property
    def predictors(self) -> tuple[Column, ...]:
        """The predictor columns, apart from free text, which the learners cannot use."""
        return tuple(c for c in self.with_role(Role.PREDICTOR) if c.kind is not Kind.TEXT)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        names = ", ".join(column.name for column in self.columns[:20])
        more = ", …" if len(self.columns) > 20 else ""
        raise UserError(f"There is no column '{name}'. The columns are: {names}{more}.")

    def with_role(self, role: Role) -> tuple[Column, ...]:
        return self._by_role[role]

    @cached_property
    def _by_role(self) -> dict[Role, tuple[Column, ...]]:
        """The window asks dozens of times for each table, which may have 20,000 columns."""
        return {role: tuple(c for c in self.columns if c.role is role) for role in Role}

    def take(self, rows: Ints | Bools) -> "Table":
        columns = tuple(column.take(rows) for column in self.columns)
        weights = None if self.weights is None else self.weights[rows]
        groups = None if self.groups is None else self.groups[rows]
        former = self.grouped_for and self.grouped_for.take(rows)
        return replace(self, columns=columns, weights=weights, groups=groups, grouped_for=former)

    def check(self) -> None:
        need([len(column.values) == self.rows for column in self.columns])
        if self.weights is not None:
            shaped(self.weights, "f8", self.rows)
            indices(self.weights, np.inf)
        if self.groups is not None:
            shaped(self.groups, "i8", self.rows)


def number_text(value: float) -> str:
    """The shortest spelling that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def finite_number(text: str) -> float:
    """Parse a finite number as Python spells it. Any other text gives NaN."""
    try:
        number = float(text)
    except ValueError:
        return math.nan
    # Python reads a code such as 1_2 as twelve.
    return number if math.isfinite(number) and "_" not in text else math.nan
