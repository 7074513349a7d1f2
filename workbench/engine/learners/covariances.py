"""Principal axes and within-class covariances of standardised inputs."""

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.blocks import in_blocks, row_blocks
from workbench.engine.runtime.progress import Progress


def principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    """Return the axes as (inputs, axes), and the mean square along each. Null axes are left out."""
    wide = rows.shape[1] > len(rows)
    squares, vectors = np.linalg.eigh(rows @ rows.T if wide else rows.T @ rows)
    kept = squares > 1e-12 * max(squares[-1], 1)
    axes = rows.T @ (vectors[:, kept] / np.sqrt(squares[kept])) if wide else vectors[:, kept]
    return axes, squares[kept] / len(rows)


def within_class_deviations(
    samples: Samples, rows: Floats, axes: Floats, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """Return each class's weight and mean, and each row's weighted deviation, on these axes."""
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


def shrinkage_term(spread: Floats, shrinkage: float) -> Floats:
    """Return the ridge to add to a covariance. It is larger where there are few rows per axis."""
    rows, axes = spread.shape
    return np.diag(np.full(axes, shrinkage * (1 + 100 * (axes / rows) ** 2)))


def decorrelating_axes(samples: Samples, rows: Floats, progress: Progress) -> Floats:
    """Return (inputs, axes) that whiten the rows with the within-class covariance.

    The directions in which the class means differ are then stretched.
    """
    axes, _ = principal_axes(rows)
    sizes, means, spread = within_class_deviations(samples, rows, axes, progress)
    variances, turn = np.linalg.eigh(spread.T @ spread / len(rows) + shrinkage_term(spread, 0.001))
    progress.check()
    turn /= np.sqrt(variances)
    means = means @ turn
    apart, second_turn = np.linalg.eigh((means.T * sizes) @ means / len(rows))
    apart = np.sqrt(np.maximum(apart, 0))
    stretch = np.sqrt(1 + len(apart) * apart / (apart.sum() + 1e-9))
    return np.asarray(axes @ (turn @ second_turn * stretch))
