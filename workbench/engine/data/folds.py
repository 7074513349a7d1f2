"""Deals rows into folds that keep the classes' shares, and keep groups whole."""

import numpy as np

from workbench.engine.native.kernel import kernel
from workbench.engine.runtime.arrays import Ints


def assign_folds(classes: Ints, groups: Ints | None, count: int, seed: int) -> Ints:
    """Each row's fold, stratified. Without groups these are the folds of Weka's same seed."""
    if groups is not None:
        return _grouped_folds(classes, groups, count, seed)
    folds = np.empty(len(classes), np.int64)
    folds[_weka_order(classes, seed)] = np.arange(len(classes)) % count
    return folds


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
