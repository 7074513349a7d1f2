"""Work on a large table a block at a time, so that it needs little memory and can be stopped."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

Cell = TypeVar("Cell", bound=np.generic)

_BLOCK_CELLS = 200_000
_LEAST_ROWS, _MOST_ROWS = 50, 8192


def row_blocks(rows: int, width: int) -> list[slice]:
    """Split rows into slices of bounded size. `width` is the cells that the work makes of a row."""
    size = int(min(max(_BLOCK_CELLS // max(width, 1), _LEAST_ROWS), _MOST_ROWS))
    return [slice(first, first + size) for first in range(0, rows, size)]


def column_blocks(columns: Ints, rows: int) -> list[Ints]:
    """Split the positions of columns into blocks with a bounded number of cells."""
    size = max(_BLOCK_CELLS // rows, 1)
    return [columns[first : first + size] for first in range(0, len(columns), size)]


def in_blocks(
    work: Callable[[Floats], NDArray[Cell]], values: Floats, width: int, progress: Progress
) -> NDArray[Cell]:
    """Return `work(values)`, computed in blocks. The work must treat each row on its own."""
    blocks = row_blocks(len(values), width)
    if len(blocks) < 2:
        return work(values)
    first = work(values[blocks[0]])
    whole = np.empty((len(values), *first.shape[1:]), first.dtype)
    whole[blocks[0]] = first
    for block in blocks[1:]:
        progress.check()
        whole[block] = work(values[block])
    return whole
