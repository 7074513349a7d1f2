"""Finds which columns go together, without a look at the class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.spectra import spectrum_columns
from workbench.engine.data.table import Column, Table
from workbench.engine.data.wording import shortened
from workbench.engine.runtime.arrays import Floats, Ints, Singles
from workbench.engine.runtime.blocks import column_blocks
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.registry import stored

STRONG = 0.8
"""The rank correlation from which columns are always taken together."""
_BANDS = 25
_MOST_ROWS = 1000
_MOST_LINKED = 2000
"""Columns. Linking holds the GIL while it visits every pair, so others join the nearest cluster."""


@stored("cluster")
class Cluster(NamedTuple):
    columns: Ints
    """Their positions. The first gives the cluster its name."""
    band: bool = False
    """Whether they are neighbours in a spectrum, and in its order."""

    def title(self, names: Sequence[str]) -> str:
        first, last = names[int(self.columns[0])], names[int(self.columns[-1])]
        if len(self.columns) == 1:
            return first
        if self.band:
            return f"{shortened(first)} to {shortened(last)}"
        if len(self.columns) == 2:
            return f"{shortened(first)} + {shortened(last)}"
        return f"{shortened(first)} + {len(self.columns) - 1:,} more"

    def check_columns(self, count: int) -> None:
        shaped(self.columns, "i8", None)
        indices(self.columns, count)
        need(len(self.columns) > 0)


def most_clusters(columns: int) -> int:
    """Each cluster costs predictions, and those take longer on a wider table."""
    return int(np.clip(30_000 // columns, 40, 200))


def column_clusters(
    values: Floats, columns: Sequence[Column], classes: Ints, progress: Progress
) -> tuple[Cluster, ...]:
    """Put every column in one cluster. The classes only choose which column names a cluster.

    A spectrum is cut into bands of neighbours. Other columns are joined if they are strongly
    correlated, and by Ward's method if that leaves too many.
    """
    rows = np.random.default_rng(0).permutation(len(values))[:_MOST_ROWS]
    values, classes = values[rows], classes[rows]
    banded, _ = spectrum_places(values, columns)
    clusters = [Cluster(band, True) for band in np.array_split(banded, _BANDS) if len(band)]
    if len(others := np.delete(np.arange(len(columns)), banded)):
        labels = np.array([len(columns[at].labels) for at in others.tolist()])
        scores = _rank_scores(values[:, others], labels, progress)
        found = _linked(scores, most_clusters(len(columns)) - len(clusters), progress)
        order = np.argsort(-_between_classes(scores, classes), kind="stable")
        clusters += [Cluster(others[order[found[order] == one]]) for one in np.unique(found)]
    return tuple(sorted(clusters, key=lambda cluster: cluster.columns.min()))


def _between_classes(scores: Singles, classes: Ints) -> Floats:
    """The share of each column's variance that lies between the classes."""
    marks = (classes[:, None] == np.unique(classes)).astype(np.float32)
    return np.asarray((np.square(scores @ marks) / marks.sum(axis=0)).sum(axis=1))


def spectrum_places(values: Floats, columns: Sequence[Column]) -> tuple[Ints, Floats]:
    """Return the positions of the columns of a spectrum, if any, and their wavelengths."""
    filled = [Column(c.name, c.kind, values[:, at], c.labels) for at, c in enumerate(columns)]
    if not (spectrum := spectrum_columns(Table("", tuple(filled)))):
        return np.empty(0, np.int64), np.empty(0)
    places = {column: at for at, column in enumerate(filled)}
    return np.array([places[column] for column in spectrum.columns]), spectrum.wavelengths


def _rank_scores(values: Floats, labels: Ints, progress: Progress) -> Singles:
    """(columns, rows), such that the product of two columns is their rank correlation."""
    from scipy.stats import rankdata

    scores = np.empty(values.shape[::-1], np.float32)
    for block in column_blocks(np.arange(len(labels)), len(values)):
        progress.check()
        cells = values[:, block]
        for at in np.flatnonzero(labels[block] > 2):
            # Labels have no order. By their first rows, two spellings of one column rank alike.
            known = ~np.isnan(cells[:, at])
            _, firsts, places = np.unique(cells[known, at], return_index=True, return_inverse=True)
            cells[known, at] = firsts[places]
        missing = np.isnan(cells)
        ranks = rankdata(np.where(missing, np.inf, cells), axis=0)
        ranks = np.where(missing, 0, ranks - ((~missing).sum(axis=0) + 1) / 2)
        scores[block] = (ranks / np.maximum(np.linalg.norm(ranks, axis=0), 1e-9)).T
    return scores


def _linked(scores: Singles, most: int, progress: Progress) -> Ints:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(scores) < 2:
        return np.zeros(len(scores), np.int64)
    linked = np.sort(np.random.default_rng(0).permutation(len(scores))[:_MOST_LINKED])
    apart = (1 - squareform(np.abs(scores[linked] @ scores[linked].T), checks=False)).clip(0)
    progress.check()
    found = fcluster(linkage(apart, "average"), 1 - STRONG, "distance")
    if found.max() > most:
        progress.check()
        found = fcluster(linkage(np.sqrt(apart), "ward"), most, "maxclust")
    clusters = np.empty(len(scores), np.int64)
    clusters[linked] = found - 1
    means = ((found[:, None] == np.arange(1, found.max() + 1)) / np.bincount(found)[1:]).astype(
        "f4"
    )
    for block in column_blocks(np.delete(np.arange(len(scores)), linked), len(linked)):
        progress.check()
        clusters[block] = (np.abs(scores[block] @ scores[linked].T) @ means).argmax(axis=1)
    return clusters
