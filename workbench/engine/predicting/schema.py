"""What a model expects of a table, and how a new table becomes the numbers that it takes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from workbench.engine.data.class_labels import spelled_like
from workbench.engine.data.matching import (
    MissingColumns,
    look_for_columns,
    matched_values,
    with_all_labels,
)
from workbench.engine.data.new_rows import NewRows, as_reference
from workbench.engine.data.reading.numbers import parse_number
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import RenameColumn
from workbench.engine.data.recipe.join import Join
from workbench.engine.data.recipe.new_columns import TakePart
from workbench.engine.data.recipe.step import Edit, shaped_like
from workbench.engine.data.table import Column, Kind, Role, Table, TypedColumn
from workbench.engine.data.wording import counted, listed
from workbench.engine.predicting.case_rows import case_rows
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Value
from workbench.engine.storage.codec import build
from workbench.engine.storage.registry import Former, migration, stored


class Encoded(NamedTuple):
    values: Floats
    truth: Column | None
    """The table's own target, if it has any. Its labels are the model's, and then any others."""
    notes: list[str]


@stored("schema")
@dataclass(frozen=True, eq=False)
class Schema:
    """The columns that a model expects, without their cells, and the recipe that edits them."""

    sources: tuple[Column, ...]
    """The training file's columns, once reshaped. Needed ones are `as_reference`."""
    recipe: Recipe
    predictors: tuple[Column, ...]
    """After the recipe's edits."""
    target: Column
    ranges: Floats
    """(2, predictors): the least and greatest value in training. NaN if it is not needed."""
    read_options: dict[str, Value]
    """Those of the training file that say what its cells mean, and so hold for new files too."""

    @property
    def informative(self) -> list[Column]:
        """The predictors that had values in training, and that the model uses."""
        return list(compress(self.predictors, ~np.isnan(self.ranges[0])))

    @property
    def edits(self) -> list[Edit]:
        """The edits to make to a new table. None drops rows, as every row must be predicted."""
        return [step for step in self.recipe.after_reshaping.edits if not step.drops_rows]

    @property
    def needed(self) -> list[Column]:
        """The columns that a table to be predicted must have."""
        return self.sources_of(self.informative)

    @property
    def holds_rows(self) -> bool:
        """Whether it holds a joined table, to look up columns that new rows lack."""
        return bool(self.recipe.other_tables)

    def with_ranges(self, ranges: Floats) -> "Schema":
        """Return it with these ranges, and only as much of other tables as it then needs."""
        schema = replace(self, ranges=ranges)
        return replace(schema, recipe=self.recipe.for_model({c.name for c in schema.needed}))

    def shaped(self, table: Table) -> Table:
        """A new table, turned and joined as far as it needs to be. Other methods expect that."""
        cases, own = case_rows(table), set(table.columns)
        if not cases.all():  # The steps' notes leave out rows of weight 0.
            table = replace(table, weights=table.row_weights * cases)
        shaped = shaped_like(table, self.sources, self.recipe.edits)
        if cases.all() or not own < set(shaped.columns):
            return shaped
        # An added column, such as the file's name, must not make a case of an empty row.
        columns = (c if c in own else _only_in(c, cases) for c in shaped.columns)
        return replace(shaped, columns=tuple(columns))

    def sources_of(self, columns: Sequence[Column]) -> list[Column]:
        """Return the columns of the training file from which these edited columns come."""
        names = self.recipe.source_names(column.name for column in columns)
        return [source for source in self.sources if source.name in names]

    def match(self, table: Table, mapping: Mapping[str, str]) -> dict[str, Column | None]:
        """The table's column for each needed one and the target. `mapping` sets some by hand."""
        names = [column.name for column in self.sources_of((*self.informative, self.target))]
        if unknown := [name for name in mapping if name not in names]:
            raise UserError(
                f"The model has no column {listed(unknown)}. It has {listed(names, 20)}."
            )
        found = dict(zip(names, look_for_columns(table, names), strict=True))
        return found | {name: table.column(theirs) for name, theirs in mapping.items()}

    def encode(self, table: Table, mapping: Mapping[str, str]) -> Encoded:
        """Convert a new table to the model's inputs, with notes on what did not fit."""
        found, needed = self.match(table, mapping), [column.name for column in self.needed]
        if absent := [name for name in needed if found[name] is None]:
            joins = (step for step in self.recipe.reshapes if isinstance(step, Join))
            raise MissingColumns(table, absent, next((join.advice for join in joins), ""))
        try:
            edited, notes = self._edited(table, found)
        except UserError as error:
            # Classes such as 'unknown' in a coded column must not stop the predictions.
            edited, notes = self._edited(table, {name: found[name] for name in needed})
            noun = "class column" if self.target.labels else "target column"
            notes.append(f"The {noun} cannot be used, so nothing is scored. {error}")

        values = np.empty((table.rows, len(self.predictors)))
        for position, like in enumerate(self.predictors):
            column = edited[like.name]
            values[:, position], unseen = matched_values(column, like)
            if unseen:
                rows = int(np.count_nonzero(np.isnan(values[:, position]))) - column.missing
                notes.append(
                    f"'{like.name}' has labels not seen in training, which count as missing: "
                    f"{listed(unseen)} ({counted(rows, 'row')})."
                )
        truth = spelled_like(edited[self.target.name], self.target)
        target = with_all_labels(self.target, truth)
        known = (
            None
            if truth.is_missing.all()
            else replace(target, values=matched_values(truth, target)[0])
        )
        return Encoded(values, known, [*table.conversions, *notes])

    def column_of(self, table: Table, name: str, mapping: Mapping[str, str]) -> Column | None:
        """The table's column of this name, or else the one that the recipe makes of its columns."""
        if own := look_for_columns(table, [name])[0]:
            return own
        names = sorted(self.recipe.source_names([name]))
        found = dict(zip(names, look_for_columns(table, names), strict=True))
        found |= {one: table.column(mapping[one]) for one in names if one in mapping}
        if all(found.values()):
            with suppress(UserError):
                return self._edited(table, found)[0].get(name)
        return None

    def below_limits(self, table: Table, mapping: Mapping[str, str]) -> dict[int, Bools]:
        """By position of the predictor, the rows in which it comes from a cell such as <0.05."""
        found, limited = self.match(table, mapping), {}
        for like in self.sources:
            column = found.get(like.name)
            if like.kind is Kind.NUMERIC and column and any(which := _limits(column.labels)):
                limited[like.name] = column.by_label(which) == 1
        return {
            place: np.logical_or.reduce([limited[name] for name in names])
            for place, like in enumerate(self.predictors if limited else ())
            if (names := self.recipe.source_names([like.name]).intersection(limited))
        }

    def _edited(
        self, table: Table, found: Mapping[str, Column | None]
    ) -> tuple[dict[str, Column], list[str]]:
        """The table as if it had been the training file. Columns that do not matter are empty."""
        matches = {source: column for source in self.sources if (column := found.get(source.name))}
        new, empty = NewRows(table, matches, self.read_options), np.full(table.rows, np.nan)
        columns = (new.read(s) if s in matches else replace(s, values=empty) for s in self.sources)
        edited = Table(table.name, tuple(columns))
        edits, notes = self.edits, list(new.notes)
        for done, edit in enumerate(edits, 1):
            edited = edit.apply(replace(edited, conversions=()))
            if edited.conversions and self._uses(edit, edits[done:]):
                notes += edited.conversions
        return {column.name: column for column in edited.columns}, notes

    def _uses(self, edit: Edit, later: Sequence[Edit]) -> bool:
        """False if the edit makes only columns that neither the model nor its target needs."""
        used = Recipe(tuple(later)).source_names(c.name for c in (*self.informative, self.target))
        return not edit.sources() or not used.isdisjoint(edit.sources())


def _only_in(column: Column, rows: Bools) -> Column:
    if column.is_missing[~rows].all():
        return column
    column = column.as_nominal() if isinstance(column, TypedColumn) else column
    return replace(column, values=np.where(rows, column.values, np.nan))


def _limits(texts: Sequence[str]) -> list[bool]:
    numbers = (None if text[:1].isdigit() else parse_number(text.strip()) for text in texts)
    return [bool(number and number.bound == "<") for number in numbers]


@migration("schema", before=3)
def _with_source_ranges(old: Former) -> Schema:
    """Before format 3 only the predictors had ranges. A source takes that of its namesake."""
    schema: Schema = build(Schema, old)
    pairs = zip(schema.predictors, schema.ranges.T, strict=True)
    ranges = {(c.name, c.kind): ends for c, ends in pairs if not c.labels}
    sources = (replace(c, values=ranges.get((c.name, c.kind), c.values)) for c in schema.sources)
    return replace(schema, sources=tuple(sources))


def schema_of(source: Table, recipe: Recipe, learned: Sequence[Column], target: Column) -> Schema:
    """Describe a training table, from its columns before the recipe and its predictors after it."""

    def bare(column: Column, keep_labels: bool = True) -> Column:
        labels = column.labels if keep_labels else ()
        empty = np.empty(0)
        return Column(column.name, column.kind, empty, labels, column.role, ordered=column.ordered)

    source = recipe.reshaped(source)
    ranges = [(np.fmin.reduce(c.values), np.fmax.reduce(c.values)) for c in learned]
    predictors, unit = tuple(map(bare, learned)), target.notation.unit if target.scale else ""
    target = replace(bare(target), scale=target.scale).noted(unit=unit)
    meanings = {k: v for k, v in source.read_options.items() if k in ("missing", "below_limit")}
    schema = Schema(source.columns, recipe, predictors, target, np.array(ranges).T.copy(), meanings)
    used = set(schema.sources_of((*predictors, target)))
    renames = Recipe(tuple(step for step in recipe.edits if isinstance(step, RenameColumn)))
    whole = renames.source_names(column.name for column in (*predictors, target))
    cut = recipe.source_names(step.column for step in recipe.edits if isinstance(step, TakePart))

    def kept(column: Column) -> Column:
        """Names that only give other columns their values may be those of subjects."""
        are_names = column.name in cut or 2 * len(column.labels) > source.rows
        is_plain = column.labels and not column.notation.value_labels
        if column not in used:
            return bare(column, False)
        if is_plain and are_names and column.name not in whole:
            return replace(bare(column, False), role=Role.IDENTIFIER)
        return as_reference(column)

    sources = tuple(map(kept, source.columns))
    return replace(schema, sources=sources).with_ranges(schema.ranges)
