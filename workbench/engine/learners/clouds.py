"""The shape of the rows, and of each class's rows, among standard inputs."""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.blocks import in_blocks, row_blocks
from workbench.engine.runtime.progress import Progress


def principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    """(inputs, axes) and the mean square along each axis, without those that the rows lack."""
    wide = rows.shape[1] > len(rows)
    squares, vectors = np.linalg.eigh(rows @ rows.T if wide else rows.T @ rows)
    kept = squares > 1e-12 * max(squares[-1], 1)
    axes = rows.T @ (vectors[:, kept] / np.sqrt(squares[kept])) if wide else vectors[:, kept]
    return axes, squares[kept] / len(rows)


def class_clouds(
    samples: Samples, rows: Floats, axes: Floats, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """On the axes: each class's weight and mean, and each row's weighted offset from that."""
    from scipy.sparse import coo_array

    turned = in_blocks(lambda some: some @ axes, rows, axes.shape[1], progress)
    weights = samples.with_mean_weight_one().weights
    sizes = np.bincount(samples.classes, weights, samples.class_count).astype(np.float64)
    portions = weights / sizes[samples.classes], (samples.classes, np.arange(len(rows)))
    means = coo_array(portions, (samples.class_count, len(rows))) @ turned
    for block in row_blocks(*turned.shape):
        progress.check()
        turned[block] -= means[samples.classes[block]]
        turned[block] *= np.sqrt(weights[block, None])
    return sizes, means, turned


def roundness(spread: Floats, shrinkage: float) -> Floats:
    """What is added to a covariance: more where the rows are too few to tell the shape."""
    rows, axes = spread.shape
    return np.diag(np.full(axes, shrinkage * (1 + 100 * (axes / rows) ** 2)))


def decorrelating_axes(samples: Samples, rows: Floats, progress: Progress) -> Floats:
    """(inputs, axes) on which the classes' clouds are round, stretched where their means differ."""
    axes, _ = principal_axes(rows)
    sizes, means, spread = class_clouds(samples, rows, axes, progress)
    variances, turn = np.linalg.eigh(spread.T @ spread / len(rows) + roundness(spread, 0.001))
    progress.check()
    turn /= np.sqrt(variances)
    means = means @ turn
    apart, second_turn = np.linalg.eigh((means.T * sizes) @ means / len(rows))
    apart = np.sqrt(np.maximum(apart, 0))
    stretch = np.sqrt(1 + len(apart) * apart / (apart.sum() + 1e-9))
    return np.asarray(axes @ (turn @ second_turn * stretch))
