"""Chooses a node's test as extra trees do: each column that is tried offers one cut, at random.

A node's rows are in order of class, so that a class's weights are summed in a register.
"""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.learners.ranks import Ranked
from workbench.engine.learners.trees.model import NUMERIC
from workbench.engine.learners.trees.splitting import (
    NO_TEST,
    TIE,
    Rules,
    Search,
    route_labels,
    set_missing_aside,
    tally_node,
)
from workbench.engine.native.kernel import inner
from workbench.engine.native.quads import (
    QUAD,
    Quad,
    gather,
    if_above,
    if_at_most,
    read,
    repeated,
    write,
)
from workbench.engine.native.random import draw_into, uniform
from workbench.engine.runtime.arrays import Floats, Ints


class Cuts(NamedTuple):
    """Working space for the numeric columns, which are judged four at a time."""

    class_ends: Ints
    """Where the rows of each of the node's classes end."""
    columns: Ints
    chances: Floats
    """How far each cut lies from the least value towards the greatest."""
    thresholds: Floats
    gains: Floats
    cells: Floats
    """(rows, 4)"""


def empty_cuts(rows: int, class_count: int) -> Cuts:
    ends, columns = np.zeros(class_count, np.int64), np.zeros(QUAD, np.int64)
    chances, thresholds, gains = np.zeros((3, QUAD))
    return Cuts(ends, columns, chances, thresholds, gains, np.empty((rows, QUAD)))


@inner
def choose_random_cut(
    search: Search,
    cuts: Cuts,
    values: Floats,
    ranked: Ranked,
    rules: Rules,
    node: Any,
    classes: int,
    rows: Ints,
    weights: Floats,
    state: Ints,
    free_routes: Ints,
) -> None:
    """Give `node` the best of the cuts, if any. Expects `class_ends` besides the search's parts."""
    columns, best, waiting = search.columns, -TIE, 0
    for tried in range(len(columns)):
        if tried >= rules.candidates and node.branches:
            break
        draw_into(columns, tried, len(columns), state)
        column = columns[tried]
        labels = ranked.label_counts[column]
        if labels:
            histogram = search.histogram
            bins = tally_node(search, ranked, column, rows, weights, classes)
            left_bins = _draw_labels(histogram.occupied, bins, state)
            gain = _judge_labels(search, bins, left_bins, classes) / node.weight
            if gain > best:
                best = gain + search.margin
                node.column, node.branches, node.threshold = column, 2, 0.0
                node.route = 0  # the start of `free_routes`; the caller knows where that is
                route_labels(search, bins, histogram.occupied[left_bins - 1], free_routes[:labels])
        else:
            cuts.columns[waiting], cuts.chances[waiting] = column, uniform(state)
            waiting += 1
        if waiting == QUAD or (waiting and tried + 1 >= min(rules.candidates, len(columns))):
            _place_cuts(cuts, values, rows)
            if search.continuous:
                _judge_cuts_by_parts(cuts, search.parts[0], weights, node.weight)
            else:
                _judge_cuts(cuts, classes, weights, node.weight)
            for lane in range(waiting):
                if cuts.gains[lane] > best:
                    best, node.threshold = cuts.gains[lane] + search.margin, cuts.thresholds[lane]
                    node.column, node.branches, node.route = cuts.columns[lane], 2, NUMERIC
            waiting = 0


@inner
def _place_cuts(cuts: Cuts, values: Floats, rows: Ints) -> None:
    """Copy the four columns' cells, and put each threshold between the least and the greatest."""
    a, b, c, d = cuts.columns[0], cuts.columns[1], cuts.columns[2], cuts.columns[3]
    least, greatest = repeated(np.inf), repeated(-np.inf)
    for position in range(len(rows)):
        cells = gather(values, rows[position] * values.shape[1], a, b, c, d)
        write(cuts.cells, position, cells)
        least = if_above(least, cells, cells, least)
        greatest = if_above(cells, greatest, cells, greatest)
    chances = read(cuts.chances, 0)
    drawn = least * (repeated(1.0) - chances) + greatest * chances
    drawn = if_above(drawn, least, drawn, least)  # Rounding may put it outside.
    write(cuts.thresholds, 0, if_above(greatest, drawn, drawn, least))


@inner
def _judge_cuts(cuts: Cuts, classes: int, weights: Floats, weight: float) -> None:
    """Find the fall in Gini impurity among the rows that have a value."""
    thresholds, zero, position = read(cuts.thresholds, 0), repeated(0.0), 0
    left_weight = right_weight = left_terms = right_terms = terms = zero
    for label in range(classes):
        left = right = zero
        while position < cuts.class_ends[label]:
            cells, own = read(cuts.cells, position), repeated(weights[np.uint64(position)])
            left = left + if_at_most(cells, thresholds, own, zero)
            right = right + if_above(cells, thresholds, own, zero)
            position += 1
        left_weight, right_weight = left_weight + left, right_weight + right
        left_terms, right_terms = left_terms + left * left, right_terms + right * right
        terms = terms + (left + right) * (left + right)
    gains = _purity_gained(left_terms, left_weight, right_terms, right_weight, terms)
    _note_gains(cuts, gains, left_weight, right_weight, weight)


@inner
def _judge_cuts_by_parts(cuts: Cuts, parts: Floats, weights: Floats, weight: float) -> None:
    """The same for a continuous target. Its second class gains just as much as its first."""
    thresholds, zero = read(cuts.thresholds, 0), repeated(0.0)
    left_weight = right_weight = left = right = zero
    for position in range(len(weights)):
        cells = read(cuts.cells, position)
        own, part = repeated(weights[position]), repeated(parts[position])
        left_weight = left_weight + if_at_most(cells, thresholds, own, zero)
        left = left + if_at_most(cells, thresholds, part, zero)
        right_weight = right_weight + if_above(cells, thresholds, own, zero)
        right = right + if_above(cells, thresholds, part, zero)
    both = left + right
    gains = _purity_gained(left * left, left_weight, right * right, right_weight, both * both)
    _note_gains(cuts, gains + gains, left_weight, right_weight, weight)


@inner
def _note_gains(cuts: Cuts, gains: Quad, left: Quad, right: Quad, weight: float) -> None:
    smaller = if_above(left, right, right, left)
    gains = if_above(smaller, repeated(0.5), gains / repeated(weight), repeated(NO_TEST))
    write(cuts.gains, 0, gains)


@inner
def _purity_gained(
    left_terms: Quad, left: Quad, right_terms: Quad, right: Quad, terms: Quad
) -> Quad:
    """From the sums of the classes' squared weights, and the sides' weights. Numbers do too."""
    return left_terms / left + right_terms / right - terms / (left + right)


@inner
def _draw_labels(occupied: Ints, bins: int, state: Ints) -> int:
    """Move a random set of the occupied labels to the front, and return its size."""
    size = min(1 + int(uniform(state) * (bins - 1)), bins)
    for position in range(size):
        draw_into(occupied, position, bins, state)
    return size


@inner
def _judge_labels(search: Search, bins: int, left_bins: int, classes: int) -> float:
    cells, occupied = search.histogram.cells, search.histogram.occupied
    known = set_missing_aside(search, classes)
    left_weight = left_terms = right_terms = terms = 0.0
    for label in range(classes):
        left = 0.0
        for position in range(bins):
            cell = np.uint64(occupied[position] * classes + label)
            left += cells[cell] * (position < left_bins)
            cells[cell] = 0.0
        left_weight, left_terms = left_weight + left, left_terms + left * left
        right_terms += (search.known[label] - left) ** 2
        terms += search.known[label] ** 2
    if bins < 2 or min(left_weight, known - left_weight) <= 0.5 + search.margin:
        return -np.inf
    return float(_purity_gained(left_terms, left_weight, right_terms, known - left_weight, terms))
