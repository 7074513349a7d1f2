"""Solves a two-class RBF-kernel SVM by SMO, with the working sets of Fan, Chen and Lin (2005)."""

from typing import NamedTuple

import numpy as np

from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.native.vectors import (
    WIDTH,
    Vector,
    exponential,
    if_greater,
    in_vectors,
    load,
    splat,
    store,
)
from workbench.engine.runtime.arrays import Bools, Ints, Singles

_TOLERANCE = 0.02
_MOST_STEPS_A_ROW = 100
REMEMBERED_CELLS = 16_000_000
_BARRED = 1e9


class _Dual(NamedTuple):
    """The output is offset + sum of coefficients[row] * kernel(row). The coefficients sum to 0."""

    coefficients: Singles
    least: Singles
    most: Singles
    wanted: Singles
    """The offset that would put a row exactly on its margin."""
    cannot_rise: Singles
    """0, or _BARRED, so that vectors can leave such rows out by a subtraction."""
    cannot_fall: Singles
    lanes: Singles


class _KernelCache(NamedTuple):
    """The kernel values of the rows that were used most recently."""

    rbf_kernel: Singles
    owners: Ints
    slots: Ints
    next_slot: Ints


@inner
def rbf_kernel(blocks: Singles, row: Singles, near: Singles) -> None:
    """Fill `near` with exp(-squared distance) from `row` to each of the rows in `blocks`."""
    for block in range(len(blocks)):
        even = odd = splat(0.0)  # two sums in turn, so that neither waits for itself
        for column in range(len(row)):
            apart = load(blocks, block * len(row) + column) - splat(row[column])
            even, odd = odd, even - apart * apart
        store(near, block, exponential(even + odd, 40.0))


@kernel
def solve_dual(
    rows: Singles, costs: Singles, chosen: Ints, negatives: int, stop: Bools
) -> tuple[Singles, float]:
    """Return the coefficients and the offset. The first `negatives` chosen rows are negative."""
    blocks = in_vectors(rows, chosen)
    size = len(blocks) * WIDTH
    parts = np.zeros((7, max(size, 2 * WIDTH)), np.float32)
    dual = _Dual(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6])
    for place in range(size):
        if place < negatives:
            dual.wanted[place], dual.least[place] = -1, -costs[chosen[place]]
        elif place < len(chosen):
            dual.wanted[place], dual.most[place] = 1, costs[chosen[place]]
        _move(dual, place, 0.0)
    kept = min(size, max(REMEMBERED_CELLS // size, 3))
    remembered = np.empty((kept, size), np.float32)
    memory = _KernelCache(remembered, np.full(kept, -1), np.full(size, -1), np.zeros(1, np.int64))
    return dual.coefficients, _solve(dual, memory, blocks, rows, chosen, stop)


@inner
def _solve(
    dual: _Dual, memory: _KernelCache, blocks: Singles, rows: Singles, chosen: Ints, stop: Bools
) -> float:
    up, floor, ceiling = len(chosen) - 1, 1.0, -1.0
    for _ in range(_MOST_STEPS_A_ROW * len(chosen)):
        near_up = memory.rbf_kernel[_recall(memory, blocks, rows[chosen[up]], up, -1)]
        down, ceiling = _partner(dual, near_up, floor)
        if floor - ceiling < _TOLERANCE or is_set(stop):
            break
        slot = _recall(memory, blocks, rows[chosen[down]], down, memory.slots[up])
        step = (floor - dual.wanted[down]) / max(2 - 2 * near_up[down], 1e-6)
        step = min(
            step, dual.most[up] - dual.coefficients[up], dual.coefficients[down] - dual.least[down]
        )
        _move(dual, up, step)
        _move(dual, down, -step)
        up, floor = _update(dual, near_up, memory.rbf_kernel[slot], step)
    return (floor + ceiling) / 2


@inner
def _move(dual: _Dual, place: int, step: float) -> None:
    dual.coefficients[place] += step
    rounding = 1e-6 * (dual.most[place] - dual.least[place])
    dual.cannot_rise[place] = _BARRED * (dual.coefficients[place] >= dual.most[place] - rounding)
    dual.cannot_fall[place] = _BARRED * (dual.coefficients[place] <= dual.least[place] + rounding)


@inner
def _recall(memory: _KernelCache, blocks: Singles, row: Singles, place: int, in_use: int) -> int:
    """Return the slot that holds this row's kernel values."""
    slot = memory.slots[place]
    if slot < 0 or memory.owners[slot] != place:
        slot = (memory.next_slot[0] + (memory.next_slot[0] == in_use)) % len(memory.owners)
        memory.next_slot[0] = (slot + 1) % len(memory.owners)
        memory.slots[place], memory.owners[slot] = slot, place
        rbf_kernel(blocks, row, memory.rbf_kernel[slot])
    return int(slot)


@inner
def _partner(dual: _Dual, near_up: Singles, floor: float) -> tuple[int, float]:
    """Return the row whose coefficient is best lowered, and the least `wanted` of candidates."""
    best, best_block, lowest = splat(0.0), splat(0.0), splat(_BARRED)
    for block in range(len(near_up) // WIDTH):
        wanted = load(dual.wanted, block) + load(dual.cannot_fall, block)
        lowest = if_greater(lowest, wanted, wanted, lowest)
        gap = splat(floor) - wanted
        gain = if_greater(gap, splat(0.0), gap * gap, splat(0.0))
        gain = gain / (splat(1.0001) - load(near_up, block))
        best_block = if_greater(gain, best, splat(1.0 * block), best_block)
        best = if_greater(gain, best, gain, best)
    return _greatest(dual, best, best_block)[0], -_greatest(dual, splat(0.0) - lowest, best_block)[
        1
    ]


@inner
def _update(dual: _Dual, near_up: Singles, near_down: Singles, step: float) -> tuple[int, float]:
    """Bring `wanted` up to date; return the row with the greatest among those that can rise."""
    best, best_block = splat(-_BARRED), splat(0.0)
    for block in range(len(near_up) // WIDTH):
        change = splat(step) * (load(near_up, block) - load(near_down, block))
        wanted = load(dual.wanted, block) - change
        store(dual.wanted, block, wanted)
        wanted = wanted - load(dual.cannot_rise, block)
        best_block = if_greater(wanted, best, splat(1.0 * block), best_block)
        best = if_greater(wanted, best, wanted, best)
    return _greatest(dual, best, best_block)


@inner
def _greatest(dual: _Dual, values: Vector, blocks: Vector) -> tuple[int, float]:
    store(dual.lanes, 0, values)
    store(dual.lanes, 1, blocks)
    best = 0
    for lane in range(WIDTH):
        best = lane if dual.lanes[lane] > dual.lanes[best] else best
    return int(dual.lanes[WIDTH + best]) * WIDTH + best, float(dual.lanes[best])
