"""The table that Predict gives back: the file's own rows and cells, and then the predictions."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.engine.data.new_rows import is_in_doubt
from workbench.engine.data.reading.numbers import parse_number
from workbench.engine.data.table import Column, Kind, Table, TypedColumn, finite_number
from workbench.engine.predicting.case_rows import empty_rows
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.arrays import Floats, Ints, Records

EMPTY_ROW = "(empty row)"
NO_CASE = "(not a case)"


def output_table(
    trained: TrainedModel,
    table: Table,
    mapping: Mapping[str, str],
    predicted: Records,
    outputs: Floats,
) -> Table:
    """A row that is no case keeps its place, with no prediction."""
    schema = trained.schema
    found = schema.match(table, mapping)
    numeric = {found.get(like.name): like for like in schema.sources if like.kind is Kind.NUMERIC}
    own = [_as_measured(c, numeric[c]) if c in numeric else c for c in table.columns]
    added = [
        Column(name, Kind.NUMERIC, cells.astype(np.float64))
        for name, cells in zip(trained.output_names, outputs.T, strict=True)
    ]
    if schema.target.labels:
        added.insert(0, _class_column(table, predicted, schema.target.labels))
    # Weights of 0 and 1 only say which rows are cases.
    weights = None if np.isin(table.row_weights, (0, 1)).all() else table.weights
    return with_columns(replace(table, columns=tuple(own), weights=weights), added)


def _class_column(table: Table, classes: Ints, words: tuple[str, ...]) -> Column:
    """A row whose class is -1 says why it has no prediction."""
    codes, empty = classes.astype(np.float64), empty_rows(table)
    for why, rows in {EMPTY_ROW: (classes < 0) & empty, NO_CASE: (classes < 0) & ~empty}.items():
        if rows.any():
            codes[rows], words = len(words), (*words, why)
    return Column("predicted", Kind.NOMINAL, codes, words)


def with_columns(table: Table, added: list[Column]) -> Table:
    """Append columns. An existing column of the same name is kept, and marked as earlier."""
    new = {column.name for column in added}
    taken, kept = new | {column.name for column in table.columns}, []
    for column in table.columns:
        name = column.name
        while column.name in new and name in taken:
            name += " (earlier)"
        kept.append(replace(column, name=name))
    return replace(table, columns=(*kept, *added))


def _as_measured(column: Column, like: Column) -> Column:
    """The model knows that these are numbers, so a workbook can hold the plain ones as such."""
    has_thousands_point = like.notation.decimal == "comma"
    if isinstance(column, TypedColumn):
        if not (has_thousands_point and is_in_doubt(column)):
            return replace(column, measured=True)
        column = column.as_nominal()
    if not column.labels:
        return column

    def plain(text: str) -> float:
        number = parse_number(text) if has_thousands_point else None
        return math.nan if number and number.ambiguous else finite_number(text)

    numbers = Column(column.name, Kind.NUMERIC, column.by_label(list(map(plain, column.labels))))
    texts = np.array([*(label.encode() for label in column.labels), b""])
    return TypedColumn.of(numbers, texts[np.nan_to_num(column.values, nan=-1).astype(np.int64)])
