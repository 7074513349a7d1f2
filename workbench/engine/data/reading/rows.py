"""From a file's lines to a grid of even rows, or to a refusal that points at the line."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from workbench.engine.data.reading.grid import Grid, reveal
from workbench.engine.data.reading.layout import NO_ROWS
from workbench.engine.data.reading.options import Fix, ReadError
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.wording import listed

_BATCH = 10_000


def even_rows(
    lines: list[str],
    places: range,
    delimiter: str,
    names: Sequence[str],
    is_suspect: Callable[[str], bool],
    tidy: Callable[[str, int], list[str] | None],
    reading: Reading,
) -> Grid:
    """Lines of the right width pass untouched, unless they are suspect.

    For each other line and its number, `tidy` gives the cells, or None if it is no row.
    """
    width, policy = len(names), reading.options.uneven_rows
    kept: list[str] = []
    is_kept = np.ones(len(places), bool)
    uneven = []
    for start in places[::_BATCH]:
        reading.progress.report(0.3 + 0.1 * start / places.stop, "Checking the rows")
        for number, line in enumerate(lines[start : min(start + _BATCH, places.stop)], start + 1):
            if line.count(delimiter) == width - 1 and not is_suspect(line):
                kept.append(line)
                continue
            cells = tidy(line, number)
            if cells is not None and len(cells) != width:
                if policy == "refuse" or (policy == "pad" and len(cells) > width):
                    raise _uneven(cells, names, number)
                uneven.append(number)
                cells = cells + ["?"] * (width - len(cells)) if policy == "pad" else None
            if cells is None:
                is_kept[number - 1 - places.start] = False
            else:
                kept.append(delimiter.join(cells))
    if not kept:
        raise ReadError(NO_ROWS)
    done = "Short rows were filled up with gaps" if policy == "pad" else "Uneven rows were left out"
    reading.note_lines(done, uneven)
    return Grid(kept, np.flatnonzero(is_kept) + places.start + 1, delimiter, width)


def _uneven(cells: list[str], names: Sequence[str], number: int) -> ReadError:
    skip = Fix("Leave out such rows", "uneven_rows", "skip")
    cause = f"This row has {len(cells):,} cell{'s' * (len(cells) != 1)}, not {len(names):,}"
    if len(cells) < len(names):
        pad = Fix("Fill up short rows with gaps", "uneven_rows", "pad")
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
def showing_lines(lines: list[str], reading: Reading) -> Iterator[None]:
    """Keep the lines around a refusal, for the import dialog to show."""
    try:
        yield
    except ReadError as refusal:
        if refusal.line and refusal.line + 3 not in reading.excerpt:
            first = max(1, refusal.line - 20)
            for number, line in enumerate(lines[first - 1 : refusal.line + 3], first):
                reading.excerpt.setdefault(number, reveal(line))
        raise
