"""About how many bytes it takes to grow trees. The factors are rounded up from measured peaks."""

import math

from workbench.engine.data.size import Size

_NODE_BYTES = 40
_SHARE_BYTES = 16


def kept_rank_bytes(size: Size) -> float:
    """The columns as ranks and their levels, which a run keeps for all its fits."""
    return 12.0 * size.cells


def ranked_bytes(size: Size) -> float:
    """The columns as ranks, the block that is being sorted, and a histogram of one column."""
    ranks = max(size.rows, int(size.label_counts.max()))
    histogram = 8 * ranks * min(max(size.classes, 2), 200)
    return kept_rank_bytes(size) + 24 * min(size.cells, 2**21) + histogram


def grown_bytes(size: Size, least_split: int = 2, by_label: bool = False) -> float:
    """One tree of a rather noisy table. `by_label`: a split has a branch for each label."""
    most = 0.6 - 0.5 / size.classes if size.classes > 1 else 1.0  # Few numbers are equal.
    splits = size.rows * min(most, 2 / least_split)
    shares = min(size.classes, 1.5 + math.log2(size.classes) * least_split**0.5 / 4)
    labels = float(size.label_counts.mean())
    if size.classes == 1:  # Some subset of many labels always fits a node's few numbers well.
        labels = (labels + size.label_counts.max()) / 2
    for_labels = _NODE_BYTES * max(labels - 5, 0) if by_label else labels
    return splits * (2 * (_NODE_BYTES + shares * _SHARE_BYTES) + for_labels)


def growing_bytes(
    size: Size, trees: int = 1, least_split: int = 2, by_label: bool = False
) -> float:
    """The trees count one and a half times, as their arrays are copied to grow."""
    grown = trees * grown_bytes(size, least_split, by_label)
    return ranked_bytes(size) + 120 * size.rows + 1.5 * grown
