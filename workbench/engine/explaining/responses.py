"""How the mean prediction moves with a column, and with those that go with it."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.clusters import Cluster
from workbench.engine.data.recipe.column_sets import known_means
from workbench.engine.data.samples import Samples
from workbench.engine.data.size import size_of
from workbench.engine.explaining.tested import Tested
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.blocks import in_blocks
from workbench.engine.runtime.progress import Progress

POINTS = 12


def response(
    cluster: Cluster, tested: Sequence[Tested], samples: Samples, rows: int, progress: Progress
) -> tuple[Floats, Floats]:
    """Return values of the cluster's first column, and the mean outputs at each.

    About so many test rows are given each value. A band of a spectrum has no curve.
    """
    lead = cluster.columns[0]
    grid = _grid(samples.values[:, lead], samples.label_counts[lead])
    if cluster.band or len(grid) == 0:
        return grid[:0], np.empty((0, samples.output_count))
    cells, width = _in_step(cluster, grid, samples), size_of(samples).inputs + samples.output_count
    outputs, weights = [], []
    for one in tested:
        progress.check()
        few = one.rows[: -(-rows // len(tested))]
        changed = np.repeat(samples.values[few], len(grid), axis=0)
        changed[:, cluster.columns] = np.tile(cells, (len(few), 1))
        found = in_blocks(one.model.outputs, changed, width, progress)
        outputs.append(found.reshape(len(few), len(grid), -1))
        weights.append(samples.weights[few])
    return grid, np.average(np.concatenate(outputs), axis=0, weights=np.concatenate(weights))


def _grid(cells: Floats, labels: int) -> Floats:
    known = cells[~np.isnan(cells)]
    if labels or len(known) == 0:
        distinct, counts = np.unique(known, return_counts=True)
        return np.sort(distinct[np.argsort(-counts, kind="stable")[:POINTS]])
    return np.unique(np.quantile(known, np.linspace(0.02, 0.98, POINTS), method="nearest"))


def _in_step(cluster: Cluster, grid: Floats, samples: Samples) -> Floats:
    """(grid, the cluster's columns). The others take the values of rows with a like first one."""
    lead, others = cluster.columns[0], cluster.columns[1:]
    cells = np.repeat(grid[:, None], len(cluster.columns), axis=1)
    for point in cells if len(others) else ():
        apart = np.nan_to_num(np.abs(samples.values[:, lead] - point[0]), nan=np.inf)
        near = np.argsort(apart, kind="stable")[: max(len(apart) // POINTS, 3)]
        own = samples.values[np.ix_(near, others)]
        means = known_means(own, samples.weights[near])
        point[1:] = np.where(samples.label_counts[others] > 0, own[0], means)
    return cells
