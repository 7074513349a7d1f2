"""The columns of a file of new rows, as they were typed. What they mean is left to the model."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.engine.data.reading.cells import Cells, texts_of
from workbench.engine.data.reading.dates import column_seconds, parse_date
from workbench.engine.data.reading.grid import Grid
from workbench.engine.data.reading.hiding import EPOCH, PADDING, reveal
from workbench.engine.data.reading.label_columns import labelled
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.table import EXACT, Column, Kind, Notation, TypedColumn
from workbench.engine.runtime.arrays import Floats

_STORED_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d+)?)?")


def typed_column(name: str, cells: Floats | Cells, reading: Reading) -> Column:
    """Plain numbers and a workbook's dates are read, and all other cells become labels."""
    is_stored = reading.form == "workbook"
    if not isinstance(cells, Cells):
        return Column(name, Kind.NUMERIC, cells, notation=EXACT if is_stored else Notation())
    reading.progress.check()
    bare = [cell.removesuffix(PADDING) for cell in cells.spellings]
    texts = texts_of(bare, reading)
    if is_stored and all(map(_STORED_DATE.fullmatch, filter(None, texts))):
        return Column(name, Kind.DATE, cells.spread(column_seconds([*map(parse_date, texts)], "")))
    column = labelled(name, cells, [text or None for text in texts])
    return column if bare == cells.spellings else column.noted(decimal="point")


def with_spellings(
    columns: Sequence[Column], read: Sequence[Floats | Cells], grid: Grid, reading: Reading
) -> Iterator[Column]:
    """Numbers and dates keep their spellings beside them."""
    spellings = grid.spellings([c for c, cells in enumerate(read) if not isinstance(cells, Cells)])
    for place, (column, cells) in enumerate(zip(columns, read, strict=True)):
        if column.kind is Kind.DATE and isinstance(cells, Cells) and EPOCH not in cells.spellings:
            texts = np.array([reveal(cell).encode() for cell in cells.spellings])
            spellings[place] = texts[cells.codes]
        if place in spellings:
            if reading.form == "arff":
                spellings[place][column.is_missing] = b""
            # Where the file stores numbers as numbers, they are no codes.
            column = TypedColumn.of(column, spellings[place], reading.form != "text")
        yield column
