"""Ways to join rows into groups. A partition gives each row a number, which its group shares."""

import numpy as np

from workbench.engine.data.problem import as_partition
from workbench.engine.runtime.arrays import Ints


def linked(groups: Ints, links: Ints, most_rows: int) -> Ints:
    """Join the groups of each pair of rows in turn, unless that makes one of over so many rows."""
    parents, sizes = list(range(groups.max() + 1)), np.bincount(groups).tolist()

    def root(group: int) -> int:
        while parents[group] != group:
            parents[group] = parents[parents[group]]
            group = parents[group]
        return group

    pairs = groups[links]
    for pair in pairs[pairs[:, 0] != pairs[:, 1]].tolist():
        first, second = map(root, pair)
        if first != second and sizes[first] + sizes[second] <= most_rows:
            parents[second], sizes[first] = first, sizes[first] + sizes[second]
    roots = np.array(parents)
    while (roots != roots[roots]).any():
        roots = roots[roots]
    return as_partition(roots[groups])


def merged(groups: Ints, other: Ints) -> Ints:
    """Keep both partitions' groups whole. Where they cross, as subjects and days do, the first's.

    Without a limit on the size, crossing groups would chain all rows into one.
    """
    if groups.max() + 1 == len(groups):
        return other
    firsts = np.unique(other, return_index=True)[1][other]
    links = np.column_stack((firsts, np.arange(len(other))))
    return linked(groups, links, 2 * int(max(np.bincount(groups).max(), np.bincount(other).max())))
