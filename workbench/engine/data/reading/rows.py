"""Splits a file's lines into rows of equal length, or raises an error that names the line."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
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
    tidy: Callable[[str, int], list[str] | None],
    reading: Reading,
    *,
    starts: str,
    ends: str = "",
    header: str = "",
) -> Grid:
    """Lines of the right width pass untouched, unless they start or end oddly, or are the header.

    For each other line and its number, `tidy` gives the cells, or None if it is no row.
    """
    width, policy = len(names), reading.options.uneven_rows
    blocks, uneven = [], []
    is_kept = np.ones(len(lines), bool)
    for start, block in lines.blocks(places):
        reading.progress.report(0.3 + 0.1 * start / places.stop, "Checking the rows")
        odd = block.odd_lines(delimiter, width, starts, ends, header).tolist()
        rows = block.split() if odd else []
        for place in odd:
            number = start + place + 1
            cells = tidy(rows[place], number)
            if cells is not None and len(cells) != width:
                if policy == "refuse" or (policy == "pad" and len(cells) > width):
                    raise _uneven(cells, names, number)
                uneven.append(number)
                cells = cells + ["?"] * (width - len(cells)) if policy == "pad" else None
            is_kept[start + place] = cells is not None
            rows[place] = delimiter.join(cells or ())
        if odd:
            block = Block.of(compress(rows, is_kept[start : start + len(rows)].tolist()))
        if block:
            blocks.append(block)
    if not blocks:
        raise ReadError(NO_ROWS)
    done = (
        "Short rows were padded with missing values"
        if policy == "pad"
        else "Uneven rows were left out"
    )
    reading.note_lines(done, uneven)
    numbers = np.flatnonzero(is_kept[places.start : places.stop]) + places.start + 1
    return Grid(blocks, numbers, delimiter, width)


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


@contextmanager
def showing_lines(lines: Lines, reading: Reading) -> Iterator[None]:
    """Keep the lines around a refusal, for the import dialog to show."""
    try:
        yield
    except ReadError as refusal:
        keep_lines(lines, reading, refusal.line, len(lines))
        raise


def keep_lines(lines: Lines, reading: Reading, *places: int) -> None:
    """Add the lines around these places to those that the import dialog shows."""
    for place in {p for at in places for p in range(max(0, at - 20), min(at + 20, len(lines)))}:
        reading.excerpt.setdefault(place + 1, reveal(f"|{lines[place][:1000]}")[1:])
