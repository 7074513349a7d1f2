"""The columns of a file of new rows, as they were typed. What they mean is left to the model."""

import math
import re
from collections.abc import Sequence

import numpy as np

from workbench.engine.data.reading.dates import parse_date
from workbench.engine.data.reading.grid import Cells, Grid
from workbench.engine.data.reading.hiding import PADDING
from workbench.engine.data.reading.kinds import labelled, texts_of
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
    # A workbook stores its numbers, so no decimal mark is in doubt.
    notation = EXACT if reading.form == "workbook" else Notation()
    return [
        _labels(name, cells, reading)
        if isinstance(cells, Cells)
        else TypedColumn(name, Kind.NUMERIC, cells, notation=notation, typed=spellings[place])
        for place, (name, cells) in enumerate(zip(names, read, strict=True))
    ]


def _labels(name: str, cells: Cells, reading: Reading) -> Column:
    reading.progress.check()
    bare = [cell.removesuffix(PADDING) for cell in cells.spellings]
    texts = texts_of(bare, reading)
    if reading.form == "workbook" and all(map(_STORED_DATE.fullmatch, filter(None, texts))):
        dates = list(map(parse_date, texts))
        if all(date or not text for date, text in zip(dates, texts, strict=True)):
            seconds = [date.day_first if date else math.nan for date in dates]
            return Column(name, Kind.DATE, cells.spread(np.array(seconds)))
    column = labelled(name, cells, [text or None for text in texts])
    return column if bare == cells.spellings else column.noted(decimal="point")
