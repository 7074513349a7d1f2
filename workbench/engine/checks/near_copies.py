"""Finds replicates that no name gives away: rows far closer to each other than to any other."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from workbench.engine.checks.likeness import ranks, spread_out
from workbench.engine.checks.partitions import linked
from workbench.engine.checks.truths import Truths
from workbench.engine.data.table import Column, Kind
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.foreground import give_way

_FEWEST_VALUES = 20
_CELL_ROWS = 2500
_QUERIES = 500
_NEIGHBOURS = 40
MOST_REPLICATES = 6
_MOST_ROUNDS = 10
_NEIGHBOURHOODS = 15


class _Links(NamedTuple):
    pairs: Ints
    """Rows that seem to be replicates of each other, the closest first."""
    most_rows: int
    """In one group. Without a limit, the links could chain all rows into one."""


def near_copies(columns: Sequence[Column], rows: Ints, truths: Truths) -> Ints | None:
    """Group these rows with their replicates, if many have some.

    A long table is searched in cells of neighbouring rows. It is cut up anew until that finds few
    more, because a cut can pass between two replicates.
    """
    numeric = spread_out([column for column in columns if column.kind is Kind.NUMERIC])
    if not (
        measured := [c.values for c in numeric if _is_fine(c.values[rows[:: len(rows) // 500 + 1]])]
    ):
        return None
    groups: Ints = np.arange(len(rows))
    places, random = groups, np.random.default_rng(0)

    def search(part: Ints, queries: int) -> Iterator[_Links | None]:
        if len(part) <= _CELL_ROWS:
            cells = np.column_stack([values[rows[part]] for values in measured])
            links = _links(cells, truths.take(part), queries)
            yield links and links._replace(pairs=part[links.pairs])
            return
        cut = int(len(part) * random.uniform(0.4, 0.6))
        order = np.argpartition(measured[random.integers(len(measured))][rows[part]], cut)
        for side in random.permutation(2):
            yield from search(part[np.split(order, [cut])[side]], queries)

    is_long = len(rows) > _CELL_ROWS
    for queries in (_QUERIES, _CELL_ROWS) if is_long else (_QUERIES,):
        if not any(islice(search(places, queries), 2)):
            return None
    for _ in range(_MOST_ROUNDS if is_long else 1):
        before = groups.max()
        if found := list(filter(None, search(places, _CELL_ROWS))):
            pairs = np.concatenate([links.pairs for links in found])
            groups = linked(groups, pairs, max(links.most_rows for links in found))
        if before - groups.max() < len(rows) / 300:
            break
    return groups


def _is_fine(values: Floats) -> bool:
    return len(np.unique(values)) > min(_FEWEST_VALUES, len(values) / 12)


def _links(cells: Floats, truths: Truths, most_queries: int) -> _Links | None:
    give_way()
    count = min(_NEIGHBOURS, len(cells) // 2)
    ties = [np.unique(values, return_counts=True)[1] for values in cells.T]
    # On a coarse grid rows meet by chance, and their distances rise in steps of the grid's own.
    coincidences = len(cells) * np.prod([sizes @ (sizes - 1) / len(cells) ** 2 for sizes in ties])
    if count < 10 or len(ties) < 2 or coincidences > 0.01:
        return None
    queries = np.arange(0, len(cells), len(cells) // most_queries or 1)
    nearest, logs = _neighbours(ranks(cells), queries, count)
    differences = truths.differences(nearest, queries[:, None])
    joins, most_rows = _clumps(nearest, logs, differences, queries)
    if size := _by_target(differences, truths):
        if np.mean(joins[:, 0]) < 0.9:
            # Noisy replicates mingle with other rows, so whole neighbourhoods stay together.
            most_rows = max(4 * size + 4, len(cells) // _NEIGHBOURHOODS)
        joins[:, :size] = True
    if not joins.any():
        return None
    own, turns = np.nonzero(joins)
    closest = np.argsort(logs[own, turns] - logs[own, -1])
    return _Links(np.column_stack((queries[own], nearest[own, turns]))[closest], most_rows)


def _clumps(nearest: Ints, logs: Floats, differences: Floats, queries: Ints) -> tuple[Bools, int]:
    """Which neighbours lie in each row's own clump, and the most rows that a group should have."""
    sizes, none = _by_distance(logs), (np.zeros(differences.shape, np.bool_), 0)
    if np.mean(sizes > 0) < 0.3:
        return none
    # Clumps flatter no score if the nearest row beyond a clump tells the target as well.
    inner, beyond = differences[sizes > 0, 0], differences[sizes > 0, sizes[sizes > 0]]
    if np.mean(beyond) <= 1.5 * np.mean(inner) + 0.01:
        return none
    joins = np.arange(differences.shape[1]) < sizes[:, None]
    if np.median(sizes[sizes > 0]) >= MOST_REPLICATES:
        # A large clump may touch another and show no step. Its rows then join each other.
        stepless = np.isin(nearest[:, :3], queries[sizes == 0])
        joins[:, :3] |= stepless & (sizes == 0)[:, None]
    return joins, 4 * (int(np.quantile(sizes[sizes > 0], 0.9)) + 1)


def _neighbours(points: Floats, queries: Ints, count: int) -> tuple[Ints, Floats]:
    """Each query's nearest other points in order, and the logarithms of their distances."""
    lengths = (points**2).sum(axis=1)
    squares = lengths[queries, None] + lengths - 2 * points[queries] @ points.T
    squares[np.arange(len(queries)), queries] = np.inf
    nearest = np.argpartition(squares, count, axis=1)[:, :count]
    nearest = np.take_along_axis(nearest, np.take_along_axis(squares, nearest, 1).argsort(), 1)
    # Ranks cannot resolve less than their own spacing, so exact copies get no endless step.
    floor = points.shape[1] / len(points) ** 2
    return nearest, np.log(np.take_along_axis(squares, nearest, 1).clip(0) + floor) / 2


def _by_distance(logs: Floats) -> Ints:
    """How many of its neighbours are each row's replicates, by a step in their distances.

    Where points are scattered smoothly, k times the log ratio of the distances to the (k+1)-th and
    the k-th neighbour has one exponential distribution for every k, in any number of dimensions.
    """
    rises = np.diff(logs, axis=1)
    steps = rises * np.arange(1, logs.shape[1])
    steps /= np.maximum(np.median(steps, axis=1), max(np.median(steps), 1e-3))[:, None] / np.log(2)
    clear = (steps > 9) & (rises > 0.2)
    sizes = np.where(clear.any(axis=1), (rises * clear).argmax(axis=1) + 1, 0)
    # Noisy replicates leave only a small step, but every row has it at the same k.
    typical = np.median(steps[:, :MOST_REPLICATES], axis=0) / np.log(2)
    if typical.max() > 2.2:
        common = typical.argmax() + 1
        varied = np.mean(sizes > common) > 0.1  # Or the few larger steps are only chance.
        return np.clip(sizes, common, None if varied else common)
    return sizes


def _by_target(differences: Floats, truths: Truths) -> int:
    """How many neighbours are replicates, if only the first few share a row's target.

    A real pattern fades slowly from one neighbour to the next.
    """
    excess = truths.chance - differences.mean(axis=0)
    # The error is that of all rows, so that a first look at some of them misses little.
    outer, error = max(excess[4:10].mean(), 0), np.sqrt(2 * truths.variance / len(truths.values))
    lead = max(excess[0] - outer, 1.3 * (excess[:2].mean() - outer))  # A mean of two is surer.
    if lead <= 3 * error or outer > excess[0] / 3:
        return 0
    return (
        int(np.argmin(excess[: MOST_REPLICATES + 1] - outer > (excess[0] - outer) / 4))
        or MOST_REPLICATES
    )
