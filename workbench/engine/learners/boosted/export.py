"""Turns trees that test bins into trees that test the table's own values."""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.boosted.bins import Binned
from workbench.engine.learners.boosted.gradients import for_each_class
from workbench.engine.learners.boosted.growth import Grown
from workbench.engine.learners.trees.model import NODE, NUMERIC, SHARE, UNKNOWN, Trees
from workbench.engine.runtime.arrays import Ints


def as_trees(trees: Grown, binned: Binned, samples: Samples) -> Trees:
    """In the result, a missing value is minus infinity or one more label."""
    sizes, grown, steps = trees
    roots, classes = np.cumsum(sizes) - sizes, samples.output_count
    nodes, is_leaf = np.zeros(len(grown), NODE), grown["child"] == 0
    nodes["weight"], nodes["route"] = grown["rows"], NUMERIC
    nodes["end_share"] = classes * np.cumsum(is_leaf)
    nodes["first_share"] = nodes["end_share"] - classes * is_leaf
    shares = np.empty((len(steps), classes), SHARE)
    shares["label"], shares["share"] = (
        np.arange(classes),
        for_each_class(steps.astype(np.float64), classes),
    )

    splits = np.flatnonzero(~is_leaf)
    columns, cuts = grown["column"][splits].astype(np.int64), grown["cut"][splits]
    nodes["column"][splits], nodes["branches"][splits] = binned.sources[columns], 2
    nodes["child"][splits] = (grown["child"] + np.repeat(roots, sizes))[splits]
    numeric = samples.label_counts[binned.sources[columns]] == 0
    nodes["threshold"][splits[numeric]] = binned.edges[columns[numeric], cuts[numeric]]
    routes: list[Ints] = [np.empty(0, np.int8)]
    used = 0
    for column in np.unique(columns[~numeric]):
        distinct, places = np.unique(cuts[columns == column], return_inverse=True)
        sides = _sides(binned, column, distinct)
        nodes["route"][splits[columns == column]] = used + places * sides.shape[1]
        routes.append(sides.ravel())
        used += sides.size
    return Trees(roots, nodes, shares.ravel(), np.concatenate(routes), classes)


def _sides(binned: Binned, column: int, cuts: Ints) -> Ints:
    """For each cut, the branch of each label."""
    if not binned.unordered[column]:
        return (binned.label_values[column] > binned.edges[column, cuts, None]).astype(np.int8)
    size = binned.sizes[column]
    label_bins = np.arange(1, size + 1) % size
    is_seen = np.bincount(binned.bins[:, column], minlength=size)[label_bins] > 0
    return np.where(is_seen, 1 - (cuts[:, None] >> label_bins & 1), UNKNOWN).astype(np.int8)
