"""One rule: which rows it covers, and how it is grown and pruned."""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.learners.ranks import MISSING_RANK, Histogram, Ranked, tally
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Records

CONDITION = np.dtype([("column", "i8"), ("least", "f8"), ("most", "f8")])
"""True for least <= value <= most, and never for a missing value. A rule is an array of these."""

_MOST_CONDITIONS = 100


class TrainingSet(NamedTuple):
    """The rows of one class, against those of the classes that have no rules yet."""

    values: Floats
    ranked: Ranked
    positive: Bools
    weights: Floats
    least_cover: float
    histogram: Histogram


@inner
def matched(rule: Records, row: Floats) -> int:
    """Return how many of the rule's conditions hold before the first that fails."""
    for position in range(len(rule)):
        if not rule[position].least <= row[rule[position].column] <= rule[position].most:
            return position
    return len(rule)


@kernel
def select(values: Floats, rule: Records, rows: Ints, covered: bool) -> Ints:
    """The rows that the rule covers, or those that it does not."""
    chosen, count = np.empty(len(rows), np.int64), 0
    for row in rows:
        chosen[count] = row
        count += (matched(rule, values[row]) == len(rule)) == covered
    return chosen[:count]


@inner
def weigh(training: TrainingSet, rows: Ints) -> tuple[float, float]:
    """The weight of the positive rows, and of all."""
    positive = total = 0.0
    for row in rows:
        positive += training.weights[row] * training.positive[row]
        total += training.weights[row]
    return positive, total


@kernel
def grow(training: TrainingSet, start: Records, rows: Ints) -> Records:
    """Add the condition of greatest FOIL gain, again and again, until no negative row is left."""
    rule, length = np.empty(_MOST_CONDITIONS, CONDITION), len(start)
    for position in range(length):
        rule[position] = start[position]
    classes, weights = np.empty(len(rows), np.uint32), np.empty(len(rows))
    while length < _MOST_CONDITIONS:
        rows = select(training.values, rule[:length], rows, True)
        for position, row in enumerate(rows):
            classes[position], weights[position] = training.positive[row], training.weights[row]
        if _best_condition(training, rows, classes, weights, rule[length]) < training.least_cover:
            break
        length += 1
    return rule[:length]


@inner
def _best_condition(
    training: TrainingSet, rows: Ints, classes: Ints, weights: Floats, best: Any
) -> float:
    """Fill in `best`, and return the positive weight that it covers: 0 if nothing gains."""
    positive, total = weigh(training, rows)
    before, best_gain, best_cover = (positive + 1) / (total + 1), 1e-9, 0.0
    cells, ranked = training.histogram.cells, training.ranked
    for column in range(len(ranked.ranks) if 0 < positive < total else 0):
        bins = tally(training.histogram, ranked, column, rows, classes, weights, 2)
        known_positive = positive - cells[MISSING_RANK + 1]
        known = total - cells[MISSING_RANK] - cells[MISSING_RANK + 1]
        cells[MISSING_RANK] = cells[MISSING_RANK + 1] = hits = cover = 0.0
        nominal = ranked.label_counts[column] > 0
        for rank in training.histogram.occupied[:bins]:
            level = ranked.levels[ranked.starts[column] + rank]
            if nominal:
                hits = cover = 0.0
            else:
                gain = _gain(known_positive - hits, known - cover, before, best_gain)
                if gain > best_gain:
                    best_gain, best_cover = gain, known_positive - hits
                    best.column, best.least, best.most = column, level, np.inf
            hits += cells[2 * rank + 1]
            cover += cells[2 * rank] + cells[2 * rank + 1]
            cells[2 * rank] = cells[2 * rank + 1] = 0.0
            gain = _gain(hits, cover, before, best_gain)
            if gain > best_gain:
                best_gain, best_cover = gain, hits
                best.column, best.least, best.most = column, level if nominal else -np.inf, level
    return best_cover


@inner
def _gain(hits: float, cover: float, before: float, to_beat: float) -> float:
    ratio = (hits + 1) / ((cover + 1) * before)
    # ln x <= x - 1 spares the logarithm for most conditions.
    return hits * np.log(ratio) if hits * (ratio - 1) > to_beat else 0.0


@kernel
def prune(training: TrainingSet, rule: Records, rows: Ints, by_accuracy: bool) -> Records:
    """The best first part of the rule, by its precision on these rows or by accuracy on them."""
    hits, misses = np.zeros(len(rule) + 1), np.zeros(len(rule) + 1)
    for row in rows:
        counts = hits if training.positive[row] else misses
        counts[matched(rule, training.values[row])] += training.weights[row]
    positive, total = weigh(training, rows)
    covered_hits, covered_misses = positive, total - positive
    best_length, best = len(rule), (positive + 1) / (total + 2)
    for length in range(1, len(rule) + 1):
        covered_hits -= hits[length - 1]
        covered_misses -= misses[length - 1]
        worth = (covered_hits + 1) / (covered_hits + covered_misses + 2)
        if by_accuracy:
            worth = (covered_hits + total - positive - covered_misses) / total
        if worth > best:
            best_length, best = length, worth
    return rule[:best_length]
