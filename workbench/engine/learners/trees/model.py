"""Fitted trees as flat arrays, and prediction with them."""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Ints, Records
from workbench.engine.native.kernel import inner, kernel

NODE = np.dtype(
    [
        ("threshold", "f8"),  # numeric test: the second branch is for greater values
        ("column", "u4"),
        ("child", "u4"),  # the first one; its siblings follow it
        ("branches", "u4"),  # 0 for a leaf
        ("route", "i4"),  # NUMERIC, BY_LABEL, or where the test's labels start in `routes`
        ("weight", "f8"),  # of the training rows that came here
        ("first_share", "u4"),
        ("end_share", "u4"),
    ]
)
NUMERIC, BY_LABEL = -1, -2
SHARE = np.dtype([("label", "u4"), ("share", "f8")], align=True)
UNKNOWN = -1

_BLOCK = 256


class Trees(NamedTuple):
    roots: Ints
    nodes: Records
    shares: Records
    """Each node's classes, of which deep nodes have few."""
    routes: Ints
    """For tests on a subset of labels: each label's branch, or UNKNOWN."""
    class_count: int

    def probabilities(self, values: Floats) -> Floats:
        """The mean over the trees."""
        summed = np.zeros((len(values), self.class_count))
        _predict(self, values, summed, np.empty((0, 0), np.int16))
        return summed / len(self.roots)

    def votes(self, values: Floats) -> Ints:
        """(trees, rows): each tree's class."""
        votes = np.empty((len(self.roots), len(values)), np.int16)
        _predict(self, values, np.zeros((1, self.class_count)), votes)
        return votes


@inner
def branch_of(node: Any, value: float, routes: Ints) -> int:
    if np.isnan(value):
        return UNKNOWN
    if node.route == NUMERIC:
        return int(value > node.threshold)
    return int(value) if node.route == BY_LABEL else int(routes[node.route + int(value)])


@kernel
def _predict(trees: Trees, values: Floats, summed: Floats, votes: Ints) -> None:
    """Add every tree's shares to `summed` or, where `votes` has room, note each tree's class."""
    size = _BLOCK
    reached, moving = np.empty(size, np.uint32), np.empty(size, np.uint32)
    most_nodes = len(trees.nodes) - trees.roots[-1]
    for tree in range(1, len(trees.roots)):
        most_nodes = max(most_nodes, trees.roots[tree] - trees.roots[tree - 1])
    waiting, portions = np.empty(most_nodes, np.uint32), np.empty(most_nodes)
    for tree in range(len(trees.roots)):
        for first in range(0, len(values), size):
            _descend(trees, trees.roots[tree], values[first : first + size], reached, moving)
            _collect(trees, tree, first, values, reached, waiting, portions, summed, votes)


@inner
def _descend(trees: Trees, root: int, values: Floats, reached: Ints, moving: Ints) -> None:
    """Take each row to a leaf or its first gap. Rows step in turn, so their reads overlap."""
    for row in range(len(values)):
        reached[row], moving[row] = root, row
    count = len(values) if trees.nodes[root].branches else 0
    while count:
        still = np.uint64(0)
        for position in range(count):
            row = moving[position]
            node = trees.nodes[reached[row]]
            branch = branch_of(node, values[row, node.column], trees.routes)
            if branch != UNKNOWN:
                child = np.uint32(node.child + branch)
                reached[row], moving[still] = child, row
                still += np.uint64(trees.nodes[child].branches > 0)
        count = np.int64(still)


@inner
def _collect(
    trees: Trees,
    tree: int,
    first: int,
    values: Floats,
    reached: Ints,
    waiting: Ints,
    portions: Floats,
    summed: Floats,
    votes: Ints,
) -> None:
    for row in range(first, min(first + _BLOCK, len(values))):
        shares = summed[0 if len(votes) else row]
        _add_shares(trees, reached[row - first], values[row], waiting, portions, shares)
        if len(votes):
            best = 0
            for label in range(len(shares)):
                best = label if shares[label] > shares[best] else best
            votes[tree, row] = best
            shares[:] = 0.0


@inner
def _add_shares(
    trees: Trees, start: int, row: Floats, waiting: Ints, portions: Floats, shares: Floats
) -> None:
    """At a gap the row goes down every branch, in the portions that the training rows did."""
    node, portion, count = trees.nodes[start], 1.0, 0
    while True:
        if node.branches:
            branch = branch_of(node, row[node.column], trees.routes)
            if branch != UNKNOWN:
                node = trees.nodes[node.child + branch]
                continue
            for child in range(node.child, node.child + node.branches):
                waiting[count] = child
                portions[count] = portion * trees.nodes[child].weight / node.weight
                count += portions[count] > 0
        else:
            for position in range(node.first_share, node.end_share):
                shares[trees.shares[position].label] += portion * trees.shares[position].share
        if count == 0:
            return
        count -= 1
        node, portion = trees.nodes[waiting[count]], portions[count]
