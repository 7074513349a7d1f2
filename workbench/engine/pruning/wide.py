"""Members for a table with about as many columns as rows, or more.

A projection of a few random columns is nearly all noise there. These trees split on discriminants
of the columns that tell the classes apart best, or of many columns at once.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.learners.tree_memory import growing_bytes, grown_bytes
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_trees
from workbench.engine.learners.trees.splitting import CART, Rules
from workbench.engine.pruning.oblique import NO_LABEL, TERM, ObliqueTree, only_used, standardise
from workbench.engine.runtime.arrays import Floats, Ints, Records
from workbench.engine.runtime.progress import Progress

_LEAST_COLUMNS = 64
_MOST_ROWS_PER_COLUMN = 3
_MOST_LABELS = 4
_LEAF_SHARE = 0.4
"""Of the rarest class. Smaller leaves would cut a discriminant into strips of noise."""


class WideKind(NamedTuple):
    title: str
    width: int
    focus: float
    """0 draws its inputs at random. More takes the best ones, each by its lead to this power."""
    ridge: float
    """As a share of the inputs' total variance for each row."""


WIDE_KINDS = (
    WideKind("Oblique (best 4)", 4, 1.0, 10.0),
    WideKind("Oblique (best 32)", 32, 0.5, 1.0),
    # With hardly any ridge it cancels what the columns share, such as a spectrum's background.
    WideKind("Oblique (random 256)", 256, 0.0, 1e-5),
)


def is_wide(rows: int, columns: int) -> bool:
    return columns >= _LEAST_COLUMNS and rows <= _MOST_ROWS_PER_COLUMN * columns


def wide_bytes(training: Size, members: int) -> tuple[float, float]:
    """The memory of the members, and what training them takes besides."""
    terms = TERM.itemsize * training.classes * max(kind.width for kind in WIDE_KINDS)
    inputs = int(np.clip(training.label_counts, 1, _MOST_LABELS).sum())
    tallies = 8 * (len(WIDE_KINDS) + 1) * training.classes
    fitting = growing_bytes(training) + training.rows * (8 * inputs + tallies)
    return members * (grown_bytes(training) + terms), fitting


class Inputs(NamedTuple):
    """Each numeric column, and each common label of the others. They know nothing of classes."""

    terms: Records
    scores: Floats
    """(inputs, rows), standardised"""


def standard_inputs(training: Samples) -> Inputs:
    numeric, columns, labels = np.flatnonzero(training.label_counts == 0), [], []
    for column in np.flatnonzero(training.label_counts).tolist():
        cells = training.values[:, column]
        sizes = np.bincount(cells[~np.isnan(cells)].astype(np.int64), minlength=1)
        common = np.argsort(-sizes, kind="stable")[: 1 if len(sizes) < 3 else _MOST_LABELS]
        columns += [column] * len(common)
        labels += common.tolist()
    terms = np.zeros((1, len(numeric) + len(columns)), TERM)
    terms["column"] = np.append(numeric, columns)
    terms["label"] = np.append(np.full(len(numeric), NO_LABEL), labels)
    return Inputs(terms[0], standardise(training.values, terms)[0])


def grow_wide(
    training: Samples, inputs: Inputs, draws: Ints, kind: WideKind, seed: int, progress: Progress
) -> ObliqueTree:
    """Fit a discriminant for each class in the bootstrap, and grow a tree on those."""
    # A row counts once however often it was drawn, which leaves less to luck.
    rows = np.flatnonzero(draws)
    bag = training.without_values(rows)
    shares = bag.weights / bag.weights.sum()
    members = bag.classes == np.unique(bag.classes)[:, None]
    sizes = members @ shares
    targets = (members - sizes[:, None])[: 1 if len(sizes) == 2 else None]
    if kind.focus:
        contrasts = np.zeros((len(draws), len(targets)))
        contrasts[rows] = (targets * shares / np.sqrt(sizes[: len(targets), None])).T
        chosen, scales = _best(np.square(inputs.scores @ contrasts).sum(axis=1), kind)
    else:
        count = len(inputs.terms)
        chosen = np.random.default_rng(seed).choice(count, min(kind.width, count), replace=False)
        scales = np.ones(len(chosen))
    scores = inputs.scores[chosen][:, rows] * scales[:, None]
    centred = scores - scores @ shares[:, None]
    weights = _ridge(centred * np.sqrt(shares), targets * np.sqrt(shares), kind.ridge)
    projections = np.tile(inputs.terms[chosen], (len(weights), 1))
    projections["weight"] *= weights * scales
    projected = replace(bag, weights=bag.weights * draws[rows]).with_values(
        scores.T @ weights.T, np.zeros(len(weights), np.int64)
    )
    least_leaf = max(_LEAF_SHARE * float(projected.weights.sum() * sizes.min()), 1.0)
    rules = Rules(CART, len(weights), least_leaf, NO_DEPTH_LIMIT)
    return only_used(grow_trees(projected, rules, seed, progress), 0, projections)


def _best(spreads: Floats, kind: WideKind) -> tuple[Ints, Floats]:
    """The inputs whose classes' means are most spread, each scaled by its lead over the rest.

    So one that stands out is not drowned by the others, as in nearest shrunken centroids.
    """
    count = min(kind.width, len(spreads) - 1)
    order = np.argpartition(-spreads, count)
    chosen, bar = np.sort(order[:count]), np.sqrt(spreads[order[count]])
    leads = np.sqrt(spreads[chosen]) - bar
    return chosen, (leads / leads.max()) ** kind.focus if leads.max() > 1e-9 else np.ones(count)


def _ridge(inputs: Floats, targets: Floats, share: float) -> Floats:
    """The weights as (targets, inputs), worked out among the inputs or the rows, if fewer."""
    count, rows = inputs.shape
    penalty = (share * np.square(inputs).sum() / rows + 1e-12) * np.eye(min(count, rows))
    if count < rows:
        return np.linalg.solve(inputs @ inputs.T + penalty, inputs @ targets.T).T
    return (inputs @ np.linalg.solve(inputs.T @ inputs + penalty, targets.T)).T
