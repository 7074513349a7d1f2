"""The decision stump: the one two-way test that leaves least entropy, with missing values apart."""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.column_rule import (
    ColumnRule,
    best_column,
    counted_rule,
    counts_by_rank,
    cut_between,
)
from workbench.engine.learners.ranks import Ranked
from workbench.engine.learners.trees.splitting import TIE
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress


def fit_stump(samples: Samples, ranked: Ranked, progress: Progress) -> ColumnRule:
    tests = np.empty(len(samples.label_counts))
    weights = samples.weights / samples.weights.mean()

    def losses(first: int, end: int) -> Floats:
        return _entropies(ranked, first, end, samples.classes, weights, samples.class_count, tests)

    column = best_column(ranked, losses, progress)
    test = tests[column : column + 1]
    routes = (np.arange(samples.label_counts[column]) != test).astype(np.int64)
    cuts = test[:0] if len(routes) else test[~np.isnan(test)]
    return counted_rule(samples, column, cuts, routes)


@kernel
def _entropies(
    ranked: Ranked,
    first: int,
    end: int,
    classes: Ints,
    weights: Floats,
    class_count: int,
    tests: Floats,
) -> Floats:
    """Each column's least entropy. `tests` gets its label or its cut, or NaN for no cut."""
    entropies = np.empty(end - first)
    for column in range(first, end):
        counts = counts_by_rank(ranked, column, classes, weights, class_count)
        known, left = counts[1:].sum(axis=0), np.zeros(class_count)
        by_label = ranked.label_counts[column] > 0
        least, best = _entropy(known, left), 1 if by_label else 0
        for rank in range(1, len(counts) if by_label else len(counts) - 1):
            for label in range(class_count):
                left[label] = counts[rank, label] + (0.0 if by_label else left[label])
            entropy = _entropy(known, left)
            if entropy < least - TIE:
                least, best = entropy, rank
        if by_label:
            tests[column] = best - 1
        else:
            tests[column] = cut_between(ranked, column, best, best + 1) if best else np.nan
        entropies[column - first] = least + _entropy(counts[0], counts[0])
    return entropies


@inner
def _entropy(whole: Floats, part: Floats) -> float:
    """The entropy of a part's classes times its weight, plus the same for the rest of the whole."""
    entropy = inside = outside = 0.0
    for label in range(len(whole)):
        rest = whole[label] - part[label]
        entropy -= _x_log_x(part[label]) + _x_log_x(rest)
        inside, outside = inside + part[label], outside + rest
    return entropy + _x_log_x(inside) + _x_log_x(outside)


@inner
def _x_log_x(x: float) -> float:
    return x * np.log(x) if x > 0 else 0.0
