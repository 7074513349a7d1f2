"""M5 model trees (Quinlan 1992; Wang and Witten 1997): a tree with a plane in each leaf."""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.learners.ranks import Histogram, Ranked, empty_histogram, list_occupied, mark
from workbench.engine.learners.regression.linear import fit_plane
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Records
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.registry import stored

# A leaf's child is 0. A node's rows are order[begin:end].
MODEL_NODE = np.dtype(
    [("threshold", "f8"), *((name, "i8") for name in ("column", "child", "begin", "end"))]
)
_SETTLED = 0.05  # a node whose deviation is this share of the whole table's is not split
_SMOOTHING = 15.0


@stored("model-tree")
class ModelTree(NamedTuple):
    nodes: Records
    planes: Floats
    """(nodes, inputs + 1), offset last, smoothed along the path from the root."""

    def predict(self, inputs: Floats) -> Floats:
        planes = self.planes[_leaves(self.nodes, inputs)]
        return np.asarray(np.einsum("ri,ri->r", planes[:, :-1], inputs) + planes[:, -1])

    def check_width(self, width: int) -> None:
        """Raise unless it takes so many inputs, and every walk down it ends at a leaf."""
        shaped(self.nodes, MODEL_NODE, None)
        need(len(self.nodes) > 0)
        shaped(self.planes, "f8", len(self.nodes), width + 1)
        places = np.flatnonzero(self.nodes["child"])
        indices(self.nodes["child"][places] - places, len(self.nodes) - 1 - places, 1)
        indices(self.nodes["column"][places], width)


def fit_model_tree(
    inputs: Floats, ranked: Ranked, targets: Floats, weights: Floats, least: int, progress: Progress
) -> ModelTree:
    """Fit an M5 tree in which each branch has at least `least` rows.

    `inputs` are numbers with no missing values, and `ranked` are their ranks.
    """
    order, nodes = np.arange(len(inputs)), np.zeros(2 * len(inputs) // least + 1, MODEL_NODE)
    histogram = empty_histogram(ranked, 4)
    count = _grow(nodes, order, ranked, histogram, targets, weights, least, progress.stop_flag)
    nodes, planes = nodes[:count], np.zeros((count, inputs.shape[1] + 1))
    _prune(nodes, order, inputs, targets, weights, planes, progress.stop_flag)
    progress.check()
    return _smoothed(nodes, planes)


def _smoothed(nodes: Records, planes: Floats) -> ModelTree:
    """Drop the pruned nodes, and blend each plane with those above it."""
    # For each node kept: what the planes above it add, and the share that is left for its own.
    kept = [(0, np.zeros(planes.shape[1]), 1.0)]
    children = []
    for index, above, share in kept:
        first = nodes["child"][index]
        children.append(len(kept) if first else 0)
        for child in (first, first + 1) if first else ():
            rows = nodes["end"][child] - nodes["begin"][child]
            own = rows / (rows + _SMOOTHING)
            kept.append((child, above + share * (1 - own) * planes[index], share * own))
    nodes = nodes[[index for index, _, _ in kept]]
    nodes["child"] = children
    return ModelTree(nodes, np.array([above + share * planes[i] for i, above, share in kept]))


@kernel
def _grow(
    nodes: Records,
    order: Ints,
    ranked: Ranked,
    histogram: Histogram,
    targets: Floats,
    weights: Floats,
    least: int,
    stop: Bools,
) -> int:
    nodes[0].end, index, count, settled, sums = len(order), 0, 1, 0.0, np.empty((2, 4))
    while index < count and not is_set(stop):
        node = nodes[index]
        rows, centre = order[node.begin : node.end], targets[order[node.begin]]
        sums[:] = 0.0
        for row in rows:
            _count(sums[0], 0, targets[row] - centre, weights[row])
        spread = _spread(sums[0, 1], sums[0, 2], sums[0, 3])
        settled = settled if index else _SETTLED * spread / sums[0, 1]
        if len(rows) >= 2 * least and spread / sums[0, 1] > settled:
            middle = _split(node, rows, ranked, histogram, targets, weights, least, sums)
            if middle:
                node.child, left, right = count, nodes[count], nodes[count + 1]
                left.begin, left.end = node.begin, node.begin + middle
                right.begin, right.end = node.begin + middle, node.end
                count += 2
        index += 1
    return count


@inner
def _count(cells: Floats, first: int, target: float, weight: float) -> None:
    cells[first] += 1
    cells[first + 1] += weight
    cells[first + 2] += weight * target
    cells[first + 3] += weight * target * target


@inner
def _spread(weight: float, summed: float, squares: float) -> float:
    """Weight times standard deviation."""
    return float(np.sqrt(max(weight * squares - summed * summed, 0.0)))


@inner
def _split(
    node: Any,
    rows: Ints,
    ranked: Ranked,
    histogram: Histogram,
    targets: Floats,
    weights: Floats,
    least: int,
    sums: Floats,
) -> int:
    """Take the cut that lowers the deviation most. Return how many rows go left, now first."""
    whole, left, centre = sums[0], sums[1], targets[rows[0]]
    best, best_rank = _spread(whole[1], whole[2], whole[3]) * (1 - 1e-9), 0
    for column in range(len(ranked.ranks)):
        levels = ranked.levels[ranked.starts[column] : ranked.starts[column + 1]]
        for row in rows:
            rank = ranked.ranks[column, row]
            _count(histogram.cells, 4 * rank, targets[row] - centre, weights[row])
            mark(histogram, rank)
        left[:] = 0.0
        for position in range(list_occupied(histogram, len(levels))):
            rank = histogram.occupied[position]
            for part in range(4):
                left[part] += histogram.cells[4 * rank + part]
                histogram.cells[4 * rank + part] = 0.0
            spread = _spread(left[1], left[2], left[3])
            spread += _spread(whole[1] - left[1], whole[2] - left[2], whole[3] - left[3])
            if spread < best and least <= left[0] <= len(rows) - least:
                best, best_rank, node.column = spread, rank, column
                node.threshold = levels[rank] / 2 + levels[histogram.occupied[position + 1]] / 2
    middle = 0
    for position in range(len(rows) if best_rank else 0):
        if ranked.ranks[node.column, rows[position]] <= best_rank:
            rows[middle], rows[position] = rows[position], rows[middle]
            middle += 1
    return middle


@kernel
def _prune(
    nodes: Records,
    order: Ints,
    inputs: Floats,
    targets: Floats,
    weights: Floats,
    planes: Floats,
    stop: Bools,
) -> None:
    """From the leaves up, fit a plane on the columns tested below; keep it if it is no worse."""
    tested = np.zeros((len(nodes), inputs.shape[1]), np.bool_)
    squares, terms = np.zeros(len(nodes)), np.zeros(len(nodes), np.int64)
    for index in range(len(nodes) - 1, -1, -1):
        node, child = nodes[index], nodes[index].child
        if is_set(stop):
            return
        for column in range(inputs.shape[1] if child else 0):
            below = tested[child, column] or tested[child + 1, column]
            tested[index, column] = below or column == node.column
        rows = order[node.begin : node.end]
        fit = fit_plane(inputs, targets, weights, rows, tested[index], planes[index])
        squares[index], terms[index] = fit
        if child:
            split = squares[child] + squares[child + 1], terms[child] + terms[child + 1] + 1
            if _expected_error(split[0], split[1], len(rows)) < _expected_error(*fit, len(rows)):
                squares[index], terms[index] = split
            else:
                node.child = 0


@inner
def _expected_error(squares: float, terms: int, rows: int) -> float:
    """The training error, raised for each number that was fitted to get it."""
    return float(np.sqrt(squares + 1e-18)) * (
        (rows + 2 * terms) / (rows - terms) if rows > terms else 10
    )


@kernel
def _leaves(nodes: Records, inputs: Floats) -> Ints:
    leaves = np.zeros(len(inputs), np.int64)
    for row in range(len(inputs)):
        while nodes[leaves[row]].child:
            node = nodes[leaves[row]]
            leaves[row] = node.child + (inputs[row, node.column] > node.threshold)
    return leaves
