"""Edits to whole columns."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.recipe.origins import origins_of, origins_of_part
from workbench.engine.data.recipe.step import Edit, change_columns
from workbench.engine.data.roles import choose_role, table_columns
from workbench.engine.data.summaries import binned
from workbench.engine.data.table import DAY, Column, Kind, Role, Table, finite_number
from workbench.engine.data.task import Scale
from workbench.engine.data.wording import counted, listed
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter

_ROLES = {
    "class": "the target",
    "predictor": "a predictor",
    "group": "the group",
    "identifier": "an identifier",
    "left-out": "a column that is left out",
}
_DATE_PARTS = {"year": "year", "month": "month", "day-of-year": "day of year"}


@dataclass(frozen=True)
class MakeNominal(Edit):
    key = "make-nominal"
    title = "Make nominal"
    columns: tuple[str, ...]

    def describe(self) -> str:
        return f"Make {listed(self.columns)} nominal"

    def apply(self, table: Table) -> Table:
        return change_columns(table, self.columns, Column.as_nominal)


@dataclass(frozen=True)
class MakeNumeric(Edit):
    key = "make-numeric"
    title = "Make numeric"
    columns: tuple[str, ...]
    words_become_gaps: bool = parameter(
        False,
        "Words become missing values",
        "Otherwise a label that is not a number stops this step.",
    )

    def describe(self) -> str:
        words = ", with missing values for words" if self.words_become_gaps else ""
        return f"Make {listed(self.columns)} numeric{words}"

    def apply(self, table: Table) -> Table:
        return change_columns(table, self.columns, self._convert)

    def _convert(self, column: Column) -> Column:
        if column.kind is Kind.NUMERIC:
            return column
        if column.kind is Kind.DATE:
            raise UserError(f"'{column.name}' holds dates. Take their year, month or day instead.")
        values = column.by_label([finite_number(label) for label in column.labels])
        lost = np.unique(column.values[np.isnan(values) & ~column.is_missing])
        if len(lost) and not self.words_become_gaps:
            words = listed([column.labels[int(code)] for code in lost])
            raise UserError(
                f"'{column.name}' has labels that are not numbers: {words}. "
                "Rename them to numbers first, or let words become missing values."
            )
        return replace(column, kind=Kind.NUMERIC, values=values, labels=(), ordered=False)


@dataclass(frozen=True)
class PredictNumber(Edit):
    key = "predict-number"
    title = "Predict as a number"
    column: str
    log_scale: bool = parameter(
        False,
        "Model it on a log scale",
        "It suits a skewed, positive amount. Predictions and errors stay in its own units.",
    )

    def describe(self) -> str:
        return f"Predict '{self.column}' as a number{', on a log scale' if self.log_scale else ''}"

    def apply(self, table: Table) -> Table:
        scale = Scale.LOG if self.log_scale else Scale.LINEAR
        table = MakeNumeric((self.column,)).apply(choose_role(table, (self.column,), Role.CLASS))
        return change_columns(table, (self.column,), lambda column: replace(column, scale=scale))


@dataclass(frozen=True)
class RenameColumn(Edit):
    key = "rename-column"
    title = "Rename"
    column: str
    name: str = parameter("", "New name", "It must differ from the other columns' names.")

    def describe(self) -> str:
        return f"Rename '{self.column}' to '{self.name}'"

    def apply(self, table: Table) -> Table:
        if not self.name.strip():
            raise UserError("A column needs a name. Type one.")
        renamed = change_columns(
            table, (self.column,), lambda c: replace(c, name=self.name, origins=origins_of([c]))
        )
        return with_distinct_names(renamed)

    def sources(self) -> dict[str, tuple[str, ...]]:
        return {self.name: (self.column,)}


@dataclass(frozen=True)
class RemoveColumns(Edit):
    key = "remove-columns"
    title = "Remove"
    columns: tuple[str, ...]

    def describe(self) -> str:
        return f"Remove {listed(self.columns)}"

    def apply(self, table: Table) -> Table:
        removed = set(table_columns(table, self.columns))
        if len(removed) == len(table.columns):
            raise UserError("That would remove every column. Keep at least one.")
        return replace(table, columns=tuple(c for c in table.columns if c not in removed))


@dataclass(frozen=True)
class SetRole(Edit):
    key = "set-role"
    title = "Set the role"
    columns: tuple[str, ...]
    role: str = parameter(
        "predictor",
        "Use as",
        "The target is predicted from the predictors. Rows of one group stay in one fold. "
        "An identifier is not learned from.",
        choices=_ROLES,
    )

    def describe(self) -> str:
        if self.role == Role.LEFT_OUT:
            return f"Leave out {listed(self.columns)}"
        role = _ROLES[self.role] if len(self.columns) == 1 else f"{self.role}s"
        return f"Use {listed(self.columns)} as {role}"

    def apply(self, table: Table) -> Table:
        return choose_role(table, self.columns, Role(self.role))


@dataclass(frozen=True)
class TakeDatePart(Edit):
    key = "date-part"
    title = "Turn a date into a number"
    columns: tuple[str, ...]
    part: str = parameter(
        "year", "Take the", "Months run from 1 to 12, and days from 1 to 366.", choices=_DATE_PARTS
    )
    keep_date: bool = parameter(
        False, "Keep the date too", "Keep it if you want to take another part from it."
    )

    def describe(self) -> str:
        return f"Take the {_DATE_PARTS[self.part]} from {listed(self.columns)}"

    def apply(self, table: Table) -> Table:
        dates = set(table_columns(table, self.columns))
        columns: list[Column] = []
        for column in table.columns:
            if column in dates:
                columns.append(self._part_of(column))
            # The part goes first, so that the last column, the default class, stays last.
            if column not in dates or self.keep_date:
                columns.append(column)
        return with_distinct_names(replace(table, columns=tuple(columns)))

    def sources(self) -> dict[str, tuple[str, ...]]:
        return {self._name_from(name): (name,) for name in self.columns}

    def _name_from(self, name: str) -> str:
        return f"{name} ({_DATE_PARTS[self.part]})"

    def _part_of(self, column: Column) -> Column:
        if column.kind is not Kind.DATE:
            raise UserError(f"'{column.name}' is {column.kind}, not a date. Choose a date column.")
        days = (np.nan_to_num(column.values) // DAY).astype(np.int64).astype("datetime64[D]")
        years = days.astype("datetime64[Y]")
        if self.part == "year":
            numbers = years.astype(np.int64) + 1970
        else:
            moments = days.astype("datetime64[M]") if self.part == "month" else days
            numbers = (moments - years).astype(np.int64) + 1
        name = self._name_from(column.name)
        values = np.where(column.is_missing, np.nan, numbers)
        origins = origins_of_part(column, self.part)
        if self.keep_date:
            return Column(name, Kind.NUMERIC, values, origins=origins)
        return replace(column, name=name, kind=Kind.NUMERIC, values=values, origins=origins)


@dataclass(frozen=True)
class BinColumn(Edit):
    """The cuts are stored, not learned, so that a class means the same in every file."""

    key = "bin-column"
    title = "Bin into classes"
    column: str
    cuts: tuple[float, ...]

    def describe(self) -> str:
        return f"Bin '{self.column}' into {counted(len(set(self.cuts)) + 1, 'class')}"

    def apply(self, table: Table) -> Table:
        return change_columns(table, (self.column,), self.binned)

    def binned(self, column: Column) -> Column:
        if column.kind is not Kind.NUMERIC:
            raise UserError(f"'{column.name}' is {column.kind}. Only numbers can be binned.")
        if not self.cuts or not all(map(math.isfinite, self.cuts)):
            raise UserError("Binning needs at least one cut, and each must be a number.")
        return binned(column, sorted(set(self.cuts)))


def with_distinct_names(table: Table) -> Table:
    name, count = Counter(column.name for column in table.columns).most_common(1)[0]
    if count > 1:
        raise UserError(f"There is already a column '{name}'. Give one of them another name.")
    return table
