"""Compiled code trusts every size and index, so a stored model's are all checked first."""

from typing import Any

import numpy as np

from workbench.engine.data.recipe.fitted import Bins, Fill, Rescale, Selection
from workbench.engine.data.samples import Preprocessing
from workbench.engine.deep_forest.model import Cascade, DeepForestModel
from workbench.engine.deep_forest.scanning import Scanner
from workbench.engine.learners.boosting import BoostedModel
from workbench.engine.learners.discriminant import DiscriminantModel
from workbench.engine.learners.knn import KnnModel
from workbench.engine.learners.linear import LinearModel
from workbench.engine.learners.mlp import MlpModel
from workbench.engine.learners.naive_bayes import NaiveBayesModel
from workbench.engine.learners.regression.model_tree import MODEL_NODE
from workbench.engine.learners.ripper import RuleList
from workbench.engine.learners.rules.rule import CONDITION
from workbench.engine.learners.smo import SmoModel
from workbench.engine.learners.svm import SvmModel
from workbench.engine.learners.trees.model import BY_LABEL, NODE, NUMERIC, SHARE, UNKNOWN, Trees
from workbench.engine.native.vectors import WIDTH
from workbench.engine.pruning.blends import TERM, BlendedTree
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.runtime.arrays import Ints
from workbench.engine.stacking.blend import BlendModel
from workbench.engine.stacking.combiners import Mixture
from workbench.engine.stacking.encoding import Opinion, encode
from workbench.engine.stacking.model import StackModel
from workbench.engine.stacking.responses import LinearResponses, TreeResponses
from workbench.engine.storage.bounds import codes, indices, input_count, need, rising, shaped


def check_model(model: Any, labels: Ints, classes: int) -> None:
    """That it can take columns with these label counts, and gives so many probabilities."""
    (_CHECKS.get(type(model)) or type(model).check)(model, labels, classes)


def labels_after(preprocessing: Preprocessing, labels: Ints, classes: int) -> Ints:
    """Check the steps, and return the label counts of the columns that come out."""
    need(
        type(preprocessing) is Preprocessing and np.array_equal(preprocessing.label_counts, labels)
    )
    shaped(preprocessing.label_counts, "i8", len(labels))
    for step in preprocessing.steps:
        if isinstance(step, Fill):
            shaped(step.fills, "f8", len(labels))
            codes(step.fills, labels)
        elif isinstance(step, Rescale):
            shaped(np.array([step.centres, step.spreads]), "f8", 2, len(labels))
            need((labels == 0) | (step.centres == 0) & (step.spreads == 1))
        elif isinstance(step, Bins):
            shaped(step.counts, "i8", len(labels))
            indices(step.counts, step.cuts.size + 1)
            shaped(step.cuts, "f8", step.counts.sum())
            labels = np.where(labels, labels, step.counts + 1)
        elif isinstance(step, Cascade):
            labels = labels_after_cascade(step, labels, classes)
        else:
            assert isinstance(step, Selection)
            shaped(step.columns, "i8", None)
            labels = labels[step.columns]
    return labels


def labels_after_cascade(cascade: Cascade, labels: Ints, classes: int) -> Ints:
    if cascade.scanner:
        _scanner(cascade.scanner, labels, classes)
        labels = np.pad(labels, (0, cascade.scanner.new_columns))
    wide = labels
    for teams in cascade.layers:
        for team in teams:
            _members(team, wide, classes)
        wide = np.pad(labels, (0, len(teams) * classes))
    return wide


def _scanner(scanner: Scanner, labels: Ints, classes: int) -> None:
    shaped(scanner.columns, "i8", None)
    need(np.array_equal(scanner.columns, np.flatnonzero(labels == 0)))
    image = scanner.images(np.zeros((1, len(labels))))
    for window in scanner.windows:
        need(np.array(window[:5]) > 0)
        _, down, across, height, width = window.patches(image).shape
        need(window.regions_down <= down and window.regions_across <= across)
        _members(window.forests, np.zeros(height * width, np.int64), classes)


def _members(members: tuple[Any, ...], labels: Ints, classes: int) -> None:
    need(len(members) > 0)
    for member in members:
        check_model(member, labels, classes)


def _deep_forest(model: DeepForestModel, labels: Ints, classes: int) -> None:
    _members(model.forests, labels_after_cascade(model.cascade, labels, classes), classes)


def _trees(trees: Trees, labels: Ints, classes: int) -> None:
    roots, nodes, shares, routes, class_count = trees
    for array, dtype in ((roots, "i8"), (nodes, NODE), (shares, SHARE), (routes, "i1")):
        shaped(array, dtype, None)
    need(type(class_count) is int and class_count == classes)
    rising(np.append(roots, len(nodes)), len(nodes))
    ends = np.append(roots[1:], len(nodes))
    need(ends > roots)
    indices(shares["label"], classes)
    indices(routes, 2, UNKNOWN)
    need((nodes["first_share"] <= nodes["end_share"]) & (nodes["end_share"] <= len(shares)))
    places = np.flatnonzero(nodes["branches"])
    child, branches, route, column = (
        nodes[field][places].astype(np.int64) for field in ("child", "branches", "route", "column")
    )
    # Children follow their parent within its tree, and have one parent: so every walk ends.
    need((child > places) & (child + branches <= ends[np.searchsorted(ends, places, "right")]))
    order = np.argsort(child)
    need(child[order][1:] >= (child + branches)[order][:-1])
    counts = labels[column]
    need(np.where(route == BY_LABEL, branches == counts, branches == 2))
    subsets = (route >= 0) & (counts > 0) & (route + counts <= len(routes))
    need(subsets | (route == NUMERIC) | (route == BY_LABEL))


def _boosted(model: BoostedModel, labels: Ints, classes: int) -> None:
    need(np.array_equal(model.gap_values, np.where(labels, labels, -np.inf)))
    shaped(model.start, "f8", classes)
    _trees(model.trees, labels + (labels > 0), classes)


def _blended(model: BlendedTree, labels: Ints, classes: int) -> None:
    shaped(model.columns, "i8", None)
    shaped(model.blends, TERM, None, None)
    indices(model.columns, len(labels))
    indices(model.blends["column"], len(labels))
    _trees(model.tree, np.pad(labels[model.columns], (0, len(model.blends))), classes)


def _rules(model: RuleList, labels: Ints, classes: int) -> None:
    shaped(model.conditions, CONDITION, None)
    shaped(model.ends, "i8", None)
    rising(np.append(0, model.ends), len(model.conditions))
    indices(model.conditions["column"], len(labels))
    shaped(model.shares, "f8", len(model.ends) + 1, classes)


def _naive_bayes(model: NaiveBayesModel, labels: Ints, classes: int) -> None:
    shaped(model.label_starts, "i8", None)
    need(np.array_equal(model.label_starts, np.append(0, labels.cumsum())))
    shaped(model.log_priors, "f8", classes)
    shaped(model.log_shares, "f8", labels.sum(), classes)
    shaped(model.precisions, "f8", len(labels))
    for array in (model.means, model.deviations):
        shaped(array, "f8", len(labels), classes)


def _mlp(model: MlpModel, labels: Ints, classes: int) -> None:
    shaped(model.weights.hidden, "f4", input_count(model.inputs, labels) + 1, None)
    shaped(model.weights.output, "f4", model.weights.hidden.shape[1] + 1, classes)


def _machines(model: SmoModel | SvmModel, classes: int) -> int:
    shaped(model.present, bool, classes)
    shaped(model.pairs, "i8", None, 2)
    indices(model.pairs, classes)
    return len(model.pairs)


def _smo(model: SmoModel, labels: Ints, classes: int) -> None:
    shaped(model.planes, "f8", _machines(model, classes), input_count(model.inputs, labels) + 1)


def _svm(model: SvmModel, labels: Ints, classes: int) -> None:
    width = input_count(model.inputs, labels)
    shaped(model.axes, "f8", width if len(model.axes) else 0, None)
    shaped(model.offsets, "f8", _machines(model, classes))
    shaped(model.pulls, "f4", classes, None)
    shaped(model.bounds, "i8", classes + 1)
    rising(model.bounds, model.pulls.shape[1])
    vectors, width = (
        -(-model.pulls.shape[1] // WIDTH),
        model.axes.shape[1] if len(model.axes) else width,
    )
    shaped(model.support, "f4", vectors, width, WIDTH)
    need(type(model.scale) is float)


def _knn(model: KnnModel, labels: Ints, classes: int) -> None:
    need(np.array_equal(model.known.label_counts, labels) and model.known.class_count == classes)
    need(model.neighbours > 0 and len(model.known.classes) > 0)


def _linear(model: LinearModel, labels: Ints, classes: int) -> None:
    shaped(model.slopes, "f8", input_count(model.inputs, labels), classes)
    shaped(model.offsets, "f8", classes)


def _discriminant(model: DiscriminantModel, labels: Ints, classes: int) -> None:
    shaped(model.axes, "f8", input_count(model.inputs, labels), None)
    axes = model.axes.shape[1]
    shaped(model.means, "f8", classes, axes)
    shaped(model.whiteners, "f8", classes if len(model.whiteners) > 1 else 1, axes, axes)
    shaped(model.offsets, "f8", classes)


def _mixture(model: Mixture, labels: Ints, classes: int) -> None:
    shaped(model.weights, "f8", len(labels) // classes)
    shaped(model.rest, "f8", classes)


def _blend(model: BlendModel, labels: Ints, classes: int) -> None:
    _mixture(model.mixture, labels, classes)
    need(len(model.calibrations) == len(model.mixture.weights))
    for calibration in (*model.calibrations, model.last):
        shaped(calibration.log_factors, "f8", classes)


def _linear_responses(model: LinearResponses, labels: Ints, classes: int) -> None:
    shaped(model.planes, "f8", input_count(model.inputs, labels) + 1, classes)


def _tree_responses(model: TreeResponses, labels: Ints, classes: int) -> None:
    width = input_count(model.inputs, labels)
    need(len(model.trees) == classes)
    for nodes, planes in model.trees:
        shaped(nodes, MODEL_NODE, None)
        shaped(planes, "f8", max(len(nodes), 1), width + 1)
        need(len(nodes) > 0)
        places = np.flatnonzero(nodes["child"])
        indices(nodes["child"][places] - places, len(nodes) - 1 - places, 1)
        indices(nodes["column"][places], width)


def _stack(model: StackModel, labels: Ints, classes: int) -> None:
    labels, opinions = labels_after(model.preprocessing, labels, classes), []
    for member in model.members:
        check_model(member.model, labels, classes)
        shaped(member.calibration.log_factors, "f8", classes)
        opinions.append(Opinion(member.learner, np.ones((1, classes), "f4"), member.calibration))
    check_model(model.meta, encode(opinions, model.encoding)[1], classes)
    shaped(model.favours, "f8", classes)


def _pruned(model: PrunedModel, labels: Ints, classes: int) -> None:
    labels = labels_after(model.preprocessing, labels, classes)
    need(type(model.class_count) is int and model.class_count == classes)
    _members(model.members, labels, classes)
    if model.margin:
        judges, ballot, neighbours, _ = model.margin
        _knn(KnnModel(judges, neighbours, False), labels, classes)
        shaped(ballot.votes, "i2", len(model.members), len(judges.classes))
        need(ballot.class_count == classes)


_CHECKS: dict[type, Any] = {
    Trees: _trees,
    DeepForestModel: _deep_forest,
    BoostedModel: _boosted,
    BlendedTree: _blended,
    RuleList: _rules,
    NaiveBayesModel: _naive_bayes,
    MlpModel: _mlp,
    SmoModel: _smo,
    SvmModel: _svm,
    KnnModel: _knn,
    LinearModel: _linear,
    DiscriminantModel: _discriminant,
    Mixture: _mixture,
    BlendModel: _blend,
    LinearResponses: _linear_responses,
    TreeResponses: _tree_responses,
    StackModel: _stack,
    PrunedModel: _pruned,
}
