"""Chooses a node's test, by the rules of C4.5, of a random forest, or of CART."""

from typing import Any, NamedTuple

import numpy as np

from workbench.engine.learners.ranks import (
    MISSING_RANK,
    Histogram,
    Ranked,
    empty_histogram,
    sort_by,
    tally,
)
from workbench.engine.learners.trees.model import BY_LABEL, NUMERIC, UNKNOWN
from workbench.engine.learners.trees.screening import (
    MANY_COLUMNS,
    Screen,
    bound_gains,
    empty_screen,
    is_worth_screening,
    tally_columns,
)
from workbench.engine.learners.trees.targets import PARTS, tally_parts
from workbench.engine.native.kernel import inner
from workbench.engine.native.random import draw_into
from workbench.engine.native.vectors import WIDTH
from workbench.engine.runtime.arrays import Floats, Ints, Records

QUINLAN, RANDOM, CART, EXTRA = range(4)

TIE = 1e-6
"""Weights and gains closer than this count as equal, so that rounding decides nothing."""

NO_TEST = -1.0
_TEST = np.dtype([("gain", "f8"), ("split_information", "f8"), ("below", "i8"), ("above", "i8")])


class Rules(NamedTuple):
    method: int
    """QUINLAN: gain ratio. RANDOM: gain. CART: Gini, and two branches for labels too.
    EXTRA: as CART, but each column offers just one cut, at random.
    A continuous target takes the last two, which then lower its squared error."""
    candidates: int
    """How many columns to try. More are tried until one gains."""
    least_leaf: float
    most_depth: int
    least_split: float = 2.0


class Search(NamedTuple):
    """Working space. Classes are renumbered in each node, since deep nodes have few of them."""

    histogram: Histogram
    screen: Screen
    row_classes: Ints
    totals: Floats
    known: Floats
    left: Floats
    label_shares: Floats
    tests: Records
    columns: Ints
    x_log_x: Floats
    class_count: int
    continuous: bool
    parts: Floats
    """(2, rows): for a continuous target, what each of the node's rows weighs in each class."""
    margin: float
    """By how much a column must beat the best so far. Many columns part a small node alike, and
    with no margin the rounding of a continuous target, and so its units, would choose."""


def empty_search(ranked: Ranked, class_count: int, rules: Rules, continuous: bool) -> Search:
    columns, rows = ranked.ranks.shape
    wholes = np.arange(rows + 1.0)
    totals, known, left = np.zeros((3, class_count))
    return Search(
        empty_histogram(ranked, class_count),
        empty_screen(ranked, class_count, 0 if rules.method == EXTRA else rules.candidates),
        np.zeros(rows, np.uint32),
        totals,
        known,
        left,
        np.empty(ranked.label_counts.max() + 1),
        np.empty(columns, _TEST),
        np.arange(columns),
        wholes * np.log2(np.maximum(wholes, 1)),
        class_count,
        continuous,
        np.empty((PARTS, rows if continuous else 0)),
        TIE if continuous else 0.0,
    )


@inner
def choose_test(
    search: Search,
    ranked: Ranked,
    rules: Rules,
    node: Any,
    classes: int,
    rows: Ints,
    weights: Floats,
    state: Ints,
    free_routes: Ints,
) -> None:
    """Give `node` its best test, if any. Expects the node's `row_classes` and `totals`."""
    columns, tests, screen = search.columns, search.tests, search.screen
    gini, wanted = rules.method == CART, min(rules.candidates, len(columns))
    best, best_gain = -1, -TIE if gini else TIE
    # Among many columns, one of the first often parts a small node perfectly.
    enough = np.inf
    if wanted >= MANY_COLUMNS and rules.method != QUINLAN:
        enough = _impurity(search, classes, node.weight, gini) - TIE
    screened = wanted - wanted % WIDTH if is_worth_screening(screen, len(rows)) else 0
    for tried in range(len(columns)):
        lane = tried % WIDTH
        if (tried >= wanted and best >= 0) or (lane == 0 and best_gain > enough):
            break
        batch = 1 if tried >= screened else 0 if lane else WIDTH
        for place in range(tried, tried + batch if rules.method != QUINLAN else 0):
            draw_into(columns, place, len(columns), state)
        if batch == WIDTH:
            _screen(search, ranked, rules, columns[tried:], classes, rows, weights, node.weight)
        column = columns[tried]
        test, nominal = tests[column], ranked.label_counts[column] > 0
        if tried < screened and _is_ruled_out(search, rules, lane, nominal, best_gain, node.weight):
            if rules.method == QUINLAN:
                test.gain = NO_TEST
            continue
        bins = tally_node(search, ranked, column, rows, weights, classes)
        known = set_missing_aside(search, classes)
        if nominal and not gini:
            _branch_by_label(search, rules, test, bins, classes, known, node.weight)
        else:
            if nominal:
                _order_labels(search, bins, classes)
            _cut_in_two(search, rules, test, bins, classes, known, node.weight)
        if test.gain > best_gain:
            best, best_gain = column, test.gain + search.margin
            if nominal and gini:
                route_labels(search, bins, test.below, free_routes[: ranked.label_counts[column]])
    if rules.method == QUINLAN:
        best = _best_ratio(tests, ranked)
    if best >= 0:
        _install(node, ranked, rules, best, tests[best])


@inner
def tally_node(
    search: Search, ranked: Ranked, column: int, rows: Ints, weights: Floats, classes: int
) -> int:
    """Fill the histogram with the node's rows, and return how many ranks are occupied."""
    if search.continuous:
        return tally_parts(search.histogram, ranked, column, rows, search.parts)
    return tally(search.histogram, ranked, column, rows, search.row_classes, weights, classes)


@inner
def _screen(
    search: Search,
    ranked: Ranked,
    rules: Rules,
    columns: Ints,
    classes: int,
    rows: Ints,
    weights: Floats,
    weight: float,
) -> None:
    """Bound the gains of the first sixteen of these columns."""
    screen, totals = search.screen, search.totals
    for part in range(PARTS if search.continuous else 1):
        own = search.parts[part] if search.continuous else weights
        cells = screen.cells[part * WIDTH :]  # Every row's class is 0 if there are parts.
        tally_columns(cells, ranked, columns, rows, search.row_classes, own, classes)
    # Missing values lower C4.5's limit on a side, so it is only known to lie between these.
    limit = _least_side(search, rules, weight)
    least, most = min(rules.least_leaf, 25.0), max(rules.least_leaf, limit)
    if rules.method == CART:  # A constant gives each measure a loop of its own.
        bound_gains(screen, totals, classes, weight, least, most, True)
    else:
        bound_gains(screen, totals, classes, weight, least, most, False)


@inner
def _is_ruled_out(
    search: Search, rules: Rules, lane: int, nominal: bool, best_gain: float, weight: float
) -> bool:
    """Whether a screened column is sure to make no difference to the choice."""
    screen = search.screen
    if rules.method != QUINLAN:
        return bool((screen.label_gains[lane] if nominal else screen.gains[lane]) < best_gain)
    # In C4.5 every test counts towards the average gain, unless it cannot pay for naming its cut.
    cuts = max(int(screen.cuts[lane]), 1)
    return not nominal and bool(screen.gains[lane] < search.x_log_x[cuts] / cuts / weight)


@inner
def _least_side(search: Search, rules: Rules, known: float) -> float:
    """The weight that each side of a cut must have."""
    if rules.method == QUINLAN and 0.1 * known / search.class_count > rules.least_leaf:
        return min(0.1 * known / search.class_count, 25.0)
    return rules.least_leaf


@inner
def _impurity(search: Search, classes: int, weight: float, gini: bool) -> float:
    """That of the whole node, which is the most that a test can gain."""
    for label in range(classes):
        search.known[label] = search.totals[label]
    return gini - _purity_unsplit(search, classes, weight, gini) / weight


@inner
def set_missing_aside(search: Search, classes: int) -> float:
    weight = 0.0
    for label in range(classes):
        search.known[label] = search.totals[label] - search.histogram.cells[MISSING_RANK + label]
        search.histogram.cells[MISSING_RANK + label] = 0.0
        weight += search.known[label]
    return weight


@inner
def _x_log_x(x: float, table: Floats) -> float:
    whole = np.int64(x)
    if whole == x and np.uint64(whole) < np.uint64(len(table)):
        return table[np.uint64(whole)]  # type: ignore[no-any-return]
    return x * np.log2(x) if x > TIE else 0.0


@inner
def _term(weight: float, gini: bool, table: Floats) -> float:
    """One class's part in `_purity`."""
    return weight * weight if gini else _x_log_x(weight, table)


@inner
def _purity(terms: float, weight: float, gini: bool, table: Floats) -> float:
    """Minus weight times impurity, but for a part that every split of the node shares."""
    return terms / weight if gini else terms - _x_log_x(weight, table)


@inner
def _purity_unsplit(search: Search, classes: int, known: float, gini: bool) -> float:
    terms = 0.0
    for label in range(classes):
        terms += _term(search.known[label], gini, search.x_log_x)
    return _purity(terms, known, gini, search.x_log_x)


@inner
def _cut_in_two(
    search: Search, rules: Rules, test: Any, bins: int, classes: int, known: float, weight: float
) -> None:
    """Try a cut after each occupied rank."""
    cells, occupied = search.histogram.cells, search.histogram.occupied
    table, gini, least = search.x_log_x, rules.method == CART, _least_side(search, rules, known)
    for label in range(classes):
        search.left[label] = 0.0
    cuts, left_weight, best, best_cut, best_left = 0, 0.0, -np.inf, 0, 0.0
    for cut in range(bins):
        left_terms = right_terms = 0.0
        for label in range(classes):
            cell = np.uint64(occupied[cut] * classes + label)
            left = search.left[label] + cells[cell]
            left_weight += cells[cell]
            search.left[label], cells[cell] = left, 0.0
            left_terms += _term(left, gini, table)
            right_terms += _term(search.known[label] - left, gini, table)
        right_weight = known - left_weight
        if min(left_weight, right_weight) > least - TIE and cut < bins - 1:
            cuts += 1
            purity = _purity(left_terms, left_weight, gini, table)
            purity += _purity(right_terms, right_weight, gini, table)
            if purity > best + TIE * weight:
                best, best_cut, best_left = purity, cut, left_weight
    test.gain = NO_TEST
    if cuts == 0:
        return
    test.gain = (best - _purity_unsplit(search, classes, known, gini)) / weight
    test.below, test.above = occupied[best_cut], occupied[best_cut + 1]
    if rules.method == QUINLAN:
        test.gain -= np.log2(cuts) / weight  # the cost of naming one cut among them
        if test.gain < TIE:
            test.gain = NO_TEST
        sizes = _x_log_x(best_left, table) + _x_log_x(known - best_left, table)
        test.split_information = _split_information(sizes, known, weight, table)


@inner
def _rank_at_most(levels: Floats, low: int, high: int, value: float) -> int:
    """The greatest rank from `low` to before `high` whose level is at most `value`."""
    while high - low > 1:
        probe = (low + high) // 2
        low, high = (probe, high) if levels[probe] <= value else (low, probe)
    return low


@inner
def _branch_by_label(
    search: Search, rules: Rules, test: Any, bins: int, classes: int, known: float, weight: float
) -> None:
    cells, table = search.histogram.cells, search.x_log_x
    terms, sizes, large_branches = 0.0, 0.0, 0
    for rank in search.histogram.occupied[:bins]:
        size = 0.0
        for label in range(classes):
            cell = np.uint64(rank * classes + label)
            size += cells[cell]
            terms += _x_log_x(cells[cell], table)
            cells[cell] = 0.0
        sizes += _x_log_x(size, table)
        large_branches += size > rules.least_leaf - TIE
    test.gain = NO_TEST
    if large_branches >= 2:
        test.gain = max(terms - sizes - _purity_unsplit(search, classes, known, False), 0) / weight
        test.split_information = _split_information(sizes, known, weight, table)


@inner
def _split_information(sizes: float, known: float, weight: float, table: Floats) -> float:
    """The entropy of the branches' sizes, with the missing values as one more branch."""
    return (_x_log_x(weight, table) - sizes - _x_log_x(weight - known, table)) / weight


@inner
def _order_labels(search: Search, bins: int, classes: int) -> None:
    """Order labels by their share of the commonest class. For two, the best subset is a cut."""
    cells, occupied, shares = search.histogram.cells, search.histogram.occupied, search.label_shares
    commonest = 0
    for label in range(classes):
        commonest = label if search.totals[label] > search.totals[commonest] else commonest
    for rank in occupied[:bins]:
        size = 0.0
        for label in range(classes):
            size += cells[rank * classes + label]
        shares[rank] = cells[rank * classes + commonest] / size
        if search.continuous:  # Equal means must stay equal in any units.
            shares[rank] = np.rint(shares[rank] / TIE)
    sort_by(occupied[:bins], shares)


@inner
def route_labels(search: Search, bins: int, last_left: int, routes: Ints) -> None:
    routes[:] = UNKNOWN
    branch = 0
    for rank in search.histogram.occupied[:bins]:
        routes[rank - 1] = branch
        branch |= rank == last_left


@inner
def _best_ratio(tests: Records, ranked: Ranked) -> int:
    """The best gain ratio among the tests of at least average gain."""
    # Columns with nearly a label a row gain much by chance; they do not count towards the average.
    many = 0.3 * ranked.ranks.shape[1]
    only_such = True
    for labels in ranked.label_counts:
        only_such &= labels >= many
    summed, counted = 0.0, 0
    for column in range(len(tests)):
        if tests[column].gain >= 0 and (only_such or ranked.label_counts[column] < many):
            summed += tests[column].gain
            counted += 1
    best, best_ratio = -1, 0.0
    for column in range(len(tests) if counted else 0):
        test = tests[column]
        if test.gain >= summed / counted - 1e-3 and test.split_information > TIE:
            ratio = test.gain / test.split_information
            if ratio > best_ratio + TIE:
                best, best_ratio = column, ratio
    return best


@inner
def _install(node: Any, ranked: Ranked, rules: Rules, column: int, test: Any) -> None:
    node.column, node.branches, node.route = column, 2, NUMERIC
    if ranked.label_counts[column] == 0:
        levels = ranked.levels[ranked.starts[column] :]
        middle = levels[test.below] / 2 + levels[test.above] / 2
        between = levels[test.below] <= middle < levels[test.above]  # but for rounding
        node.threshold = middle if between else levels[test.below]
        if rules.method == QUINLAN:  # lowered to a value that occurs in the training rows
            node.threshold = levels[_rank_at_most(levels, test.below, test.above, node.threshold)]
    elif rules.method == CART:
        node.route = 0  # the start of `free_routes`; the caller knows where that is
    else:
        node.branches, node.route = ranked.label_counts[column], BY_LABEL
