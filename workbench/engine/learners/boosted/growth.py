"""Grows boosting's trees on binned columns, a few rounds at a time."""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.boosted.bins import Binned
from workbench.engine.learners.boosted.gradients import (
    Gradients,
    empty_cells,
    measure_gradients,
    start_gradients,
)
from workbench.engine.learners.boosted.histograms import (
    Search,
    add_cell,
    best_cut,
    newton_step,
    subtract,
    sum_rows,
)
from workbench.engine.learners.ranks import sort_by
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.native.random import draw_into
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Records, Singles
from workbench.engine.runtime.progress import Progress

_LEAST_GAIN = 1e-4
_LONGEST_STEP = 8.0
_MERIT_KEPT = 0.8
_SPARE_CELLS = 4  # A whole vector is read from the last cell.

GROWN = np.dtype(
    [
        ("column", "i4"),
        ("cut", "i4"),  # the last bin that goes left; for labels, a bit for each that goes left
        ("child", "i4"),  # the left one, counted from the root; 0 for a leaf
        ("rows", "i4"),
    ]
)


class Schedule(NamedTuple):
    rate: float
    depth: int
    least_leaf: int
    candidates: int
    """How many columns a split tries."""

    def most_leaves(self, rows: int) -> int:
        return int(min(2**self.depth, rows // self.least_leaf + 1))

    def shortlisted(self, columns: int) -> int:
        """How many columns a tree sums, for its splits to draw their candidates from."""
        return min(2 * self.candidates + 1, columns)


class Grown(NamedTuple):
    """Trees whose tests are on bins."""

    sizes: Ints
    """How many nodes each tree has."""
    nodes: Records
    steps: Singles
    """(leaves, scores), in the order of the nodes."""


class _Job(NamedTuple):
    bins: Ints
    sizes: Ints
    unordered: Bools
    schedule: Schedule
    gradients: Gradients
    search: Search
    training: Bools
    columns: Ints
    """The shortlist comes first."""
    merits: Floats
    """For each column, the best gain that it has offered of late."""
    starts: Ints
    """Where the bins of each shortlisted column begin in a histogram, and where the last end."""
    draws: Ints
    """Places in the shortlist. A split's candidates come first."""
    waiting: Ints
    """A stack of (node, depth, span of its training rows, span of its held-out rows)."""
    histograms: Ints
    totals: Ints
    """With `histograms`, the sums of each waiting node."""
    rows: Ints
    spare_rows: Ints
    goes_right: Ints
    """For each bin of the split at hand."""
    leaves: Ints
    """The node in which each row ends."""
    steps: Singles
    """(scores, nodes) of the tree at hand."""
    state: Ints
    stop: Bools


class Booster:
    """A fit in progress. The rows that are held out only have their scores kept up."""

    def __init__(
        self,
        samples: Samples,
        binned: Binned,
        held_out: Ints,
        start: Floats,
        schedule: Schedule,
        seed: int,
        progress: Progress,
    ) -> None:
        self.gradients, self._progress = start_gradients(samples, start), progress
        (rows, columns), width = binned.bins.shape, self.gradients.cells.shape[1]
        listed, slots = schedule.shortlisted(columns), schedule.depth + 1
        cells = int(np.sort(binned.sizes)[-listed:].sum()) + _SPARE_CELLS
        room = np.zeros(257, np.uint32), np.zeros(256, np.float32), np.zeros(256)
        self._job = job = _Job(
            bins=binned.bins,
            sizes=binned.sizes,
            unordered=binned.unordered,
            schedule=schedule,
            gradients=self.gradients,
            search=Search(schedule.least_leaf, *room),
            training=np.bincount(held_out, minlength=rows) == 0,
            columns=np.arange(columns, dtype=np.uint32),
            merits=np.zeros(columns),
            starts=np.zeros(listed + 1, np.uint32),
            draws=np.arange(listed),
            waiting=np.zeros((slots, 6), np.int64),
            histograms=empty_cells(slots, cells, width),
            totals=empty_cells(slots + _SPARE_CELLS, width),
            rows=np.zeros(rows, np.uint32),
            spare_rows=np.zeros(rows, np.uint32),
            goes_right=np.zeros(256, np.uint8),
            leaves=np.zeros(rows, np.uint16),
            steps=np.zeros(
                (len(self.gradients.scores), 2 * schedule.most_leaves(rows)), np.float32
            ),
            state=np.array([seed], np.uint64),
            stop=progress.stop_flag,
        )
        _survey(job, job.columns[: columns if listed < columns else 0])
        job.columns[:] = np.argsort(-job.merits, kind="stable")

    def grow(self, rounds: int) -> Grown:
        """Add so many trees, and return them."""
        scores, most = self._job.steps.shape
        sizes, nodes = np.zeros(rounds, np.int64), np.zeros(rounds * most, GROWN)
        steps = np.zeros((rounds * most // 2, scores), np.float32)
        _boost(self._job, Grown(sizes, nodes, steps))
        self._progress.check()
        return Grown(sizes, nodes[: sizes.sum()], steps[: (sizes.sum() + rounds) // 2])


@kernel
def _survey(job: _Job, surveyed: Ints) -> None:
    """Give each column the merit of its best first split, so that no telling one is missed."""
    rows, listed = job.rows[: _start_tree(job)], len(job.draws)
    for first in range(0, len(surveyed), listed):
        columns = surveyed[first : first + listed]
        _lay_out(job, columns)
        sum_rows(
            job.histograms[0], job.starts, columns, job.bins, job.gradients.cells, rows, job.stop
        )
        _total_root(job)
        for place in range(0 if is_set(job.stop) else len(columns)):
            job.merits[columns[place]] = _try_column(job, 0, place, columns[place])[0]


@kernel
def _boost(job: _Job, grown: Grown) -> None:
    used = leaves = 0
    for tree in range(len(grown.sizes)):
        if is_set(job.stop):
            return
        grown.sizes[tree] = _grow(job, grown.nodes[used:])
        for node in range(grown.sizes[tree]):
            if grown.nodes[used + node].child == 0:
                for score in range(len(job.steps)):
                    grown.steps[leaves, score] = job.steps[score, node]
                leaves += 1
        used += grown.sizes[tree]
        for score in range(len(job.steps)):
            scores, steps = job.gradients.scores[score], job.steps[score]
            for row in range(len(job.leaves)):
                scores[row] += steps[job.leaves[row]]
        if len(job.draws) < len(job.columns):
            _renew_shortlist(job)


@inner
def _renew_shortlist(job: _Job) -> None:
    """Keep the half with most merit, and draw the other half anew."""
    shortlist = job.columns[: len(job.draws)]
    for column in shortlist:  # The sort is ascending, so the merits change sign for it.
        job.merits[column] *= -_MERIT_KEPT
    sort_by(shortlist, job.merits)
    for column in shortlist:
        job.merits[column] *= -1
    for place in range(len(shortlist) // 2, len(shortlist)):
        draw_into(job.columns, place, len(job.columns), job.state)


@inner
def _start_tree(job: _Job) -> int:
    """Measure the gradients. Put the training rows first, and count them."""
    measure_gradients(job.gradients)
    taken = others = 0
    for row in range(len(job.rows)):
        job.rows[np.uint64(taken)] = job.spare_rows[np.uint64(others)] = row
        taken, others = taken + job.training[row], others + 1 - job.training[row]
    _copy(job.spare_rows[:others], job.rows[taken:])
    return taken


@inner
def _lay_out(job: _Job, columns: Ints) -> None:
    for place in range(len(columns)):
        job.starts[place + 1] = job.starts[place] + job.sizes[columns[place]]


@inner
def _total_root(job: _Job) -> None:
    job.totals[0] = 0
    for place in range(job.starts[1]):
        add_cell(job.totals, 0, job.histograms, place, job.totals.shape[1])


@inner
def _grow(job: _Job, nodes: Records) -> int:
    """Grow one tree depth first, so that few histograms are kept. Return its number of nodes."""
    taken, shortlist = _start_tree(job), job.columns[: len(job.draws)]
    _lay_out(job, shortlist)
    cells, used = job.gradients.cells, job.starts[len(shortlist)]
    sum_rows(job.histograms[0], job.starts, shortlist, job.bins, cells, job.rows[:taken], job.stop)
    _total_root(job)
    _wait(job.waiting[0], 0, 0, (0, taken, taken, len(job.rows)))
    top, count = 0, 1
    while top >= 0 and not is_set(job.stop):
        place, depth, begin, end, others_begin, others_end = job.waiting[top]
        node, rows, others = nodes[place], job.rows[begin:end], job.rows[others_begin:others_end]
        node.rows = len(rows)
        if not (_may_split(job, depth, len(rows)) and _choose_test(job, top, node)):
            _make_leaf(job, top, place, rows, others)
            top -= 1
            continue
        middle = begin + _partition(job, node.column, rows)
        others_middle = others_begin + _partition(job, node.column, others)
        left = begin, middle, others_begin, others_middle
        right = middle, end, others_middle, others_end
        # Only the smaller child sums its rows. What that leaves of the node's sums is the other's.
        side = int(end - middle < middle - begin)
        small, large = (right, left) if side else (left, right)
        _wait(job.waiting[top], count + 1 - side, depth + 1, large)
        _wait(job.waiting[top + 1], count + side, depth + 1, small)
        if _may_split(job, depth + 1, large[1] - large[0]):
            part, rows = job.histograms[top + 1], job.rows[small[0] : small[1]]
            sum_rows(part, job.starts, shortlist, job.bins, cells, rows, job.stop)
            subtract(job.histograms[top, :used], part)
        node.child, top, count = count, top + 1, count + 2
    return 0 if is_set(job.stop) else count


@inner
def _wait(entry: Ints, node: int, depth: int, spans: tuple[int, int, int, int]) -> None:
    entry[0], entry[1] = node, depth
    entry[2], entry[3], entry[4], entry[5] = spans


@inner
def _may_split(job: _Job, depth: int, rows: int) -> bool:
    return depth < job.schedule.depth and rows >= 2 * job.schedule.least_leaf


@inner
def _try_column(job: _Job, slot: int, place: int, column: int) -> tuple[float, int]:
    sums = job.histograms[slot, job.starts[place] : job.starts[place + 1]]
    return best_cut(job.search, job.gradients, sums, job.totals[slot], job.unordered[column])


@inner
def _choose_test(job: _Job, slot: int, node: Any) -> bool:
    """If a split gains, set the node's test and `goes_right`, and part the node's total."""
    best, chosen, occupied = _LEAST_GAIN, -1, job.search.occupied
    for tried in range(job.schedule.candidates):
        draw_into(job.draws, tried, len(job.draws), job.state)
        place = job.draws[tried]
        column = job.columns[place]
        gain, cut = _try_column(job, slot, place, column)
        job.merits[column] = max(job.merits[column], gain)
        if gain > best:
            best, chosen, node.column = gain, place, column
            node.cut = (occupied[cut] + occupied[cut + 1] - 1) // 2
            if job.unordered[column]:
                node.cut = 0
                for left in occupied[: cut + 1]:
                    node.cut |= 1 << left
    if chosen >= 0:
        _part_sums(
            job, slot, node, job.histograms[slot, job.starts[chosen] : job.starts[chosen + 1]]
        )
    return chosen >= 0


@inner
def _part_sums(job: _Job, slot: int, node: Any, sums: Ints) -> None:
    """Leave the larger child's total in this slot, and put the smaller's in the next."""
    unordered, on_right = job.unordered[node.column], 0
    for place in range(len(sums)):
        job.goes_right[place] = not node.cut >> place & 1 if unordered else place > node.cut
        on_right += job.goes_right[place] * sums[place, 0]
    small_side = 2 * on_right < node.rows
    job.totals[slot + 1] = 0
    for place in range(len(sums)):
        if unordered and small_side and sums[place, 0] == 0:  # An absent label goes with most rows.
            job.goes_right[place] = False
            node.cut |= 1 << place
        if job.goes_right[place] == small_side:
            add_cell(job.totals, slot + 1, sums, place, sums.shape[1])
    subtract(job.totals[slot], job.totals[slot + 1])


@inner
def _partition(job: _Job, column: int, rows: Ints) -> int:
    """Put the rows that go left first, in their order, and count them."""
    bins, goes_right, spare = job.bins[:, column], job.goes_right, job.spare_rows
    left = right = 0
    for position in range(len(rows)):
        row = rows[position]
        side = goes_right[bins[row]]
        rows[np.uint64(left)] = spare[np.uint64(right)] = row
        left, right = left + 1 - side, right + side
    _copy(spare[:right], rows[left:])
    return left


@inner
def _copy(source: Ints, target: Ints) -> None:
    for position in range(len(source)):
        target[position] = source[position]


@inner
def _make_leaf(job: _Job, slot: int, node: int, rows: Ints, others: Ints) -> None:
    for score in range(len(job.steps)):
        step = newton_step(job.gradients, job.totals[slot], score)
        job.steps[score, node] = job.schedule.rate * min(max(step, -_LONGEST_STEP), _LONGEST_STEP)
    for row in rows:
        job.leaves[row] = node
    for row in others:
        job.leaves[row] = node
