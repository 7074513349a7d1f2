"""The known rows that are most like a query."""

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints, Singles
from workbench.engine.data.samples import Samples
from workbench.engine.data.typical import typical_values
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.progress import Progress

_BLOCK = 512
_FARTHEST = 1e9


def nearest_rows(
    known: Samples, queries: Floats, count: int, progress: Progress
) -> tuple[Ints, Singles]:
    """(queries, count) rows and squared distances, nearest first, with ties to the earlier row.

    A numeric column counts its squared difference, as a share of its range among the known rows;
    a nominal one counts 1 if the labels differ. A gap takes the column's mean or commonest label.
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
    _find(scaled(filled).T.copy(), nominal, scaled(queries), nearest, best, progress.stop_flag)
    progress.check()
    return nearest, best


@kernel
def _find(
    columns: Singles, nominal: Bools, queries: Singles, nearest: Ints, best: Singles, stop: Bools
) -> None:
    distances = np.empty(_BLOCK, np.float32)
    # A block of known rows stays in the cache while all the queries pass.
    for first in range(0, columns.shape[1], _BLOCK):
        for query in range(len(queries)):
            if not is_set(stop):
                size = _measure(columns, nominal, queries[query], first, distances)
                _keep_nearest(distances, size, first, best[query], nearest[query])


@inner
def _measure(columns: Singles, nominal: Bools, query: Singles, first: int, out: Singles) -> int:
    size = min(_BLOCK, columns.shape[1] - first)
    out[:] = 0
    for column in range(len(query)):
        values, value = columns[column, first:], query[column]
        most = np.float32(1 if nominal[column] else np.inf)
        for row in range(size):
            squared = (values[row] - value) * (values[row] - value)
            out[row] += squared if squared < most else most
    return size


@inner
def _keep_nearest(distances: Singles, size: int, first: int, best: Singles, rows: Ints) -> None:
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
