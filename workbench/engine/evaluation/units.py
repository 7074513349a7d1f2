"""How many independent rows a test is worth. Twenty rows of one tank may be worth only one."""

import numpy as np

from workbench.engine.runtime.arrays import Ints


def design_effect(classes: Ints, groups: Ints | None) -> float:
    """Return how many of these rows are worth one independent row.

    It is Kish's design effect. A group's errors go together as far as its rows share both their
    class and their prediction, and the second is taken to be as likely as the first.
    """
    if groups is None:
        return 1.0
    groups = np.unique(groups, return_inverse=True)[1]
    sizes, rows = np.bincount(groups).astype(np.float64), len(groups)
    cells = np.unique(groups * (classes.max() + 1) + classes, return_counts=True)[1]
    pairs, by_chance = sizes @ (sizes - 1), np.square(np.bincount(classes) / rows).sum()
    if not pairs:
        return 1.0
    alike = cells @ (cells - 1.0) / pairs
    correlation = max(alike - by_chance, 0) / (1 - by_chance) if by_chance < 1 else 1.0
    return float(1 + pairs / rows * correlation**2)


def units_of_mean_recall(sizes: Ints) -> float:
    """The rows of which one share is as uncertain as the mean of these classes' shares."""
    return float(len(sizes) ** 2 / (1 / sizes).sum())


def units_of_auc(sizes: Ints, auc: float) -> float:
    """The rows of which a share is as uncertain as this AUC, by Hanley and McNeil's variance.

    The numerator of that variance takes both sides as equally large, so that neither is special.
    """
    rows = sizes.sum()
    spread = 1 + (rows / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
    pairs = sizes * np.maximum(rows - sizes, 1.0)
    # The AUCs of two classes are one and the same, so their mean is no surer than either.
    return float(len(sizes) ** 2 / (2 * spread / pairs).sum())
