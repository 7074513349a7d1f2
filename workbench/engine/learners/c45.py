"""C4.5, release 8 (Quinlan 1993, 1996): a gain-ratio tree, pruned on pessimistic errors."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.wording import counted
from workbench.engine.learners.account import DOWN_EVERY_BRANCH, Account
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.ranks import Ranked, rank_columns
from workbench.engine.learners.tree_memory import growing_bytes
from workbench.engine.learners.trees.growth import grow_trees
from workbench.engine.learners.trees.model import SHARE, Trees
from workbench.engine.learners.trees.partition import (
    Partition,
    deal_rows,
    empty_partition,
    plan_partition,
)
from workbench.engine.learners.trees.splitting import QUINLAN, TIE, Rules
from workbench.engine.native.intrinsics import is_set
from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Bools, Floats, Ints, Records
from workbench.engine.runtime.parameters import parameter
from workbench.engine.runtime.progress import Progress

_MOST_DEPTH = 500  # pruning is recursive, and a thread's stack is finite
_LEAF_ALLOWANCE = 0.1 + TIE


@dataclass(frozen=True)
class C45(Learner):
    name = "c45"
    title = "Decision tree (C4.5, J48)"
    short_title = "C4.5"
    summary = "One pruned decision tree, with splits chosen by gain ratio."
    noun = "C4.5 decision tree"
    citation = "Quinlan 1993"

    prune: bool = parameter(True, "Prune", "Removes the branches that probably only fit noise.")
    confidence: float = parameter(
        0.25,
        "Confidence factor",
        "Smaller values prune more.",
        low=0.001,
        high=0.5,
        search=(0.01, 0.5),
    )
    least_leaf: int = parameter(
        2,
        "Minimum rows per leaf",
        "A split needs two such branches.",
        low=1,
        high=100_000,
        search=(1, 64),
    )

    @property
    def account(self) -> Account:
        pruning = f"pruned at confidence {self.confidence:g}" if self.prune else "unpruned"
        settings = f"{pruning}, with at least {counted(self.least_leaf, 'row')} per leaf"
        return Account(settings, missing=DOWN_EVERY_BRANCH)

    def memory(self, size: Size) -> float:
        counts = 8 * size.classes * size.rows / self.least_leaf
        return growing_bytes(size) + counts

    def fit(self, samples: Samples, seed: int, progress: Progress) -> Trees:
        return self.fit_ranked(samples, rank_columns(samples, progress), seed, progress)

    def fit_ranked(self, samples: Samples, ranked: Ranked, seed: int, progress: Progress) -> Trees:
        """As `fit`, for a caller that fits the same rows many times and so ranks them once."""
        rules = Rules(QUINLAN, len(samples.label_counts), float(self.least_leaf), _MOST_DEPTH)
        tree = grow_trees(samples, rules, seed, progress, ranked=ranked)
        _collapse(tree.nodes, tree.shares)
        if not self.prune:
            return _without_cut_nodes(tree)
        pruning = _Pruning(
            tree.nodes,
            tree.routes,
            np.zeros((len(tree.nodes), samples.class_count)),
            np.ascontiguousarray(samples.values),
            samples.classes,
            empty_partition(ranked),
            float(self.confidence),
            NormalDist().inv_cdf(1 - self.confidence),
            progress.stop_flag,
        )
        rows = np.arange(len(samples.classes), dtype=np.uint32)
        _prune(pruning, 0, rows, samples.weights, True)
        progress.check()
        return _without_cut_nodes(_with_counts(tree, pruning.counts))


class _Pruning(NamedTuple):
    nodes: Records
    routes: Ints
    counts: Floats
    values: Floats
    classes: Ints
    partition: Partition
    confidence: float
    deviations: float
    stop: Bools


def _with_counts(tree: Trees, counts: Floats) -> Trees:
    """Raising a subtree changes which rows reach its nodes, so their shares are made anew."""
    nodes, labels = np.nonzero(counts)
    shares = np.zeros(len(nodes), SHARE)
    shares["label"], shares["share"] = labels, counts[nodes, labels] / counts.sum(axis=1)[nodes]
    bounds = np.searchsorted(nodes, np.arange(len(counts) + 1))
    tree.nodes["first_share"], tree.nodes["end_share"] = bounds[:-1], bounds[1:]
    return tree._replace(shares=shares)


def _without_cut_nodes(tree: Trees) -> Trees:
    kept = _reachable(tree.nodes)
    nodes = tree.nodes[kept]
    nodes["child"] = (np.cumsum(nodes["branches"]) - nodes["branches"] + 1) * (
        nodes["branches"] > 0
    )
    return tree._replace(nodes=nodes)


@kernel
def _reachable(nodes: Records) -> Ints:
    """Level by level, so that siblings stay together."""
    kept, done, count = np.zeros(len(nodes), np.int64), 0, 1
    while done < count:
        for branch in range(nodes[kept[done]].branches):
            kept[count] = nodes[kept[done]].child + branch
            count += 1
        done += 1
    return kept[:count]


@kernel
def _collapse(nodes: Records, shares: Records) -> None:
    """Turn each subtree that makes no fewer training errors than a leaf into that leaf."""
    errors = np.zeros(len(nodes))
    for index in range(len(nodes) - 1, -1, -1):  # children come after their parent
        node, largest, below = nodes[index], 0.0, 0.0
        for position in range(node.first_share, node.end_share):
            largest = max(largest, shares[position].share)
        for child in range(node.child, node.child + node.branches):
            below += errors[child]
        errors[index] = node.weight * (1 - largest)
        if node.branches and below < errors[index] - 1e-3:
            errors[index] = below
        else:
            node.branches = 0


@kernel
def _prune(
    job: _Pruning, index: int | np.int64, rows: Ints, weights: Floats, for_real: bool
) -> float:
    """The errors expected of a subtree on these rows: once pruned or, in a trial, as it is."""
    node = job.nodes[index]
    counts = job.counts[index] if for_real else np.empty(job.counts.shape[1])
    weight, as_leaf = _errors_as_leaf(job, counts, rows, weights)
    if for_real:
        node.weight = weight
    if node.branches == 0 or is_set(job.stop):
        return as_leaf

    size = plan_partition(job.partition, job.values, node, job.routes, rows, weights)
    dealt, dealt_weights = np.empty(size, np.uint32), np.empty(size)
    deal_rows(job.partition, node.branches, rows, weights, dealt, dealt_weights)
    ends = job.partition.ends[: node.branches].copy()
    as_subtree, start, largest = 0.0, 0, node.child
    for branch in range(len(ends)):
        child, end = node.child + branch, ends[branch]
        as_subtree += _prune(
            job, np.int64(child), dealt[start:end], dealt_weights[start:end], for_real
        )
        if for_real and end == start:
            for label in range(len(counts)):
                job.counts[child, label] = counts[label]
        if job.nodes[child].weight > job.nodes[largest].weight - TIE:
            largest = child
        start = end
    if not for_real:
        return as_subtree

    as_raised = _prune(job, np.int64(largest), rows, weights, not for_real)
    if as_leaf <= min(as_subtree, as_raised) + _LEAF_ALLOWANCE:
        node.branches = 0
        return as_leaf
    if as_raised <= as_subtree + _LEAF_ALLOWANCE:
        job.nodes[index] = job.nodes[largest]
        return _prune(job, index, rows, weights, for_real)
    return as_subtree


@inner
def _errors_as_leaf(
    job: _Pruning, counts: Floats, rows: Ints, weights: Floats
) -> tuple[float, float]:
    """Count the classes. Return the weight, and the upper confidence limit on the errors."""
    counts[:] = 0.0
    for position in range(len(rows)):
        counts[job.classes[rows[position]]] += weights[position]
    weight = right = 0.0
    for count in counts:
        weight, right = weight + count, max(right, count)
    if weight < TIE:
        return weight, 0.0
    errors = weight - right
    if errors >= 1:
        return weight, _error_limit(weight, errors, job.deviations)
    # The normal approximation fails below one error: go straight from the exact limit for none.
    for_none = weight * (1 - job.confidence ** (1 / weight))
    for_one = _error_limit(weight, 1.0, job.deviations)
    return weight, for_none + errors * (for_one - for_none)


@inner
def _error_limit(weight: float, errors: float, z: float) -> float:
    """Wilson's upper limit, with a continuity correction."""
    if errors + 0.5 >= weight:
        return max(weight, errors)
    rate = (errors + 0.5) / weight
    spread: float = z * np.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight)
