"""Oblique trees, which may also split on projections: weighted sums of a few columns.

Random projections follow Breiman's Forest-RC (2001). Fitted ones are Fisher's discriminant between
two random classes.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples, ScaledColumn
from workbench.engine.data.table import Column, Kind
from workbench.engine.data.wording import signed
from workbench.engine.learners.outline import Node, Outline
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_trees
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import CART, Rules
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Floats, Ints, Records
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, shaped
from workbench.engine.storage.registry import stored

TERM = np.dtype([("column", "i8"), ("label", "i8"), ("centre", "f8"), ("weight", "f8")])
"""weight * (value - centre), or 0 if it is missing. With a label, the value is its indicator."""
NO_LABEL = -1

_SAMPLE = 400
_RIDGE = 0.01
_BLOCK = 4096
_TILE = 128
_FARTHEST = 1e300


class ObliqueKind(NamedTuple):
    title: str
    projections: int
    width: int
    fitted: bool
    tried: float
    """The share of columns and projections that a split tries. 0 means the root of their number."""


@stored("blended-tree", renamed={"blends": "projections"})
class ObliqueTree(NamedTuple):
    """A tree whose columns are `columns` of the table, and then the projections."""

    columns: Ints
    projections: Records
    """(projections, terms) of TERM"""
    tree: Trees

    def outputs(self, values: Floats) -> Floats:
        shares = np.empty((len(values), self.tree.class_count))
        for first in range(0, len(values), _BLOCK):  # a block stays in the cache
            block = slice(first, first + _BLOCK)
            shares[block] = self.tree.outputs(_widen(values[block], self.columns, self.projections))
        return shares

    @property
    def leaves(self) -> int:
        return self.tree.leaves

    @property
    def columns_used(self) -> Ints:
        return np.append(self.columns, self.projections["column"][self.projections["weight"] != 0])

    def outline(self, words: Vocabulary) -> Outline:
        """Describe the tree, with each projection's formula and its largest terms."""
        names = [f"Projection {number + 1}" for number in range(len(self.projections))]
        columns = [words.columns[column] for column in self.columns]
        columns += [ScaledColumn(Column(name, Kind.NUMERIC, np.empty(0))) for name in names]
        plain = self.tree.outline(words._replace(columns=columns))

        def describe(place: int) -> Node:
            node = plain.node(place)
            projection = int(self.tree.nodes["column"][place]) - len(self.columns)
            if not node.branches or projection < 0:
                return node
            terms = _largest_first(self.projections[projection], words)
            return node._replace(terms=(f"Splits on {names[projection]}:", *terms))

        definitions = tuple(
            f"{name} = {_formula(terms, words)}"
            for name, terms in zip(names, self.projections, strict=True)
        )
        return plain._replace(node=describe, definitions=definitions)

    def as_text(self, words: Vocabulary) -> str:
        return self.outline(words).as_text()

    def check_model(self, labels: Ints, classes: int) -> None:
        shaped(self.columns, "i8", None)
        shaped(self.projections, TERM, None, None)
        indices(self.columns, len(labels))
        indices(self.projections["column"], len(labels))
        self.tree.check_model(np.pad(labels[self.columns], (0, len(self.projections))), classes)


def _in_own_units(terms: Records, words: Vocabulary) -> Iterator[tuple[float, str, float]]:
    """Yield the weight, the name and the centre of each term that counts."""
    for place, label, centre, weight in terms[terms["weight"] != 0].tolist():
        if label == NO_LABEL:
            column, offset, scale = words.columns[place]
            yield weight / scale, column.name, offset + scale * centre
        else:
            yield weight, f"[{words.test(place, '=', label)}]", centre


def _formula(terms: Records, words: Vocabulary) -> str:
    text = " ".join(
        f"{signed(weight, 4)} × ({name} {signed(-centre, 6)})"
        for weight, name, centre in _in_own_units(terms, words)
    )
    return text.removeprefix("+ ")


def _largest_first(terms: Records, words: Vocabulary) -> list[str]:
    """A term is large if it varies much among the rows, whatever its column's unit."""
    spreads = np.ones(len(terms)) if words.spreads is None else words.spreads[terms["column"]]
    labelled = terms["label"] != NO_LABEL
    shares = terms["centre"][labelled]
    spreads[labelled] = np.sqrt(abs(shares * (1 - shares)))
    ranked = terms[np.argsort(-abs(terms["weight"]) * spreads, kind="stable")]
    return [f"{signed(weight, 3)} × {name}" for weight, name, _ in _in_own_units(ranked, words)]


def grow_oblique(bag: Samples, kind: ObliqueKind, seed: int, progress: Progress) -> ObliqueTree:
    """Draw projections, and grow a tree on them and the columns."""
    projections, columns = _draw_projections(bag, kind, seed), len(bag.label_counts)
    wide = replace(
        bag,
        values=_widen(bag.values, np.arange(columns), projections),
        label_counts=np.pad(bag.label_counts, (0, len(projections))),
    )
    total = columns + len(projections)
    candidates = int(kind.tried * total) or math.isqrt(total)
    tree = grow_trees(wide, Rules(CART, candidates, 1.0, NO_DEPTH_LIMIT), seed, progress)
    return only_used(tree, columns, projections)


def only_used(tree: Trees, columns: int, projections: Records) -> ObliqueTree:
    """Keep what the tree splits on. It grew on so many of the table's columns, then projections."""
    tests, nodes = tree.nodes["branches"] > 0, tree.nodes["column"]
    used, nodes[tests] = np.unique(nodes[tests].astype(np.int64), return_inverse=True)
    return ObliqueTree(used[used < columns], projections[used[used >= columns] - columns], tree)


def _draw_projections(bag: Samples, kind: ObliqueKind, seed: int) -> Records:
    random, columns = np.random.default_rng(seed), len(bag.label_counts)
    inputs = np.maximum(bag.label_counts - 1, 1).sum()
    terms = np.zeros((kind.projections, min(kind.width, inputs)), TERM)
    shape, distinct = terms.shape, min(terms.shape[1], columns)
    drawn = [random.choice(columns, distinct, replace=False) for _ in terms]
    terms["column"] = chosen = np.array(drawn)[:, np.arange(shape[1]) % distinct]
    rows = random.choice(len(bag.classes), _SAMPLE, p=bag.weights / bag.weights.sum())
    examples = np.nan_to_num(bag.values[random.choice(rows, shape), chosen])
    terms["label"] = np.where(bag.label_counts[chosen] > 0, examples, NO_LABEL)
    scores = standardise(bag.values[rows], terms)
    if kind.fitted:
        terms["weight"] *= _discriminants(scores, bag.classes[rows], random)
    else:
        terms["weight"] *= random.normal(size=shape)
    return terms


def _discriminants(scores: Floats, classes: Ints, random: np.random.Generator) -> Floats:
    """For each projection, the ridge regression that tells a random class from another."""
    first = classes == random.choice(classes, (len(scores), 1))
    other = (random.random(first.shape) - first).argmax(axis=1)
    sides = first - 1.0 * (classes == classes[other, None])
    taken = np.abs(sides)[:, None]
    count = np.maximum(taken.sum(axis=2, keepdims=True), 1)
    centred = (scores - scores @ taken.mT / count) * taken
    spread = centred @ centred.mT + _RIDGE * count * np.eye(scores.shape[1])
    return np.linalg.solve(spread, centred @ sides[:, :, None])[:, :, 0].astype(np.float64)


@inner
def _offset(cell: float, label: int, centre: float) -> float:
    value = cell if label == NO_LABEL else 1.0 * (cell == label)
    return 0.0 if np.isnan(cell) else value - centre


@kernel
def standardise(values: Floats, terms: Records) -> Floats:
    """Give each term mean 0 and deviation 1 on these rows. Returns (projections, terms, rows)."""
    scores = np.empty((*terms.shape, len(values)))
    for projection in range(terms.shape[0]):
        for position in range(terms.shape[1]):
            term, line = terms[projection, position], scores[projection, position]
            mean, known, squares = 0.0, 0, 0.0
            for row in values:
                if not np.isnan(row[term["column"]]):
                    known += 1
                    mean += (_offset(row[term.column], term.label, term.centre) - mean) / known
            term["centre"] = mean
            for place in range(len(line)):
                line[place] = _offset(values[place, term.column], term.label, term.centre)
                squares += line[place] ** 2 / len(line)
            term["weight"] = squares**-0.5 if 0 < squares < np.inf else 0.0
            for place in range(len(line)):
                line[place] = line[place] * term["weight"] if term["weight"] else 0.0
    return scores


@kernel
def _widen(values: Floats, columns: Ints, projections: Records) -> Floats:
    wide = np.empty((len(values), len(columns) + len(projections)))
    # A few rows at a time are turned on their side, so that each term is one vectorised loop.
    tile, totals = np.empty((values.shape[1], _TILE)), np.empty(_TILE)
    turned = np.full(values.shape[1], -1)
    for first in range(0, len(values), _TILE):
        rows, lines = values[first : first + _TILE], wide[first : first + _TILE]
        _fill(rows, columns, projections, lines, tile, totals, turned, first)
    return wide


@inner
def _fill(
    rows: Floats,
    columns: Ints,
    projections: Records,
    lines: Floats,
    tile: Floats,
    totals: Floats,
    turned: Ints,
    stamp: int,
) -> None:
    for row in range(len(rows)):
        for position in range(len(columns)):
            lines[row, position] = rows[row, np.uint64(columns[position])]
    for projection in range(projections.shape[0]):
        totals[:] = 0.0
        for position in range(projections.shape[1]):
            term = projections[projection, position]
            cells, label, centre, weight = tile[term.column], term.label, term.centre, term.weight
            for row in range(len(rows) if turned[term.column] != stamp else 0):
                cells[row] = rows[row, np.uint64(term.column)]
            turned[term.column] = stamp
            for row in range(len(rows)):
                totals[row] += weight * _offset(cells[row], label, centre)
        for row in range(len(rows)):
            far = not abs(totals[row]) < _FARTHEST
            lines[row, len(columns) + projection] = np.nan if far else totals[row]
