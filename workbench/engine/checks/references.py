"""Finds replicates by the one reference value of a continuous target that they share.

A sample is analysed once in the laboratory, and scanned several times. Rounding makes rows share
values too, but those rows are no more alike than the rows of neighbouring values.
"""

from collections.abc import Sequence

import numpy as np

from workbench.engine.checks.likeness import ranks, spread_out
from workbench.engine.data.problem import as_partition
from workbench.engine.data.table import Column
from workbench.engine.runtime.arrays import Floats, Ints

_LEAST_SAMPLES = 10
_LEAST_SHARE = 0.3
_HEAP = 5
"""A value with so many times the usual rows, such as 0 or a detection limit, is no one sample's."""
_MOST_PAIRS = 2000
_MOST_UNPLANNED = 20
"""More scans of each sample are made only by a plan, which gives the samples about as many."""
_MOST_CODES = 20


def shared_references(values: Floats, columns: Sequence[Column], rows: Ints) -> Ints | None:
    """Group these rows by their values of the target, if those that share one are replicates."""
    groups = as_partition(values)
    sizes = np.bincount(groups)
    if np.count_nonzero(sizes > 1) < _LEAST_SAMPLES:
        return None
    heaped = sizes > _HEAP * np.median(sizes[sizes > 1])
    if sizes[(sizes > 1) & ~heaped].sum() < _LEAST_SHARE * len(rows):
        return None
    kept = ~heaped[groups]
    if (
        _are_planned(sizes[~heaped])
        or _follow_each_other(groups[kept])
        or (_suit_samples(sizes[~heaped]) and _are_alike(groups[kept], columns, rows[kept]))
    ):
        return as_partition(np.where(kept, groups, np.nan))
    return None


def hold_replicates(groups: Ints, values: Floats | Ints) -> bool:
    """Whether these groups give nearly every row a mate with the same value."""
    cells = as_partition(groups * len(values) + as_partition(values))
    return bool(np.mean(np.bincount(cells)[cells] > 1) >= 0.97)


def _are_planned(sizes: Ints) -> bool:
    """Whether most values have the same number of rows. By chance, barely a quarter have."""
    share = np.bincount(sizes)[2:].max() / len(sizes)
    return bool(share > max(0.6, 0.27 + 2 / np.sqrt(len(sizes))))


def _suit_samples(sizes: Ints) -> bool:
    """Whether a usual row has few mates, or else most values have about as many rows."""
    usual = np.median(np.repeat(sizes, sizes))
    return bool(usual <= _MOST_UNPLANNED or np.quantile(sizes, 0.25) >= usual / 2)


def _follow_each_other(groups: Ints) -> bool:
    """Whether the rows of a value stand together, in a file that is not sorted by the target."""
    steps = np.diff(groups)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    together = len(steps) - rises - falls
    unsorted = 3 * min(rises, falls) > max(rises, falls)
    return bool(unsorted and together >= 0.7 * (len(groups) - len(np.unique(groups))))


def _are_alike(groups: Ints, columns: Sequence[Column], rows: Ints) -> bool:
    """Whether a row is nearer to another of its value than to one of the next value.

    That alone would hold for a good predictor, if the values are few. But then the next value but
    one is further still.
    """
    if not (columns := spread_out(columns)):
        return False
    random = np.random.default_rng(0)
    order = np.lexsort((random.random(len(groups)), groups))
    places = as_partition(groups)[order]
    sizes = np.bincount(places)
    starts = np.cumsum(sizes) - sizes
    turns = np.arange(len(order)) - starts[places]
    # No row is in two pairs, so that the pairs count as independent.
    firsts = np.flatnonzero((turns % 2 == 1) & (places < len(sizes) - 2))
    firsts = firsts[:: len(firsts) // _MOST_PAIRS + 1]
    others = (
        starts[p] + random.integers(sizes[p]) for p in (places[firsts] + 1, places[firsts] + 2)
    )
    chosen = rows[order[np.concatenate((firsts, firsts - 1, *others))]]
    ranked = ranks(np.column_stack([c.values[chosen] for c in columns]))
    own, *rest = np.split(ranked, 4)
    squares = [(own - other) ** 2 for other in rest]
    # A target that is worked out from a few coded answers makes its rows agree in just those.
    coded = np.array([len(np.unique(cells)) <= _MOST_CODES for cells in ranked.T])
    counted = ~coded | (2 * squares[0][:, coded].sum() <= squares[1][:, coded].sum())
    mate, near, further = (one[:, counted].sum(axis=1) for one in squares)
    gains = near - mate
    step = gains.mean() - max(further.mean() - near.mean(), 0)
    return bool(step > 0.2 * near.mean() and gains.mean() > 4 * gains.std() / np.sqrt(len(gains)))
