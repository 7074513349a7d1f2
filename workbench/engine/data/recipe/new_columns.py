"""Edits that make a new column from others. A row's new value depends on that row alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.data.recipe.columns import with_distinct_names
from workbench.engine.data.recipe.formula import columns_in, compute, in_a_formula
from workbench.engine.data.recipe.labels import labelled, relabel
from workbench.engine.data.recipe.name_patterns import part_finder
from workbench.engine.data.recipe.origins import origins_of, origins_of_part
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.roles import class_column, table_columns
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.wording import counted, listed, trimmed
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter

_SEPARATORS = "_- /:."
_SAMPLED_NAMES = 200


@dataclass(frozen=True)
class ComputeColumn(Edit):
    key = "compute-column"
    title = "Compute a column"
    formula: str
    name: str = parameter("", "Name", "If you leave it empty, the formula is the name.")

    @property
    def new_name(self) -> str:
        return self.name.strip() or trimmed(self.formula).removeprefix("=").strip()

    def describe(self) -> str:
        named = f"'{self.new_name}' as " if self.name.strip() else ""
        return f"Compute {named}{trimmed(self.formula)}"

    def sources(self) -> dict[str, tuple[str, ...]]:
        return {self.new_name: columns_in(self.formula)}

    def apply(self, table: Table) -> Table:
        column, undefined, absent = compute(self.formula, table)
        sources = table_columns(table, columns_in(self.formula))
        column = replace(column, name=self.new_name, origins=origins_of(sources))
        if absent:
            note = (
                f"The formula of '{column.name}' names {listed(absent)}, which is no label of "
                f"{listed([source.name for source in sources])}."
            )
            table = replace(table, notes=(*table.notes, note))
        why = "the formula has no result, as with the logarithm of 0 or a division by 0"
        return _with_column(table, column, sources, undefined, why)

    def refuse_losing_undetected(self, before: Table, after: Table) -> None:
        """As missing values, a column's lowest would be taken for usual ones.

        This is for a formula that is being made. In a new file, such rows are still predicted.
        """
        sources = table_columns(before, columns_in(self.formula))
        complete = ~np.any([source.is_missing for source in sources], axis=0)
        lost = after.column(self.new_name).is_missing & complete
        for source in sources:
            if source.notation.undetected and (source.values[lost] == 0).any():
                least = min(source.values[source.values > 0], default=2)
                raise UserError(
                    f"'{source.name}' has values below a detection limit, such as 'trace'. They "
                    "were read as 0, for which this formula has no result. Give them a small "
                    f"value: write max({in_a_formula(source.name)}, {least / 2:g}) in its place."
                )


@dataclass(frozen=True)
class TakePart(Edit):
    key = "take-part"
    title = "Take part of a name"
    column: str
    method: str = parameter(
        "split",
        "Find it by",
        "Split names such as WT_12_a. Use a pattern for names such as WT12a.",
        choices={"split": "splitting the name", "pattern": "a pattern"},
    )
    separator: str = parameter("_", "Split at", "The sign between the parts. It may be a space.")
    position: int = parameter(1, "Take part", "The first part is number 1.", low=1, high=100)
    from_end: bool = parameter(False, "Count from the end", "Then part 1 is the last one.")
    pattern: str = parameter(
        "(@)*",
        "Pattern",
        "Round brackets mark the part to take. @ stands for letters, # for digits, ? for one "
        "character and * for any text. So @(#)* takes 12 from WT12a.",
    )
    name: str = parameter("", "Name", "If you leave it empty, one is made from the column's name.")

    @property
    def new_name(self) -> str:
        return self.name.strip() or f"{self.column} ({self._part})"

    @property
    def _part(self) -> str:
        if self.method == "pattern":
            return f"part {self.pattern}"
        return f"part {self.position}{' from the end' if self.from_end else ''}"

    def uses(self, name: str) -> bool:
        if name in ("separator", "position", "from_end"):
            return self.method == "split"
        return name != "pattern" or self.method == "pattern"

    def describe(self) -> str:
        split = f", split at '{self.separator}'" if self.method == "split" else ""
        named = f", as '{self.new_name}'" if self.name.strip() else ""
        return f"Take {self._part} of '{self.column}'{split}{named}"

    def sources(self) -> dict[str, tuple[str, ...]]:
        return {self.new_name: (self.column,)}

    def apply(self, table: Table) -> Table:
        source, part_of = labelled(table.column(self.column)), self._finder()
        parts = relabel(source, [part_of(label.strip()).strip() or None for label in source.labels])
        origins = origins_of_part(source, f"{self._part} {self.separator}")
        column = Column(self.new_name, Kind.NOMINAL, parts.values, parts.labels, origins=origins)
        why = f"'{self.column}' has no such part"
        return _with_column(table, column, [source], column.missing - source.missing, why)

    def _finder(self) -> Callable[[str], str]:
        if self.method == "pattern":
            return part_finder(self.pattern)
        if not self.separator:
            raise UserError("Type the sign that stands between the parts, such as _ or a space.")

        def part(name: str) -> str:
            parts = name.split(None if self.separator.isspace() else self.separator)
            if self.position > len(parts):
                return ""
            return parts[-self.position if self.from_end else self.position - 1]

        return part


def suggested_part(column: Column) -> TakePart:
    """Split at the sign that most of the names have."""
    names = [label.strip() for label in column.labels[:_SAMPLED_NAMES]]
    separator = max(_SEPARATORS, key=lambda sign: sum(sign in name for name in names))
    return TakePart(column.name, separator=separator)


def _with_column(
    table: Table, column: Column, sources: Sequence[Column], lost: int, why: str
) -> Table:
    """Add the column after its sources, with a note of the `lost` rows that it has no value for."""
    places = {old.name: place for place, old in enumerate(table.columns)}
    place = max(places[source.name] for source in sources) + 1
    if not table.with_role(Role.CLASS):  # The last column is the class, and must stay so.
        place = min(place, places[class_column(table).name])
    table = replace(table, columns=(*table.columns[:place], column, *table.columns[place:]))
    if lost:
        note = f"'{column.name}' is missing in {counted(lost, 'row')} where {why}."
        table = replace(table, notes=(*table.notes, note), conversions=(*table.conversions, note))
    return with_distinct_names(table)
