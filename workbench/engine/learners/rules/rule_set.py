"""The rules for one class: built, optimised and thinned by description length."""

from typing import NamedTuple

import numpy as np

from workbench.engine.learners.rules.rule import CONDITION, TrainingSet, grow, prune, select, weigh
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.native.random import draw_into
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Records

_SURPLUS_BITS = 64


class _Ledger(NamedTuple):
    """Keeps the description length of a rule set up to date as rules come and go."""

    times_covered: Ints
    sums: Floats
    """The weight covered, the positive part of it, and the bits of the rules."""
    positive: float
    total: float
    possible_conditions: float


@kernel
def learn_rules(
    training: TrainingSet,
    rows: Ints,
    possible_conditions: float,
    passes: int,
    state: Ints,
    stop: Bools,
) -> tuple[Records, Ints]:
    """Learn the rules for one class. Return all their conditions, and where each rule ends."""
    positive, total = weigh(training, rows)
    times_covered = np.zeros(len(training.weights), np.int64)
    ledger = _Ledger(times_covered, np.zeros(3), positive, total, possible_conditions)
    rules, covers = [np.empty(0, CONDITION) for _ in range(0)], [rows for _ in range(0)]
    for optimising in range(passes + 1):
        left, position, least_bits = rows, 0, _bits(ledger)
        while weigh(training, left)[0] > 0 and not is_set(stop):
            growing, pruning = _split(training, left, state)
            fresh = grow(training, np.empty(0, CONDITION), growing)
            if position < len(rules):
                _enter(ledger, training, rules[position], covers[position], -1)
                rule = _best_variant(
                    ledger, training, rules[position], fresh, rows, growing, pruning
                )
                rules[position] = rule
                covers[position] = select(training.values, rule, rows, True)
                _enter(ledger, training, rule, covers[position], 1)
                least_bits = _bits(ledger)
            else:
                rule = prune(training, fresh, pruning, False)
                cover = select(training.values, rule, rows, True)
                hits, covered = _enter(ledger, training, rule, cover, 1)
                least_bits = min(least_bits, _bits(ledger))
                useless = len(rule) == 0 or hits <= covered / 2 + 1e-9
                if useless or _bits(ledger) > least_bits + _SURPLUS_BITS:
                    _enter(ledger, training, rule, cover, -1)
                    break
                rules.append(rule)
                covers.append(cover)
            left = select(training.values, rule, left, False)
            position += 1
        if optimising or passes == 0:
            rules, covers = _thinned(ledger, training, rules, covers)

    ends, count = np.empty(len(rules), np.int64), 0
    for position in range(len(rules)):
        count = ends[position] = count + len(rules[position])
    conditions = np.empty(count, CONDITION)
    for position, rule in enumerate(rules):
        for offset in range(len(rule)):
            conditions[ends[position] - len(rule) + offset] = rule[offset]
    return conditions, ends


@kernel
def _thinned(
    ledger: _Ledger, training: TrainingSet, rules: list[Records], covers: list[Ints]
) -> tuple[list[Records], list[Ints]]:
    """Without the rules that cost more bits than they save, tried from the last to the first."""
    kept = np.empty(len(rules), np.bool_)
    for position in range(len(rules) - 1, -1, -1):
        with_it = _bits(ledger)
        _enter(ledger, training, rules[position], covers[position], -1)
        kept[position] = _bits(ledger) > with_it
        if kept[position]:
            _enter(ledger, training, rules[position], covers[position], 1)
    positions = [position for position in range(len(rules)) if kept[position]]
    return [rules[position] for position in positions], [covers[position] for position in positions]


@kernel
def _split(training: TrainingSet, rows: Ints, state: Ints) -> tuple[Ints, Ints]:
    """Two thirds of each class at random to grow on, and a third to prune on."""
    rows = rows.copy()
    growing, pruning = np.empty_like(rows), np.empty_like(rows)
    seen, grown, pruned = np.zeros(2, np.int64), 0, 0
    for position in range(len(rows)):
        draw_into(rows, position, len(rows), state)
        row = growing[grown] = pruning[pruned] = rows[position]
        side = int(training.positive[row])
        seen[side] += 1
        pruned += seen[side] % 3 == 0
        grown = position + 1 - pruned
    return growing[:grown], pruning[:pruned]


@kernel
def _best_variant(
    ledger: _Ledger,
    training: TrainingSet,
    rule: Records,
    fresh: Records,
    rows: Ints,
    growing: Ints,
    pruning: Ints,
) -> Records:
    """The rule, its revision or its replacement. The ledger holds all the other rules."""
    count = 0
    for row in pruning:  # rows that other rules cover cannot tell the variants apart
        pruning[count] = row
        count += ledger.times_covered[row] == 0
    revised = prune(training, grow(training, rule, growing), pruning[:count], True)
    best, least_bits = rule, np.inf
    for variant in (rule, revised, prune(training, fresh, pruning[:count], True)):
        cover = select(training.values, variant, rows, True)
        _enter(ledger, training, variant, cover, 1)
        if len(variant) and _bits(ledger) < least_bits - 1e-9:
            best, least_bits = variant, _bits(ledger)
        _enter(ledger, training, variant, cover, -1)
    return best


@inner
def _enter(
    ledger: _Ledger, training: TrainingSet, rule: Records, cover: Ints, sign: int
) -> tuple[float, float]:
    """Add (1) or remove (-1) a rule. Return the positive and whole weight that it alone covers."""
    hits = covered = 0.0
    for row in cover:
        alone = ledger.times_covered[row] == (sign < 0)
        ledger.times_covered[row] += sign
        covered += alone * training.weights[row]
        hits += alone * training.weights[row] * training.positive[row]
    ledger.sums[0] += sign * covered
    ledger.sums[1] += sign * hits
    ledger.sums[2] += sign * _rule_bits(len(rule), ledger.possible_conditions)
    return hits, covered


@inner
def _subset_bits(size: float, chosen: float, rate: float) -> float:
    """The bits that name `chosen` of `size` things, each expected at this rate."""
    if size < 1e-9:
        return 0.0
    rate = min(max(rate, 1e-12), 1 - 1e-12)
    return float(-chosen * np.log2(rate) - (size - chosen) * np.log2(1 - rate))


@inner
def _rule_bits(length: int, possible: float) -> float:
    if length == 0:
        return 0.0
    length_bits = np.log2(length) + (2 * np.log2(np.log2(length)) if length > 1 else 0.0)
    # Halved, as in Cohen (1995), since conditions are partly redundant.
    return float(length_bits + _subset_bits(possible, length, length / possible)) / 2


@inner
def _bits(ledger: _Ledger) -> float:
    """The rules' bits, and those of their exceptions as in Quinlan (1995)."""
    covered, hits, bits = ledger.sums[0], ledger.sums[1], ledger.sums[2]
    uncovered, wrong, missed = ledger.total - covered, covered - hits, ledger.positive - hits
    expected_wrong = ledger.positive / ledger.total * (wrong + missed)
    if covered > uncovered:
        bits += _subset_bits(covered, wrong, expected_wrong / covered)
        bits += _subset_bits(uncovered, missed, missed / uncovered)
    else:
        bits += _subset_bits(covered, wrong, wrong / covered)
        bits += _subset_bits(uncovered, missed, (wrong + missed - expected_wrong) / uncovered)
    return float(bits)
