"""Sends a node's training rows down its branches."""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.learners.ranks import Ranked
from workbench.engine.learners.trees.model import UNKNOWN, branch_of
from workbench.engine.native.kernel import inner
from workbench.engine.runtime.arrays import Floats, Ints


class Partition(NamedTuple):
    branch_of_row: Ints
    ends: Ints
    """Where each branch's rows end, once dealt."""
    portions: Floats
    """Each branch's part of the weight that has a value."""


def empty_partition(ranked: Ranked) -> Partition:
    most = max(2, int(ranked.label_counts.max()))
    rows = ranked.ranks.shape[1]
    return Partition(np.empty(rows, np.int64), np.empty(most, np.int64), np.empty(most))


@inner
def plan_partition(
    plan: Partition, values: Floats, node: Any, routes: Ints, rows: Ints, weights: Floats
) -> int:
    """Find each row's branch. Return the room needed: a missing value joins every branch."""
    branch_of_row, ends, portions = plan
    for branch in range(node.branches):
        ends[branch], portions[branch] = 0, 0.0
    missing, known = 0, 0.0
    for position in range(len(rows)):
        branch = branch_of(node, values[rows[position], node.column], routes)
        branch_of_row[position] = branch
        if branch == UNKNOWN:
            missing += 1
        else:
            ends[np.uint64(branch)] += 1
            portions[np.uint64(branch)] += weights[position]
            known += weights[position]
    room = 0
    for branch in range(node.branches):
        size = ends[branch] + missing if ends[branch] else 0
        ends[branch] = room  # its start for now: dealing moves it to the end
        portions[branch] /= known
        room += size
    return room


@inner
def deal_rows(
    plan: Partition, branches: int, rows: Ints, weights: Floats, dealt: Ints, dealt_weights: Floats
) -> None:
    """Copy the rows and their weights into `dealt` and `dealt_weights`, grouped by branch."""
    branch_of_row, ends, portions = plan
    for position in range(len(rows)):
        if branch_of_row[position] != UNKNOWN:
            only = np.uint64(branch_of_row[position])
            place = np.uint64(ends[only])
            dealt[place], dealt_weights[place] = rows[position], weights[position]
            ends[only] += 1
            continue
        for branch in range(branches):
            if portions[branch] > 0:
                dealt[ends[branch]] = rows[position]
                dealt_weights[ends[branch]] = weights[position] * portions[branch]
                ends[branch] += 1


@inner
def cut_in_place(
    plan: Partition, values: Floats, node: Any, rows: Ints, weights: Floats, size: int
) -> bool:
    """The quick way for a threshold: group the first `size` rows by side, and keep their order.

    It needs room for twice as many behind them. At a missing value it gives up, and returns False.
    """
    threshold, column, one = node.threshold, node.column, np.uint64(1)
    left, right = np.uint64(size), np.uint64(2 * size)
    for position in range(size):
        row = rows[position]
        value = values[row, column]
        if np.isnan(value):
            return False
        above = np.uint64(value > threshold)
        place = left + (right - left) * above  # no branch, as it could not be predicted
        rows[place], weights[place] = row, weights[position]
        left, right = left + (one - above), right + above
    plan.ends[0], plan.ends[1] = np.int64(left) - size, size
    move_rows(rows, weights, size, 0, plan.ends[0])
    move_rows(rows, weights, 2 * size, plan.ends[0], size - plan.ends[0])
    return True


@inner
def move_rows(rows: Ints, weights: Floats, start: int, place: int, count: int) -> None:
    """Copy so many rows and their weights from `start` to an earlier `place`."""
    for position in range(count):
        rows[np.uint64(place + position)] = rows[np.uint64(start + position)]
    for position in range(count):
        weights[np.uint64(place + position)] = weights[np.uint64(start + position)]
