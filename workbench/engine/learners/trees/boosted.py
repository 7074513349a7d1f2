"""Grows boosting's trees. Each row has a gradient for every class, summed on vector registers."""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.ranks import (
    Histogram,
    Ranked,
    empty_histogram,
    list_occupied,
    mark,
    sort_by,
)
from workbench.engine.learners.trees.model import NODE, NUMERIC, SHARE, UNKNOWN, Trees, make_leaf
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.native.random import draw_into
from workbench.engine.native.vectors import (
    WIDTH,
    aligned_zeros,
    exponential,
    load,
    splat,
    store,
    total,
    whole_vectors,
)
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Records, Singles
from workbench.engine.runtime.progress import Progress

_RIDGE = 1.0
_LEAST_GAIN = 1e-4
_LONGEST_STEP = 8.0
# On a long table, reading the rows' gradients is most of the work. So several columns take their
# turns on a few rows, whose gradients stay in the cache.
_COLUMNS_AT_ONCE = 16
_CACHED_CELLS = 1 << 15


class Schedule(NamedTuple):
    rounds: int
    rate: float
    depth: int
    least_leaf: int
    candidates: int


class _Job(NamedTuple):
    """A pair of sums is (2, classes), filled up to whole vectors: gradients, then curvatures."""

    ranked: Ranked
    classes: Ints
    weights: Floats
    schedule: Schedule
    class_count: int
    scores: Singles
    row_sums: Singles
    bin_sums: Singles
    """For each column of those summed at once, a pair of sums for each rank."""
    node_sums: Singles
    left_sums: Singles
    histogram: Histogram
    """Its cells count rows. All but `occupied` have a line for each column summed at once."""
    label_keys: Floats
    rows: Ints
    spare_rows: Ints
    spans: Ints
    """(begin, end, depth) of each node in the tree that is growing."""
    columns: Ints
    state: Ints
    trees: Trees
    used: Ints
    """Nodes, shares and routes."""
    stop: Bools


def boost(
    samples: Samples,
    ranked: Ranked,
    start: Floats,
    schedule: Schedule,
    seed: int,
    progress: Progress,
) -> Trees:
    """Grow the trees of gradient boosting, from the initial class scores in `start`."""
    rows, classes, width = len(samples.classes), len(start), whole_vectors(len(start))
    leaves = min(2**schedule.depth, rows // schedule.least_leaf + 1)
    histogram, most_labels = empty_histogram(ranked, 1), ranked.label_counts.max()
    at_once = min(schedule.candidates, _COLUMNS_AT_ONCE) if rows > _CACHED_CELLS else 1
    cells, occupied, *marks = histogram
    cells, rank_marks, block_marks = (np.tile(part, (at_once, 1)) for part in (cells, *marks))
    scores = aligned_zeros(rows, width)
    scores[:] = np.pad(start, (0, width - classes), constant_values=-np.inf).clip(-1e4)
    room = Trees(
        np.zeros(schedule.rounds, np.int64),
        np.empty(2 * leaves * schedule.rounds, NODE),
        np.empty(leaves * schedule.rounds * classes, SHARE),
        np.empty(leaves * schedule.rounds * most_labels, np.int8),
        classes,
    )
    job = _Job(
        ranked=ranked,
        classes=samples.classes,
        weights=samples.weights,
        schedule=schedule,
        class_count=classes,
        scores=scores,
        row_sums=aligned_zeros(rows, 2, width),
        bin_sums=aligned_zeros(*cells.shape, 2, width),
        node_sums=aligned_zeros(2, width),
        left_sums=aligned_zeros(2, width),
        histogram=Histogram(cells, occupied, rank_marks, block_marks),
        label_keys=np.empty(most_labels + 1),
        rows=np.empty(rows, np.uint32),
        spare_rows=np.empty(rows, np.uint32),
        spans=np.empty((2 * leaves, 3), np.int64),
        columns=np.arange(len(ranked.ranks)),
        state=np.array([seed], np.uint64),
        trees=room,
        used=np.zeros(3, np.int64),
        stop=progress.stop_flag,
    )
    _boost(job)
    progress.check()
    nodes, shares, routes = job.used
    return Trees(
        room.roots, room.nodes[:nodes], room.shares[:shares], room.routes[:routes], classes
    )


@kernel
def _boost(job: _Job) -> None:
    for tree in range(job.schedule.rounds):
        if not is_set(job.stop):
            job.trees.roots[tree] = job.used[0]
            _grow(job, job.trees.nodes[job.used[0] :])


@inner
def _grow(job: _Job, nodes: Records) -> None:
    _measure_gradients(job)
    spans, index, count = job.spans, 0, 1
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, len(job.rows), 0
    while index < count and not is_set(job.stop):
        node, begin, end, depth = nodes[index], spans[index, 0], spans[index, 1], spans[index, 2]
        rows = job.rows[begin:end]
        job.node_sums[:] = 0
        for row in rows:
            _add(job.node_sums, 0, job.row_sums, row, job.node_sums.size // WIDTH)
        make_leaf(node, len(rows), 0, 0)
        if depth < job.schedule.depth and len(rows) >= 2 * job.schedule.least_leaf:
            _choose_test(job, node, rows)
        if node.branches:
            middle = begin + _partition(job, node, rows)
            node.child = job.used[0] + count
            spans[count, 0], spans[count, 1], spans[count, 2] = begin, middle, depth + 1
            spans[count + 1, 0], spans[count + 1, 1], spans[count + 1, 2] = middle, end, depth + 1
            count += 2
        else:
            _take_step(job, node, rows)
        index += 1
    job.used[0] += count


@inner
def _measure_gradients(job: _Job) -> None:
    vectors = job.scores.shape[1] // WIDTH
    for row in range(len(job.rows)):
        job.rows[row], largest, summed = row, job.scores[row, 0], splat(0.0)
        for label in range(job.class_count):
            largest = max(largest, job.scores[row, label])
        for vector in range(vectors):
            odds = exponential(load(job.scores, row * vectors + vector) - splat(largest), 18.0)
            store(job.row_sums, 2 * row * vectors + vector, odds)
            summed = summed + odds
        scale, weight = splat(1.0) / splat(total(summed)), splat(job.weights[row])
        for vector in range(2 * row * vectors, (2 * row + 1) * vectors):
            share = load(job.row_sums, vector) * scale
            store(job.row_sums, vector, splat(0.0) - share * weight)
            store(job.row_sums, vector + vectors, share * (splat(1.0) - share) * weight)
        job.row_sums[row, 0, job.classes[row]] += job.weights[row]


@inner
def _add(sums: Singles, place: int, others: Singles, other: int, vectors: int) -> None:
    for vector in range(vectors):
        here = place * vectors + vector
        store(sums, here, load(sums, here) + load(others, other * vectors + vector))


@inner
def _worth(job: _Job) -> float:
    """Twice the fall in loss that a Newton step on each side of `left_sums` would bring."""
    vectors, worth = job.scores.shape[1] // WIDTH, splat(0.0)
    for vector in range(vectors):
        left, curvature = load(job.left_sums, vector), load(job.left_sums, vectors + vector)
        right = load(job.node_sums, vector) - left
        right_curvature = load(job.node_sums, vectors + vector) - curvature
        worth = worth + left * left / (curvature + splat(_RIDGE))
        worth = worth + right * right / (right_curvature + splat(_RIDGE))
    return float(total(worth))


@inner
def _choose_test(job: _Job, node: Any, rows: Ints) -> None:
    ranked, vectors, at_once = job.ranked, job.node_sums.size // WIDTH, len(job.bin_sums)
    job.left_sums[:] = 0
    best, least = _worth(job) * (1 + 1e-5) + _LEAST_GAIN, job.schedule.least_leaf
    for tried in range(job.schedule.candidates):
        if tried % at_once == 0:
            _sum_bins(job, rows, tried, min(at_once, job.schedule.candidates - tried))
        column, bin_sums = job.columns[tried], job.bin_sums[tried % at_once]
        histogram, labels = _histogram(job, tried % at_once), ranked.label_counts[column]
        bins = list_occupied(histogram, ranked.starts[column + 1] - ranked.starts[column])
        occupied, best_cut, on_left = histogram.occupied[:bins], -1, 0.0
        if labels:
            _order_labels(job, bin_sums, occupied)
        job.left_sums[:] = 0
        for cut in range(bins):
            rank = occupied[cut]
            _add(job.left_sums, 0, bin_sums, rank, vectors)
            for vector in range(vectors):
                store(bin_sums, rank * vectors + vector, splat(0.0))
            on_left, histogram.cells[rank] = on_left + histogram.cells[rank], 0.0
            worth = _worth(job)
            if worth > best and least <= on_left <= len(rows) - least:
                best, best_cut = worth, cut
        if best_cut < 0:
            continue
        node.column, node.branches, node.route = column, 2, job.used[2] if labels else NUMERIC
        if labels:
            routes = job.trees.routes[node.route : node.route + labels]
            routes[:] = UNKNOWN
            for cut in range(bins):
                routes[occupied[cut] - 1] = cut > best_cut
        else:
            between = (occupied[best_cut] + occupied[best_cut + 1] - 1) // 2
            node.threshold = ranked.levels[ranked.starts[column] + between]
    if node.route >= 0:
        job.used[2] += ranked.label_counts[node.column]


@inner
def _histogram(job: _Job, line: int) -> Histogram:
    cells, occupied, rank_marks, block_marks = job.histogram
    return Histogram(cells[line], occupied, rank_marks[line], block_marks[line])


@inner
def _sum_bins(job: _Job, rows: Ints, first: int, count: int) -> None:
    """Draw the next `count` columns to try, and sum the rows by their ranks in each."""
    vectors = job.node_sums.size // WIDTH
    for tried in range(first, first + count):
        draw_into(job.columns, tried, len(job.columns), job.state)
    size = max(_CACHED_CELLS // job.node_sums.size, 256)
    for start in range(0, len(rows), size):
        for line in range(0 if is_set(job.stop) else count):
            ranks, histogram = job.ranked.ranks[job.columns[first + line]], _histogram(job, line)
            bin_sums = job.bin_sums[line]
            for row in rows[start : start + size]:
                _add(bin_sums, ranks[row], job.row_sums, row, vectors)
                histogram.cells[ranks[row]] += 1
                mark(histogram, ranks[row])


@inner
def _order_labels(job: _Job, bin_sums: Singles, occupied: Ints) -> None:
    """By their Newton step for the class on which they differ most."""
    chosen, widest = 0, -1.0
    for label in range(job.class_count if len(occupied) > 2 else 0):
        spread = 0.0
        for rank in occupied:
            spread += bin_sums[rank, 0, label] ** 2 / (bin_sums[rank, 1, label] + _RIDGE)
        chosen, widest = (label, spread) if spread > widest else (chosen, widest)
    for rank in occupied:
        sums = bin_sums[rank]
        job.label_keys[rank] = sums[0, chosen] / (sums[1, chosen] + _RIDGE)
    sort_by(occupied, job.label_keys)


@inner
def _partition(job: _Job, node: Any, rows: Ints) -> int:
    ranks, levels = (
        job.ranked.ranks[node.column],
        job.ranked.levels[job.ranked.starts[node.column] :],
    )
    left = right = 0
    for row in rows:
        rows[np.uint64(left)] = job.spare_rows[np.uint64(right)] = row
        if node.route == NUMERIC:
            goes_right = levels[ranks[row]] > node.threshold
        else:
            goes_right = job.trees.routes[node.route + ranks[row] - 1] == 1
        left, right = left + 1 - goes_right, right + goes_right
    for position in range(right):
        rows[left + position] = job.spare_rows[position]
    return left


@inner
def _take_step(job: _Job, node: Any, rows: Ints) -> None:
    node.first_share, node.end_share = job.used[1], job.used[1] + job.class_count
    job.used[1] += job.class_count
    job.left_sums[:] = 0
    for label in range(job.class_count):
        step = job.node_sums[0, label] / (job.node_sums[1, label] + _RIDGE)
        step = job.schedule.rate * min(max(step, -_LONGEST_STEP), _LONGEST_STEP)
        share = job.trees.shares[node.first_share + label]
        share.label, share.share, job.left_sums[0, label] = label, step, step
    for row in rows:
        _add(job.scores, row, job.left_sums, 0, job.scores.shape[1] // WIDTH)
