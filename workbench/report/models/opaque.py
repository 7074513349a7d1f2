"""A few facts about the models that cannot be read."""

from collections.abc import Iterator

from workbench.engine.data.wording import counted
from workbench.engine.deep_forest.model import DeepForestModel
from workbench.engine.learners.knn import KnnModel
from workbench.engine.learners.mlp import MlpModel
from workbench.engine.learners.regression.mlp import NumberNetwork
from workbench.engine.learners.regression.svm import KernelSum
from workbench.engine.learners.svm import SvmModel
from workbench.engine.stacking.responses import TreeResponses
from workbench.report.document import Paragraph
from workbench.report.models.registry import Setting, shows


@shows(KnnModel)
def neighbours(model: KnnModel, _: Setting) -> Iterator[Paragraph]:
    rows = len(model.known.classes)
    nearer = " Nearer rows count for more." if model.by_distance else ""
    yield Paragraph(
        f"It keeps {counted(rows, 'training row')}, and predicts from the "
        f"{min(model.neighbours, rows):,} nearest to a new row.{nearer}"
    )


@shows(SvmModel)
def support_vectors(model: SvmModel, _: Setting) -> Iterator[Paragraph]:
    yield Paragraph(
        f"It keeps {counted(model.coefficients.shape[1], 'training row')} as support vectors, and "
        "predicts from a new row's likeness to each of them."
    )


@shows(KernelSum)
def kernel_sum(model: KernelSum, _: Setting) -> Iterator[Paragraph]:
    yield Paragraph(
        f"It keeps {counted(len(model.centres), 'training row')}, and predicts from a new row's "
        "likeness to each of them, added to a linear trend."
    )


@shows(MlpModel)
@shows(NumberNetwork)
def network(model: MlpModel | NumberNetwork, _: Setting) -> Iterator[Paragraph]:
    hidden, output = model.weights
    yield Paragraph(
        f"It has {counted(len(hidden) - 1, 'input')}, {counted(len(output) - 1, 'hidden unit')} "
        f"and {counted(output.shape[1], 'output')}, with {hidden.size + output.size:,} weights."
    )


@shows(DeepForestModel)
def cascade(model: DeepForestModel, _: Setting) -> Iterator[Paragraph]:
    yield Paragraph(
        f"It has {counted(len(model.cascade.layers) + 1, 'layer')} of forests. Each layer after "
        "the first also learns from the predictions of the one before."
    )


@shows(TreeResponses)
def model_trees(model: TreeResponses, _: Setting) -> Iterator[Paragraph]:
    formulas = sum(int((tree.nodes["child"] == 0).sum()) for tree in model.trees)
    yield Paragraph(
        f"Level 1 has a tree for each class, with {counted(formulas, 'linear formula')} in all."
    )
