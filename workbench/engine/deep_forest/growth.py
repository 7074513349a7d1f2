"""Grows a cascade layer by layer, for as long as the held-out accuracy rises.

The rows are split into folds once. Each forest leaves one fold out, so every row is described and
scored by forests that never saw it, and nothing is fitted a second time for that.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.data.folds import assign_folds
from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.deep_forest.model import Cascade, Team, scanned, widened
from workbench.engine.deep_forest.options import CascadeOptions
from workbench.engine.deep_forest.scanning import grow_scanner, plan_scanner
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.learners.tree_memory import grown_bytes, ranked_bytes
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_bag, grow_trees
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import EXTRA, RANDOM, Rules
from workbench.engine.native.random import derive_seed
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress

FOLDS = 5
_KINDS = ("Extra trees", "Random forest")
"""Each kind is a team. More and smaller teams give noisier class vectors, and do worse."""


class Layer(NamedTuple):
    inputs: Samples
    """The training rows as its forests saw them."""
    forests: tuple[Trees, ...]
    kinds: tuple[str, ...]
    seen: Bools
    """(forests, rows)"""
    teams: tuple[Team, ...]
    vectors: Floats
    """(teams, rows, classes), by the forests that left each row out."""

    @property
    def hits(self) -> Bools:
        """Whether the layer's out-of-fold prediction is right, for each training row."""
        return np.asarray(self.vectors.sum(axis=0).argmax(axis=1) == self.inputs.classes)


def grow_cascade(
    samples: Samples, options: CascadeOptions, forests: int, seed: int, progress: Progress
) -> tuple[Cascade, Layer]:
    """Return the cascade and its last layer. Partial results are the layers' accuracies so far."""
    samples, scanner = samples.with_mean_weight_one(), None
    accuracies: list[float] = []
    folds = assign_folds(samples.classes, samples.groups, min(FOLDS, forests), seed % 2**31)
    folds = np.unique(folds, return_inverse=True)[1]  # few rows or groups leave some empty

    def stage(start: float, end: float, message: str) -> Callable[[float], None]:
        return lambda done: progress.report_fit(
            start + (end - start) * done, message, tuple(accuracies)
        )

    start = 0.0
    if options.scan != "none":
        plan, start = plan_scanner(samples.label_counts, options), 0.55
        report = stage(0, 0.1, "Learning from patches")
        scanner = grow_scanner(plan, samples, folds, seed, progress, report)
        values = scanned(scanner, samples.values, folds, stage(0.1, start, "Scanning the rows"))
        samples = widened(samples, values)

    earlier: list[tuple[Team, ...]] = []
    last, inputs = None, samples
    for number in range(1, options.most_layers + 1):
        # The depth is not known yet, so each layer is taken to be the last but one.
        end = 1.0 if number == options.most_layers else (1 + start) / 2
        report, start = stage(start, end, f"Growing layer {number}"), end
        own_seed = derive_seed(seed, "layer", number)
        layer = _grow_layer(inputs, folds, forests, options.trees, own_seed, progress, report)
        accuracies.append(float(np.average(layer.hits, weights=samples.weights)))
        report(1)
        if last and accuracies[-1] <= accuracies[-2]:
            break
        if last:
            earlier.append(last.teams)
        last = layer
        if layer.hits.all() or folds.max() == 0 or number == options.most_layers:
            break
        inputs = widened(samples, np.hstack([samples.values, *layer.vectors]))
    assert last
    return Cascade(scanner, tuple(earlier), tuple(accuracies)), last


def _grow_layer(
    inputs: Samples,
    folds: Ints,
    count: int,
    trees: int,
    seed: int,
    progress: Progress,
    report: Callable[[float], None],
) -> Layer:
    fold_count, ranked = int(folds.max()) + 1, rank_columns(inputs, progress)
    candidates = math.ceil(math.sqrt(len(inputs.label_counts)))
    left_out = np.arange(count) % fold_count
    team_count = min(len(_KINDS), count // fold_count)
    team_of = np.arange(count) // fold_count % team_count
    seen = (folds != left_out[:, None]) | (fold_count == 1)
    vectors = np.zeros((team_count, len(folds), inputs.class_count))
    forests: dict[int, Trees] = {}
    for fold in range(fold_count):
        training = replace(inputs, weights=inputs.weights * seen[fold])
        rows = np.flatnonzero(folds == fold)
        values = inputs.values[rows]
        for number in range(fold, count, fold_count):
            team, own_seed = team_of[number], derive_seed(seed, number)
            if team:
                rules = Rules(RANDOM, candidates, 0.0, NO_DEPTH_LIMIT)
                forest = grow_bag(training, rules, trees, own_seed, progress, ranked)
            else:
                rules = Rules(EXTRA, candidates, 1.0, NO_DEPTH_LIMIT)
                forest = grow_trees(training, rules, own_seed, progress, trees, ranked)
            forests[number] = forest
            vectors[team, rows] += forest.outputs(values)
            report(len(forests) / count)
    vectors /= vectors.sum(axis=2, keepdims=True)
    teams = tuple(
        tuple(forests[number] for number in np.flatnonzero(team_of == team).tolist())
        for team in range(team_count)
    )
    kinds = tuple(_KINDS[team] for team in team_of)
    return Layer(inputs, tuple(forests[n] for n in range(count)), kinds, seen, teams, vectors)


def cascade_bytes(size: Size, options: CascadeOptions, forests: int) -> float:
    """About the most memory that growing a cascade takes, with the cascade itself."""
    added = size.classes * (2 if options.scan == "none" else 50)
    wide = size._replace(label_counts=np.pad(size.label_counts, (0, added)))
    # A tree sees about 70% of the rows, and most cascades try two layers.
    tree = grown_bytes(size.with_rows(round(0.7 * size.rows)), by_label=True)
    return 24.0 * wide.cells + ranked_bytes(wide) + 2 * forests * options.trees * tree
