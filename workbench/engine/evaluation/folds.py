"""Whether a table can be cut into folds at all, and the folds within its training rows."""

import numpy as np

from workbench.engine.data.folds import assign_folds
from workbench.engine.data.problem import Problem
from workbench.engine.data.wording import listed
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.errors import UserError


def separable_parts(problem: Problem, least: int) -> int:
    """Return the number of groups, or of rows without groups. Refuse fewer than `least`."""
    grouped = problem.groups is not None
    parts = len(problem.table_rows if problem.groups is None else np.unique(problem.groups))
    if parts < least:
        what = "groups" if grouped else f"rows with a {problem.target.task.truth_noun}"
        advice = "Add groups, or choose another group column." if grouped else "Add more rows."
        raise UserError(f"This test needs at least {least} {what}; the table has {parts}. {advice}")
    return parts


def need_variety(problem: Problem) -> None:
    """Refuse rows that are all alike or all of different classes, as no score would be valid."""
    if problem.target.labels and np.bincount(problem.samples.classes).max() < 2:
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
    """Split these rows into (training, test) folds. Too few rows give fewer folds."""
    folds = _folds_within(problem, rows, count, seed)
    if folds.min() == folds.max():
        raise UserError(
            "A fold would have just one group to learn from, which leaves none to check that on. "
            "Use more folds, or another group column."
        )
    return [(rows[folds != fold], rows[folds == fold]) for fold in np.unique(folds)]


def random_parts(problem: Problem, rows: Ints, count: int, seed: int) -> list[Ints]:
    """Cut these rows into stratified parts that keep groups whole."""
    folds = _folds_within(problem, rows, count, seed)
    # Folds come out in a pattern (the largest group is always in the first), so shuffle their uses.
    return [rows[folds == fold] for fold in np.random.default_rng(seed).permutation(count)]


def _folds_within(problem: Problem, rows: Ints, count: int, seed: int) -> Ints:
    groups = None if problem.groups is None else problem.groups[rows]
    return assign_folds(problem.samples.without_values(rows).classes, groups, count, seed)
