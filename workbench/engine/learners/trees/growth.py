"""Grows any number of trees in one compiled call."""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.ranks import Ranked, rank_columns
from workbench.engine.learners.trees.model import NODE, NUMERIC, SHARE, Trees, make_leaf
from workbench.engine.learners.trees.partition import (
    Partition,
    cut_in_place,
    deal_rows,
    empty_partition,
    move_rows,
    plan_partition,
)
from workbench.engine.learners.trees.random_cuts import Cuts, choose_random_cut, empty_cuts
from workbench.engine.learners.trees.splitting import (
    CART,
    EXTRA,
    TIE,
    Rules,
    Search,
    choose_test,
    empty_search,
)
from workbench.engine.learners.trees.targets import PARTS, weigh_targets
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.native.random import uniform
from workbench.engine.native.sums import summed
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Records
from workbench.engine.runtime.progress import Progress

NO_DEPTH_LIMIT = 1_000_000

# A node that is still to be split. Its rows follow those of the one below it on the stack.
_PENDING = np.dtype([("node", "i8"), ("begin", "i8"), ("end", "i8"), ("depth", "i8")])
_USED = np.dtype([(name, "i8") for name in ("trees", "nodes", "shares", "routes", "pending")])


class _Room(NamedTuple):
    """The arrays whose final size is unknown. The kernel returns when one may be too short."""

    nodes: Records
    shares: Records
    routes: Ints
    pending: Records
    rows: Ints
    weights: Floats


class _Job(NamedTuple):
    values: Floats
    ranked: Ranked
    classes: Ints
    targets: Floats
    """Empty unless the target is continuous."""
    weights: Floats
    rules: Rules
    bootstrap: bool
    order: Ints
    """In which the rows enter a tree. Splitting keeps it."""
    search: Search
    cuts: Cuts
    partition: Partition
    class_numbers: Ints
    draws: Ints
    roots: Ints
    state: Ints
    used: Records


def grow_trees(
    samples: Samples,
    rules: Rules,
    seed: int,
    progress: Progress,
    count: int = 1,
    ranked: Ranked | None = None,
) -> Trees:
    """Grow trees, each on all the rows."""
    ranked = ranked or rank_columns(samples, progress)
    return _grow(samples, ranked, rules, count, False, seed, progress)


def grow_bag(
    samples: Samples,
    rules: Rules,
    count: int,
    seed: int,
    progress: Progress,
    ranked: Ranked | None = None,
) -> Trees:
    """Grow trees, each on a bootstrap sample that draws rows in proportion to their weights."""
    ranked = ranked or rank_columns(samples, progress)
    return _grow(samples, ranked, rules, count, True, seed, progress)


def _grow(
    samples: Samples,
    ranked: Ranked,
    rules: Rules,
    count: int,
    bootstrap: bool,
    seed: int,
    progress: Progress,
) -> Trees:
    rows, extra = len(samples.classes), rules.method == EXTRA
    continuous = samples.targets is not None
    assert extra or rules.method == CART or not continuous
    classes = PARTS if continuous else samples.class_count
    # A power of two keeps the squares within range, and can be undone without rounding.
    unit = np.ldexp(0.5, np.frexp(np.abs(samples.observed).max())[1]) if continuous else 1.0
    job = _Job(
        np.ascontiguousarray(samples.values),
        ranked,
        samples.classes,
        samples.observed / unit if continuous else np.empty(0),
        np.cumsum(samples.weights) if bootstrap else samples.weights,
        rules,
        bootstrap,
        np.argsort(samples.classes, kind="stable") if extra and not continuous else np.arange(rows),
        empty_search(ranked, classes, rules, continuous),
        empty_cuts(rows if extra else 0, classes),
        empty_partition(ranked),
        np.full(classes, -1),
        np.zeros(rows, np.int64),
        np.empty(count, np.int64),
        np.array([seed], np.uint64),
        np.zeros(1, _USED),
    )
    branches = len(job.partition.ends)
    # Enough for most bags at once; pages that stay unused cost nothing.
    guess = min(rows * count, 1 << 22) + branches + 1
    room = _Room(
        np.empty(guess, NODE),
        np.empty(2 * guess + classes, SHARE),
        np.empty(guess, np.int8),
        np.empty(rows + branches, _PENDING),
        np.empty(3 * rows, np.uint32),
        np.empty(3 * rows),
    )
    while short := _resume(job, room, progress.stop_flag):
        room = _Room(*(_doubled(part) if short >> i & 1 else part for i, part in enumerate(room)))
    progress.check()
    used = job.used[0]
    if continuous:
        room.shares["share"][: used["shares"]] *= unit
    return Trees(
        job.roots,
        _first(room.nodes, used["nodes"]),
        _first(room.shares, used["shares"]),
        _first(room.routes, used["routes"]),
        samples.output_count,
    )


def _first(array: Records, count: int) -> Records:
    """A view would keep the whole array alive, so it is only for one that is mostly used."""
    part = array[:count]
    return part if 2 * count > len(array) else part.view(np.uint8).copy().view(array.dtype)


def _doubled(array: Records) -> Records:
    larger = np.empty(2 * len(array), array.dtype)
    larger[: len(array)].view(np.uint8)[:] = array.view(np.uint8)
    return larger


@kernel
def _resume(job: _Job, room: _Room, stop: Bools) -> int:
    """Grow until done or stopped (0), or return a bit for each array of `room` that is short."""
    return _grow_while_room(job, room, stop)


@inner
def _grow_while_room(job: _Job, room: _Room, stop: Bools) -> int:
    used, most = job.used[0], len(job.partition.ends)
    while (used.pending or used.trees < len(job.roots)) and not is_set(stop):
        short = (
            (used.nodes + most + 1 > len(room.nodes))
            | (used.shares + job.search.class_count > len(room.shares)) << 1
            | (used.routes + most > len(room.routes)) << 2
            | (used.pending + most > len(room.pending)) << 3
        )
        if short:
            return int(short)
        if used.pending == 0:
            _plant(job, room, used)
        if not _split_next(job, room, used):
            return 0b110000
    return 0


@inner
def _plant(job: _Job, room: _Room, used: Any) -> None:
    rows, count = len(job.classes), 0
    for _ in range(rows if job.bootstrap else 0):
        job.draws[_draw_row(job.weights, uniform(job.state))] += 1
    for row in job.order:
        room.rows[count] = row
        room.weights[count] = job.draws[row] if job.bootstrap else job.weights[row]
        count += room.weights[count] > 0
        job.draws[row] = 0
    job.roots[used.trees] = used.nodes
    room.nodes[used.nodes].weight = -1.0
    _push(room, used, used.nodes, 0, count, 0)
    used.trees += 1
    used.nodes += 1


@inner
def _draw_row(cumulative: Floats, chance: float) -> int:
    target = chance * cumulative[-1]
    guess = int(chance * len(cumulative))  # right at once where the weights are equal
    if cumulative[guess] > target and (guess == 0 or cumulative[guess - 1] <= target):
        return guess
    low, high = 0, len(cumulative) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if cumulative[middle] > target else (middle + 1, high)
    return low


@inner
def _push(room: _Room, used: Any, node: int, begin: int, end: int, depth: int) -> None:
    entry = room.pending[used.pending]
    entry.node, entry.begin, entry.end, entry.depth = node, begin, end, depth
    used.pending += 1


@inner
def _split_next(job: _Job, room: _Room, used: Any) -> bool:
    """Finish the top pending node. False, with the node still pending, if its rows need room."""
    entry = room.pending[used.pending - 1]
    node, begin, end, depth = room.nodes[entry.node], entry.begin, entry.end, entry.depth
    rows, weights = room.rows[begin:end], room.weights[begin:end]
    if node.weight < 0:  # not yet examined
        _examine(job, room, used, node, rows, weights, depth)
    if node.branches == 0:
        used.pending -= 1
        return True
    if not _send_down(job, room, node, begin, end):
        return False
    used.pending -= 1
    _add_children(job.partition.ends, room, used, node, begin, depth + 1)
    return True


@inner
def _examine(
    job: _Job, room: _Room, used: Any, node: Any, rows: Ints, weights: Floats, depth: int
) -> None:
    """Make the node a leaf with its rows' class shares or mean. Give it a test if one helps."""
    search, rules, shares = job.search, job.rules, room.shares[used.shares :]
    if search.continuous:
        weight, mean, varies = weigh_targets(job.targets, rows, weights, search.parts)
        shares[0].label, shares[0].share = 0, mean
        search.totals[0] = search.totals[1] = weight / 2
        classes, outputs = PARTS if varies else 1, 1
    else:
        if rules.method == EXTRA:
            classes, weight = _weigh_runs(job, rows, weights, shares)
        else:
            classes, weight = _weigh_classes(job, rows, weights, shares)
        for number in range(classes):
            shares[number].share = search.totals[number] / weight
        outputs = classes
    make_leaf(node, weight, used.shares, used.shares + outputs)
    used.shares += outputs
    too_light = weight <= max(rules.least_split, 2 * rules.least_leaf) - TIE
    if classes < 2 or too_light or depth >= rules.most_depth:
        return
    ranked, state, free = job.ranked, job.state, room.routes[used.routes :]
    if rules.method == EXTRA:
        choose_random_cut(
            search, job.cuts, job.values, ranked, rules, node, classes, rows, weights, state, free
        )
    else:
        choose_test(search, ranked, rules, node, classes, rows, weights, state, free)
    if node.route >= 0:
        node.route = used.routes
        used.routes += ranked.label_counts[node.column]


@inner
def _weigh_classes(job: _Job, rows: Ints, weights: Floats, shares: Records) -> tuple[int, float]:
    """Number the rows' classes and total each. Return how many there are, and the whole weight."""
    totals, numbers = job.search.totals, job.class_numbers
    classes, weight = 0, 0.0
    for position in range(len(rows)):
        label = np.uint64(job.classes[rows[position]])
        if numbers[label] < 0:
            numbers[label], totals[classes], shares[classes].label = classes, 0.0, label
            classes += 1
        number = np.uint32(numbers[label])
        job.search.row_classes[position] = number
        totals[number] += weights[position]
        weight += weights[position]
    for position in range(classes):
        numbers[shares[position].label] = -1
    return classes, weight


@inner
def _weigh_runs(job: _Job, rows: Ints, weights: Floats, shares: Records) -> tuple[int, float]:
    """As `_weigh_classes`, for rows that are in order of class. It also notes where each ends."""
    classes, weight, start = 0, 0.0, 0
    while start < len(rows):
        label, last, span = job.classes[rows[start]], start, len(rows) - start
        while span > 1:
            half = span // 2
            last += half * (job.classes[rows[np.uint64(last + half)]] == label)
            span -= half
        total = summed(start, last + 1, weights)
        job.search.row_classes[start : last + 1] = classes
        job.search.totals[classes], job.cuts.class_ends[classes] = total, last + 1
        shares[classes].label = label
        classes, weight, start = classes + 1, weight + total, last + 1
    return classes, weight


@inner
def _send_down(job: _Job, room: _Room, node: Any, begin: int, end: int) -> bool:
    """Put the children's rows in place of the node's, so that memory does not grow with depth.

    False if there is too little room.
    """
    plan, size, rows, weights = job.partition, end - begin, room.rows[begin:], room.weights[begin:]
    quick = node.route == NUMERIC and 3 * size <= len(rows)
    if quick and cut_in_place(plan, job.values, node, rows, weights, size):
        return True
    dealt = plan_partition(plan, job.values, node, room.routes, rows[:size], weights[:size])
    if size + dealt > len(rows):
        return False
    deal_rows(plan, node.branches, rows[:size], weights[:size], rows[size:], weights[size:])
    move_rows(rows, weights, size, 0, dealt)
    return True


@inner
def _add_children(ends: Ints, room: _Room, used: Any, node: Any, begin: int, depth: int) -> None:
    node.child, start = used.nodes, 0
    for branch in range(node.branches):
        child = room.nodes[used.nodes]
        if ends[branch] > start:
            child.weight = -1.0
            _push(room, used, used.nodes, begin + start, begin + ends[branch], depth)
        else:  # no training row has this label, so it gets the parent's answer
            make_leaf(child, 0.0, node.first_share, node.end_share)
        start = ends[branch]
        used.nodes += 1
