"""Cuts a map into blocks of about as many rows each, to be tested one at a time."""

import numpy as np

from workbench.engine.data.coordinates import Coordinates, find_coordinates
from workbench.engine.data.problem import Problem
from workbench.engine.data.table import Kind, Table
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError

_LEAST_BLOCKS = 2


def coordinates_for(table: Table, settings: EvaluationSettings) -> Coordinates:
    """Return the columns that the settings name, or else those that look like coordinates."""
    names = settings.east_column, settings.north_column
    found = find_coordinates(table)
    if not (found or all(names)):
        raise UserError(
            "No two columns look like coordinates. Choose the east and the north column, or "
            "another way of testing."
        )
    east, north = (
        found[at] if found and not name else table.column(name) for at, name in enumerate(names)
    )
    for column in (east, north):
        if column.kind is not Kind.NUMERIC:
            raise UserError(f"'{column.name}' cannot be a coordinate: choose a column of numbers.")
    return Coordinates(east, north)


def place_folds(problem: Problem, pair: Coordinates, count: int) -> tuple[Ints, int]:
    """Return each row's block, and how many rows have no place. Those make one more block.

    A group lies at the mean of its rows, and rows at the same spot share a block.
    """
    points = np.column_stack([column.values[problem.table_rows] for column in pair])
    known = ~np.isnan(points).any(axis=1)
    if pair.in_degrees and known.any():  # Meridians draw closer towards the poles.
        points[:, 0] *= np.cos(np.radians(points[known, 1].mean()))
    if (groups := problem.groups) is not None:
        sums = [np.bincount(groups, np.where(known, axis, 0)) for axis in points.T]
        placed = np.bincount(groups, known)
        points = (np.column_stack(sums) / np.maximum(placed, 1)[:, None])[groups]
        known = placed[groups] > 0
    spots, spot_of, sizes = np.unique(points[known] @ [1, 1j], False, True, True)
    if len(spots) < _LEAST_BLOCKS:
        raise UserError(
            "The rows cannot be tested by place, as they do not lie at two different places. "
            "Choose other columns, or another way of testing."
        )
    count = min(count, len(spots))
    folds = np.full(len(points), count)
    folds[known] = _blocks(np.column_stack((spots.real, spots.imag)), sizes, count)[spot_of]
    return folds, int(np.count_nonzero(~known))


def _blocks(spots: Floats, sizes: Ints, count: int) -> Ints:
    """Cut the map in two across its longer side, and then each part in the same way."""
    blocks, first = np.zeros(len(spots), np.int64), count // 2
    if first:
        order = np.argsort(spots[:, np.ptp(spots, axis=0).argmax()], kind="stable")
        cut = abs(np.cumsum(sizes[order]) - sizes.sum() * first / count).argmin() + 1
        low, high = np.split(order, [np.clip(cut, first, len(spots) - (count - first))])
        blocks[low] = _blocks(spots[low], sizes[low], first)
        blocks[high] = first + _blocks(spots[high], sizes[high], count - first)
    return blocks
