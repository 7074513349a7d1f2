"""Fitted trees as flat arrays, and prediction with them."""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples, class_shares
from workbench.engine.learners.outline import Branch, Node, Outline
from workbench.engine.learners.vocabulary import Vocabulary, mean_text
from workbench.engine.native.intrinsics import prefetch
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Floats, Ints, Records
from workbench.engine.storage.bounds import indices, need, rising, shaped
from workbench.engine.storage.registry import stored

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
SHARE = np.dtype([("label", "u8"), ("share", "f8")])
UNKNOWN = -1

_BLOCK = 256


@stored("trees")
class Trees(NamedTuple):
    roots: Ints
    nodes: Records
    shares: Records
    """Each node's classes, of which deep nodes have few. For a continuous target, its mean."""
    routes: Ints
    """For tests on a subset of labels: each label's branch, or UNKNOWN."""
    class_count: int
    """The number of outputs, so 1 for a continuous target."""

    def outputs(self, values: Floats) -> Floats:
        """Return the mean of the trees' class probabilities or values."""
        summed = np.zeros((len(values), self.class_count))
        _predict(self, values, summed, np.empty((0, 0), np.int16))
        return summed / len(self.roots)

    def votes(self, values: Floats) -> Ints:
        """Return each tree's predicted class, as (trees, rows)."""
        votes = np.empty((len(self.roots), len(values)), np.int16)
        _predict(self, values, np.zeros((_BLOCK, self.class_count)), votes)
        return votes

    @property
    def leaves(self) -> int:
        """The number of leaves in all the trees."""
        return int((self.nodes["branches"] == 0).sum())

    @property
    def columns_used(self) -> Ints:
        return np.unique(self.nodes["column"][self.nodes["branches"] > 0])

    def outline(self, words: Vocabulary, tree: int = 0) -> Outline:
        """Describe one of the trees."""

        def describe(place: int) -> Node:
            node, shares = self.nodes[place], np.zeros(self.class_count)
            kept = self.shares[node["first_share"] : node["end_share"]]
            shares[kept["label"]] = kept["share"]
            branches = tuple(
                Branch(self._branch_text(node, branch, words), int(node["child"]) + branch)
                for branch in range(node["branches"])
            )
            rows = float(node["weight"])
            if not words.classes:
                return Node(rows, None, mean_text(shares[0], span, rows), None, branches)
            outcome = words.outcome(range(self.class_count), shares, rows)
            return Node(rows, int(shares.argmax()), outcome, shares, branches)

        root, end = np.append(self.roots, len(self.nodes))[tree : tree + 2].tolist()
        leaves = int((self.nodes["branches"][root:end] == 0).sum())
        span = 0.0 if words.classes else float(np.ptp(self.shares["share"]))
        return Outline(describe, root, leaves, words.classes)

    def shares_among(self, samples: Samples, tree: int) -> dict[int, Floats]:
        """Send rows with no missing values down one tree. Return each node's classes' shares."""
        shares, waiting = {}, [(int(self.roots[tree]), np.arange(len(samples.classes)))]
        for place, rows in waiting:
            if not len(rows):
                continue
            node, shares[place] = self.nodes[place], class_shares(samples.without_values(rows))
            cells = samples.values[rows, node["column"]]
            taken = cells > node["threshold"] if node["route"] == NUMERIC else cells
            if node["route"] >= 0:
                taken = self.routes[node["route"] + cells.astype(np.int64)]
            for branch in range(node["branches"]):
                waiting.append((int(node["child"]) + branch, rows[taken == branch]))
        return shares

    def as_text(self, words: Vocabulary) -> str:
        """Write a single tree out. A forest gives no text."""
        return self.outline(words).as_text() if len(self.roots) == 1 else ""

    def _branch_text(self, node: Any, branch: int, words: Vocabulary) -> str:
        column, route = int(node["column"]), int(node["route"])
        if route == NUMERIC and node["threshold"] == -np.inf:  # boosting's code for missing
            return f"{words.columns[column].column.name} is {'known' if branch else 'missing'}"
        if route == NUMERIC:
            return words.test(column, ">" if branch else "≤", node["threshold"])
        if route == BY_LABEL:
            return words.test(column, "=", branch)
        labels = len(words.columns[column].column.labels)
        return words.among(column, self.routes[route : route + labels] == branch)

    def check_model(self, labels: Ints, classes: int) -> None:
        roots, nodes, shares, routes, class_count = self
        for array, dtype in ((roots, "i8"), (nodes, NODE), (shares, SHARE), (routes, "i1")):
            shaped(array, dtype, None)
        need(type(class_count) is int and class_count == classes)
        rising(np.append(roots, len(nodes)), len(nodes))
        ends = np.append(roots[1:], len(nodes))
        need(ends > roots)
        indices(shares["label"], classes)
        indices(routes, 2, UNKNOWN)
        need((nodes["first_share"] <= nodes["end_share"]) & (nodes["end_share"] <= len(shares)))
        places = np.flatnonzero(nodes["branches"])
        child, branches, route, column = (
            nodes[name][places].astype(np.int64)
            for name in ("child", "branches", "route", "column")
        )
        # Children follow their parent within its tree, and have one parent: so every walk ends.
        need((child > places) & (child + branches <= ends[np.searchsorted(ends, places, "right")]))
        order = np.argsort(child)
        need(child[order][1:] >= (child + branches)[order][:-1])
        counts = labels[column]
        need(np.where(route == BY_LABEL, branches == counts, branches == 2))
        subsets = (route >= 0) & (counts > 0) & (route + counts <= len(routes))
        need(subsets | (route == NUMERIC) | (route == BY_LABEL))


@inner
def make_leaf(node: Any, weight: float, first_share: int, end_share: int) -> None:
    node.threshold, node.column, node.child, node.branches, node.route = 0.0, 0, 0, 0, NUMERIC
    node.weight, node.first_share, node.end_share = weight, first_share, end_share


@inner
def branch_of(node: Any, value: float, routes: Ints) -> int:
    """Return the branch that a value takes at this node, or UNKNOWN."""
    if np.isnan(value):
        return UNKNOWN
    # Kinds of test take turns in no pattern, so masks choose: jumps would often be mispredicted.
    route, label = np.int64(node.route), int(value)
    unrouted, by_label = route >> 63, route - NUMERIC
    branch = (label & by_label) | (int(value > node.threshold) & ~by_label)
    if len(routes):
        routed = routes[np.uint64((route + label) & ~unrouted)]
        branch = (branch & unrouted) | (routed & ~unrouted)
    return int(branch)


class _Walk(NamedTuple):
    """A block of rows on their way down one tree. A missing value splits a row into parts."""

    rows: Ints
    nodes: Ints
    portions: Floats
    moving: Ints


@kernel
def _predict(trees: Trees, values: Floats, summed: Floats, votes: Ints) -> None:
    """Add every tree's shares to `summed` or, where `votes` has room, note each tree's class."""
    # Enough for one row to reach every node of a tree, and for most blocks of rows.
    room = 0
    for tree in range(len(trees.roots)):
        room = max(room, len(_places(trees, tree)) + 16 * _BLOCK)
    places = np.empty((3, room), np.uint32)
    walk = _Walk(places[0], places[1], np.empty(room), places[2])
    for tree in range(len(trees.roots)):
        if len(_places(trees, tree)) < 4 * len(values):  # Memory is much quicker to read in order.
            for place in _places(trees, tree):
                prefetch(trees.nodes, place)
        first, size = 0, _BLOCK
        while first < len(values):
            block = values[first : first + size]
            parts = _descend(trees, trees.roots[tree], block, walk)
            if parts < 0:
                size //= 2
                continue
            _add_shares(trees, walk, parts, summed[0 if len(votes) else first :])
            if len(votes):
                _take_winners(summed, votes[tree, first : first + size])
            first += size


@inner
def _places(trees: Trees, tree: int) -> range:
    is_last = tree + 1 == len(trees.roots)
    return range(trees.roots[tree], len(trees.nodes) if is_last else trees.roots[tree + 1])


@inner
def _descend(trees: Trees, root: int, values: Floats, walk: _Walk) -> int:
    """Take the rows to their leaves; return how many parts they are in, or -1 if too many.

    Rows step in turn, so that their reads from memory overlap.
    """
    rows, reached, portions, moving = walk
    parts = len(values)
    for part in range(parts):
        rows[part], reached[part], portions[part], moving[part] = part, root, 1.0, part
    count = parts if trees.nodes[root].branches else 0
    while count:
        earlier_parts = parts
        for position in range(count):
            part = moving[position]
            node = trees.nodes[reached[part]]
            branch = branch_of(node, values[rows[part], node.column], trees.routes)
            if branch != UNKNOWN:
                reached[part] = node.child + branch
                prefetch(trees.nodes, node.child + branch)
                continue
            if parts + node.branches > len(rows):
                return -1
            # The row goes down every branch, in the portions that the training rows did.
            for child in range(np.uint64(node.child), np.uint64(node.child + node.branches)):
                new, weight = np.uint64(parts), trees.nodes[child].weight
                rows[new], reached[new] = rows[part], child
                portions[new] = portions[part] * weight / node.weight
                parts += weight > 0
            portions[part] = 0.0
        for part in range(earlier_parts, parts):
            moving[np.uint64(count + part - earlier_parts)] = part
        still = 0
        for part in moving[: count + parts - earlier_parts]:
            node = trees.nodes[reached[part]]
            prefetch(trees.shares, np.int64(node.first_share))
            moving[np.uint64(still)] = part
            still += (node.branches > 0) & (portions[part] > 0)
        count = still
    return parts


@inner
def _add_shares(trees: Trees, walk: _Walk, parts: int, summed: Floats) -> None:
    for part in range(parts):
        node, row, portion = trees.nodes[walk.nodes[part]], walk.rows[part], walk.portions[part]
        position = np.uint64(node.first_share)
        while position < node.end_share:
            summed[row, trees.shares[position].label] += portion * trees.shares[position].share
            position += np.uint64(1)


@inner
def _take_winners(summed: Floats, votes: Ints) -> None:
    for row in range(len(votes)):
        best, most = 0, 0.0
        for label in range(summed.shape[1]):
            best = label if summed[row, label] > most else best
            most, summed[row, label] = max(most, summed[row, label]), 0.0
        votes[row] = best
