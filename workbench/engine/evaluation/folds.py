"""Which rows are held out together."""

import numpy as np

from workbench.engine.arrays import Ints
from workbench.engine.data.problem import Problem
from workbench.engine.data.wording import listed
from workbench.engine.errors import UserError
from workbench.engine.native.kernel import kernel


def assign_folds(classes: Ints, groups: Ints | None, count: int, seed: int) -> Ints:
    """Each row's fold, stratified. Without groups these are the folds of Weka's same seed."""
    if groups is not None:
        return _grouped_folds(classes, groups, count, seed)
    folds = np.empty(len(classes), np.int64)
    folds[_weka_order(classes, seed)] = np.arange(len(classes)) % count
    return folds


def separable_parts(problem: Problem, least: int) -> int:
    """Into how many parts the rows can be cut at most. Refuses a table with fewer than `least`."""
    grouped = problem.groups is not None
    parts = len(problem.table_rows if problem.groups is None else np.unique(problem.groups))
    if parts < least:
        what = "groups" if grouped else "rows with a class"
        advice = "Add groups, or choose another group column." if grouped else "Add more rows."
        raise UserError(f"This test needs at least {least} {what}; the table has {parts}. {advice}")
    return parts


def need_variety(problem: Problem) -> None:
    """Refuses rows that are all alike, or all of different classes: no score would mean a thing."""
    if np.bincount(problem.samples.classes).max() < 2:
        raise UserError(
            "Every class has only one row, so no test row can have an example to learn from. "
            "Choose another class column, or add rows."
        )
    for cells in problem.samples.values.T:
        if not (np.isnan(cells).all() or (cells == cells[0]).all()):
            return
    names = listed([column.name for column in problem.predictors])
    raise UserError(
        f"There is nothing to learn from: every predictor is constant or empty ({names}). "
        "Make a column that differs from row to row a predictor."
    )


def inner_folds(problem: Problem, rows: Ints, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Folds within some training rows, as (training, test). Fewer if the rows are too few."""
    groups = None if problem.groups is None else problem.groups[rows]
    folds = assign_folds(problem.samples.classes[rows], groups, count, seed)
    if folds.min() == folds.max():
        raise UserError(
            "A fold would have just one group to learn from, which leaves none to check that on. "
            "Use more folds, or another group column."
        )
    return [(rows[folds != fold], rows[folds == fold]) for fold in np.unique(folds)]


@kernel
def _weka_order(classes: Ints, seed: int) -> Ints:
    """Shuffled by java.util.Random, as its documentation specifies it, then gathered by class."""
    order, state = np.arange(len(classes)), (seed ^ 0x5DEECE66D) & (2**48 - 1)
    for last in range(len(order) - 1, 0, -1):
        bound = last + 1
        while True:
            state = (state * 0x5DEECE66D + 11) & (2**48 - 1)
            bits = state >> 17
            drawn = (bound * bits) >> 31 if bound & last == 0 else bits % bound
            if bound & last == 0 or bits - drawn + last < 2**31:
                break
        order[last], order[drawn] = order[drawn], order[last]
    placed = 0
    while placed < len(order):
        label = classes[order[placed]]
        for position in range(placed, len(order)):
            if classes[order[position]] == label:
                order[placed], order[position] = order[position], order[placed]
                placed += 1
    return order


def _grouped_folds(classes: Ints, groups: Ints, count: int, seed: int) -> Ints:
    """Largest first, each group joins the fold that has least of its classes so far."""
    groups = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(groups)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    turns = shuffled[np.argsort(-sizes[shuffled], kind="stable")]
    bounds = np.concatenate(([0], np.cumsum(sizes)))
    by_group = classes[np.argsort(groups, kind="stable")]
    return _deal_groups(by_group, bounds, turns, np.bincount(classes), count)[groups]


@kernel
def _deal_groups(classes: Ints, bounds: Ints, turns: Ints, class_sizes: Ints, count: int) -> Ints:
    held, sizes = np.zeros((count, len(class_sizes))), np.zeros(count)
    folds = np.empty(len(turns), np.int64)
    for group in turns:
        labels = classes[bounds[group] : bounds[group + 1]]
        best, least = 0, (np.inf, np.inf)
        for fold in range(count):
            crowding = 0.0
            for label in labels:
                crowding += held[fold, label] / class_sizes[label]
            if (crowding, sizes[fold]) < least:
                best, least = fold, (crowding, sizes[fold])
        folds[group] = best
        sizes[best] += len(labels)
        for label in labels:
            held[best, label] += 1
    return folds
