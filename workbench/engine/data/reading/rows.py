"""Splits a file's lines into rows of equal length, or raises an error that names the line."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from workbench.engine.data.reading.blocks import NO_ROWS
from workbench.engine.data.reading.grid import Grid
from workbench.engine.data.reading.hiding import reveal
from workbench.engine.data.reading.lines import Block, Lines
from workbench.engine.data.reading.options import Fix, ReadError
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.wording import counted, listed


def even_rows(
    lines: Lines,
    places: range,
    delimiter: str,
    names: Sequence[str],
    tidy: Callable[[str, int], list[str] | str],
    reading: Reading,
    *,
    starts: str,
    ends: str = "",
    header: str = "",
) -> Grid:
    """Lines of the right width pass untouched, unless they start or end oddly, or are the header.

    For each other line and its number, `tidy` gives the cells. If it is no row, it says
    what such lines are, or nothing if they need no note.
    """
    width, policy = len(names), reading.options.uneven_rows
    blocks, noted, is_kept = [], defaultdict(list), np.ones(len(lines), bool)
    for start, block in lines.blocks(places):
        reading.progress.report(0.3 + 0.1 * start / places.stop, "Checking the rows")
        odd = block.odd_lines(delimiter, width, starts, ends, header).tolist()
        rows = block.split() if odd else []
        for place in odd:
            cells = tidy(rows[place], number := start + place + 1)
            if not isinstance(cells, str) and len(cells) != width:
                if policy == "refuse" or (policy == "pad" and len(cells) > width):
                    raise _uneven(cells, names, number)
                if policy == "pad":
                    noted["Short rows were padded with missing values"].append(number)
                cells = cells + ["?"] * (width - len(cells)) if policy == "pad" else "Uneven rows"
            is_kept[start + place] = not isinstance(cells, str)
            if not isinstance(cells, str):
                rows[place] = delimiter.join(cells)
            elif cells:
                noted[f"{cells} were left out"].append(number)
        if odd:
            block = Block.of(compress(rows, is_kept[start : start + len(rows)].tolist()))
        if block:
            blocks.append(block)
    if not blocks:
        raise ReadError(NO_ROWS)
    for what, where in noted.items():
        reading.note_lines(what, where)
    numbers = np.flatnonzero(is_kept[places.start : places.stop]) + places.start + 1
    return Grid(blocks, numbers, delimiter, width, reading.progress)


def _uneven(cells: list[str], names: Sequence[str], number: int) -> ReadError:
    skip = Fix("Leave out such rows", "uneven_rows", "skip")
    cause = f"This row has {counted(len(cells), 'cell')}, not {len(names):,}"
    if len(cells) < len(names):
        pad = Fix("Pad short rows with missing values", "uneven_rows", "pad")
        return ReadError(
            f"{cause}: it ends before column '{names[len(cells)]}'.", pad, skip, line=number
        )
    extra = listed([reveal(cell) for cell in cells[len(names) :]])
    return ReadError(
        f"{cause}: {extra} comes after the last column, '{names[-1]}'. "
        "A cell that holds the separator needs quotes around it.",
        skip,
        line=number,
    )
