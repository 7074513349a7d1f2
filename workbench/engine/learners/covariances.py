"""Principal axes and within-class covariances of standardised inputs."""

from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.learners.standard_inputs import StandardInputs, standard_inputs
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.blocks import in_blocks, row_blocks
from workbench.engine.runtime.progress import Progress


class Principal(NamedTuple):
    """Rows on their principal axes, which are never more than the rows. Null axes are left out.

    With more inputs than rows this is the space of the rows, in which the fits are far quicker.
    """

    rows: Floats
    scores: Floats
    """(rows, axes)"""
    variances: Floats
    basis: Floats
    """The axes, as (inputs, axes) or, for a wide table, as (rows, axes): sums of the rows."""

    def on_inputs(self, directions: Floats) -> Floats:
        """Map (axes, count) to (inputs, count)."""
        mapped: Floats = self.basis @ directions
        return self.rows.T @ mapped if self.rows.shape[1] > len(self.rows) else mapped


def principal(rows: Floats, progress: Progress) -> Principal:
    wide = rows.shape[1] > len(rows)
    squares, vectors = np.linalg.eigh(rows @ rows.T if wide else rows.T @ rows)
    kept = squares > 1e-12 * max(squares[-1], 1)
    squares, vectors = squares[kept], vectors[:, kept]
    progress.check()
    if wide:
        lengths = np.sqrt(squares)
        return Principal(rows, vectors * lengths, squares / len(rows), vectors / lengths)
    scores = in_blocks(lambda some: some @ vectors, rows, len(squares), progress)
    return Principal(rows, scores, squares / len(rows), vectors)


def principal_inputs(
    samples: Samples, most_labels: int, progress: Progress, compress: bool = True
) -> tuple[StandardInputs, Principal]:
    """As `standard_inputs`, with the rows on their principal axes."""
    inputs, rows = standard_inputs(samples, most_labels, progress, compress)
    key = "principal axes", most_labels, compress
    return inputs, samples.shared(key, lambda: principal(rows, progress))


def within_class_deviations(
    samples: Samples, rows: Floats, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """Return each class's weight and mean, and each row's weighted deviation from its mean."""
    from scipy.sparse import coo_array

    weights = samples.with_mean_weight_one().weights
    sizes = np.bincount(samples.classes, weights, samples.class_count).astype(np.float64)
    portions = weights / sizes[samples.classes], (samples.classes, np.arange(len(rows)))
    means = coo_array(portions, (samples.class_count, len(rows))) @ rows
    deviations = np.empty_like(rows)
    for block in row_blocks(*rows.shape):
        progress.check()
        deviations[block] = rows[block] - means[samples.classes[block]]
        deviations[block] *= np.sqrt(weights[block, None])
    return sizes, means, deviations


def shrinkage_term(spread: Floats, shrinkage: float) -> Floats:
    """Return the ridge to add to the covariance of these deviations."""
    return np.diag(np.full(spread.shape[1], shrinkage * shrinkage_factor(*spread.shape)))


def shrinkage_factor(rows: int, axes: int) -> float:
    """A ridge is larger where there are few rows per axis."""
    return 1 + 100 * (axes / rows) ** 2


def decorrelating_turn(samples: Samples, rows: Floats, progress: Progress) -> Floats:
    """Return the square matrix that whitens these rows with the within-class covariance.

    The directions in which the class means differ are then stretched.
    """
    sizes, means, spread = within_class_deviations(samples, rows, progress)
    variances, turn = np.linalg.eigh(spread.T @ spread / len(rows) + shrinkage_term(spread, 0.001))
    progress.check()
    turn /= np.sqrt(variances)
    means = means @ turn
    apart, second_turn = np.linalg.eigh((means.T * sizes) @ means / len(rows))
    apart = np.sqrt(np.maximum(apart, 0))
    stretch = np.sqrt(1 + len(apart) * apart / (apart.sum() + 1e-9))
    return np.asarray(turn @ second_turn * stretch)
