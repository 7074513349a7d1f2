"""META-DES (Cruz, Sabourin, Cavalcanti and Ren 2015): a naive Bayes predicts who will be right."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from workbench.engine.learners.neighbours import keep_nearest
from workbench.engine.native.kernel import kernel
from workbench.engine.pruning.selectors.evidence import Evidence
from workbench.engine.runtime.arrays import Bools, Ints, Singles
from workbench.engine.runtime.progress import Progress

_PROFILES = 5
_BLOCK = 256


def meta_des(evidence: Evidence, allowed: Bools) -> Bools:
    """Select the members that a naive Bayes expects to be right (META-DES).

    The naive Bayes is multinomial, so it needs only each feature's sum for hits and misses. As in
    DESlib at its defaults, features count whole tenths, and no row's consensus is too high.
    """
    hits, cast = evidence.ballot.hits, evidence.ballot.cast
    outcomes = np.stack([hits.ravel(), (cast & ~hits).ravel()]).astype(np.float32)
    counts = outcomes.sum(axis=1)
    if not counts.all():
        return allowed
    supports = evidence.supports()
    right, true_supports = _tenths(hits), _tenths(evidence.true_supports() * cast)

    def features(regions: Ints, own: Singles) -> Iterator[Singles]:
        """Each is (queries, members)."""
        for rows in regions.T:
            yield right[rows]
            yield true_supports[rows]
        yield reduce(np.add, (right[rows] for rows in regions.T)) // np.float32(len(regions.T))
        for rows in _nearest_profiles(supports, own, evidence.progress).T:
            yield right[rows]
        yield _tenths(reduce(np.maximum, own.transpose(2, 0, 1)).T)

    regions = evidence.own_regions()  # one narrower than a query's, if they take in all the rows
    training = features(regions, supports)
    sums = 1 + np.array([outcomes @ feature.ravel() for feature in training])
    slopes = np.log(sums / sums.sum(axis=0)) @ np.array([1, -1], np.float32)
    odds = np.full(allowed.shape, np.log(counts[0] / counts[1]))
    queries = features(evidence.regions[:, : regions.shape[1]], evidence.query_supports())
    for slope, feature in zip(slopes, queries, strict=True):
        odds += slope * feature
        evidence.progress.check()
    return allowed & (odds > 0)


def _tenths(shares: Singles | Bools) -> Singles:
    return np.ascontiguousarray(np.floor(np.float32(10) * shares + 1e-4), np.float32)


def _profiles(supports: Singles) -> Singles:
    """(rows, members x classes). Of two classes, one says it all."""
    by_class = supports.transpose(2, 0, 1)[int(supports.shape[2] == 2) :]
    return by_class.reshape(-1, supports.shape[1]).T


def _nearest_profiles(known: Singles, queries: Singles, progress: Progress) -> Ints:
    """The known rows on which the members' supports are most like those on each query."""
    among_themselves = queries is known
    known = _profiles(known)
    queries = known if among_themselves else _profiles(queries)
    half_squares = np.einsum("ij,ij->i", known, known) / 2
    against = -known.T
    nearest = np.zeros((len(queries), min(_PROFILES, len(known))), np.int64)
    for first in range(0, len(queries), _BLOCK):
        block = slice(first, first + _BLOCK)
        distances = queries[block] @ against
        distances += half_squares  # half the squared distance, less a part that all rows share
        if among_themselves:
            np.fill_diagonal(distances[:, first:], np.inf)
        _choose(distances, nearest[block])
        progress.check()
    return nearest


@kernel
def _choose(distances: Singles, nearest: Ints) -> None:
    best = np.empty(nearest.shape[1], np.float32)
    for query in range(len(distances)):
        best[:] = np.inf
        for first in range(0, distances.shape[1], 128):
            some = distances[query, first : first + 128]
            keep_nearest(some, len(some), first, best, nearest[query])
