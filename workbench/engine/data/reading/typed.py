"""The columns of a file of new rows, as they were typed. What they mean is left to the model."""

import math
import re
from collections.abc import Sequence

from workbench.engine.data.reading.cells import Cells, texts_of
from workbench.engine.data.reading.dates import parse_date
from workbench.engine.data.reading.grid import Grid
from workbench.engine.data.reading.hiding import PADDING
from workbench.engine.data.reading.label_columns import labelled
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.table import EXACT, Column, Kind, Notation, TypedColumn
from workbench.engine.runtime.arrays import Floats

_STORED_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d+)?)?")


def typed_columns(
    names: Sequence[str], read: Sequence[Floats | Cells], grid: Grid, reading: Reading
) -> list[Column]:
    """Plain numbers keep their spellings beside them, and all other cells become labels."""
    plain = [place for place, cells in enumerate(read) if not isinstance(cells, Cells)]
    spellings = grid.spellings(plain, reading.progress)
    # A workbook stores its numbers, so they are no codes, and no decimal mark is in doubt.
    stored = reading.form == "workbook"
    notation = EXACT if stored else Notation()
    return [
        _labels(name, cells, reading)
        if isinstance(cells, Cells)
        else TypedColumn.of(
            Column(name, Kind.NUMERIC, cells, notation=notation), spellings[place], stored
        )
        for place, (name, cells) in enumerate(zip(names, read, strict=True))
    ]


def _labels(name: str, cells: Cells, reading: Reading) -> Column:
    reading.progress.check()
    bare = [cell.removesuffix(PADDING) for cell in cells.spellings]
    texts = texts_of(bare, reading)
    if reading.form == "workbook" and all(map(_STORED_DATE.fullmatch, filter(None, texts))):
        seconds = [date.day_first if date else math.nan for date in map(parse_date, texts)]
        dates = Column(name, Kind.DATE, cells.spread(seconds))
        return TypedColumn.of(dates, cells.spread_texts(texts))
    column = labelled(name, cells, [text or None for text in texts])
    return column if bare == cells.spellings else column.noted(decimal="point")
