"""The known rows that are most like a query."""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.typical import typical_values
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.native.vectors import WIDTH, if_greater, in_vectors, load, splat, store
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Singles
from workbench.engine.runtime.progress import Progress

_BLOCK = 512
_FARTHEST = 1e9


def nearest_rows(
    known: Samples, queries: Floats, count: int, progress: Progress
) -> tuple[Ints, Singles]:
    """(queries, count) rows and squared distances, nearest first, with ties to the earlier row.

    A numeric column counts its squared difference, as a share of its range among the known rows;
    a nominal one counts 1 if the labels differ. A missing value takes the mean or the mode.
    """
    nominal, typical = known.label_counts > 0, typical_values(known)
    filled = np.where(np.isnan(known.values), typical, known.values)
    # Halved, so that no difference overflows.
    lows = np.where(nominal, 0, filled.min(axis=0) / 2)
    ranges = np.where(nominal, 0.5, filled.max(axis=0) / 2 - lows)
    ranges[ranges == 0] = np.inf

    def scaled(values: Floats) -> Singles:
        with np.errstate(over="ignore"):
            shares = (np.where(np.isnan(values), typical, values) / 2 - lows) / ranges
        return np.clip(shares, -_FARTHEST, _FARTHEST).astype(np.float32)

    nearest = np.zeros((len(queries), min(count, len(filled))), np.int64)
    best = np.full(nearest.shape, np.inf, np.float32)
    blocks = in_vectors(scaled(filled), np.arange(len(filled)))
    caps = np.where(nominal, 1, np.inf).astype(np.float32)
    _find(blocks, len(filled), caps, scaled(queries), nearest, best, progress.stop_flag)
    progress.check()
    return nearest, best


@kernel
def _find(
    blocks: Singles,
    rows: int,
    caps: Singles,
    queries: Singles,
    nearest: Ints,
    best: Singles,
    stop: Bools,
) -> None:
    distances = np.empty(_BLOCK, np.float32)
    # Some hundreds of known rows stay in the cache while all the queries pass.
    for first in range(0, rows, _BLOCK):
        some = blocks[first // WIDTH : (first + _BLOCK) // WIDTH]
        for query in range(len(queries)):
            if not is_set(stop):
                _measure(some, caps, queries[query], distances)
                keep_nearest(
                    distances, min(_BLOCK, rows - first), first, best[query], nearest[query]
                )


@inner
def _measure(blocks: Singles, caps: Singles, query: Singles, out: Singles) -> None:
    for block in range(len(blocks)):
        even = odd = splat(0.0)  # two sums in turn, so that neither waits for itself
        for column in range(len(query)):
            apart = load(blocks, block * len(query) + column) - splat(query[column])
            square, cap = apart * apart, splat(caps[column])
            even, odd = odd, even + if_greater(cap, square, square, cap)
        store(out, block, even + odd)


@inner
def keep_nearest(distances: Singles, size: int, first: int, best: Singles, rows: Ints) -> None:
    """Merge a block of distances into the sorted lists of the nearest `rows` so far."""
    farthest, nearer = best[-1], np.int32(0)
    for row in range(size):  # most blocks have none, and this loop is vectorised
        nearer = np.int32(nearer + (distances[row] < farthest))
    for row in range(size if nearer else 0):
        if distances[row] < farthest:
            place = len(best) - 1
            while place > 0 and best[place - 1] > distances[row]:
                best[place], rows[place] = best[place - 1], rows[place - 1]
                place -= 1
            best[place], rows[place] = distances[row], first + row
            farthest = best[-1]
