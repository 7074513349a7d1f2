"""The Brier score in the search: half the squared distance from vote shares to the true class.

That equals the members' mean error, less half their mean disagreement (Krogh and Vedelsby 1995). So
it is the mean of a table over the subset's pairs, and no two members need to have been validated on
the same rows.
"""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.samples import Samples
from workbench.engine.pruning.ballot import Ballot, count_votes, disagreements, share
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress

NO_PAIRS: Ints = np.empty((0, 0), np.int64)
PROBES = 1500
_WIDE_CELLS = 1_000_000
_SWAPPED, _BLENDED = 0.25, 0.3
_LEAST_TRUST = 0.3


def probe_count(columns: int, wide: bool) -> int:
    return min(max(_WIDE_CELLS // columns, PROBES // 5), PROBES) if wide else PROBES


def probe_rows(rows: Samples, seed: int, wide: bool = False) -> Floats:
    """Return synthetic rows like these. Each takes a quarter of its cells from another row.

    That would tear a spectrum apart, so a wide table's numbers move towards the other row instead.
    """
    random, count = np.random.default_rng(seed), probe_count(len(rows.label_counts), wide)
    own, other = random.choice(len(rows.classes), (2, count), p=rows.weights / rows.weights.sum())
    probes: Floats = rows.values[own]
    swapped = np.flatnonzero((rows.label_counts > 0) | (not wide))
    for probe, donor in zip(probes, other, strict=True):
        taken = swapped[random.random(len(swapped)) < _SWAPPED]
        if wide:
            blend = (1 - _BLENDED) * probe + _BLENDED * rows.values[donor]
            blend[swapped] = probe[swapped]
            np.copyto(probe, blend, where=~np.isnan(blend))
        probe[taken] = rows.values[donor, taken]
    return probes


def pair_errors(
    ballot: Ballot, probe_votes: Ints, progress: Progress, kinds: Sequence[str] = ()
) -> Ints:
    """Return the (members, members) table whose mean over a subset is its Brier score.

    It is on the scale of the ballot's weights. Disagreement needs no classes, so it is measured on
    the probes, where all members vote. A member's error is its disagreement with the pool there,
    plus what the ballot shows beyond that, shrunk by the share that luck would explain. This is far
    steadier than counting its misses. With `kinds`, it is shrunk towards the mean of its kind.
    """
    weights, cast = ballot.weights / ballot.weights.sum(), ballot.cast
    tally = count_votes(ballot.votes, np.arange(len(ballot.votes)), ballot.class_count).T
    voters = tally.sum(axis=1, keepdims=True)
    backing = share(np.take_along_axis(tally, ballot.votes_by_row, axis=1), voters)
    beyond = (backing - ballot.hits) * cast
    beyond -= share(beyond.sum(axis=1, keepdims=True), voters) * cast  # some rows are just hard
    apart = disagreements(probe_votes, np.ones(probe_votes.shape[1], np.int32), progress)
    # Probes are harder than real rows, so scale to how often two members differ on those.
    couples = weights @ (voters[:, 0] * (voters[:, 0] - 1.0))
    differing = couples - weights @ (tally * (tally - 1.0)).sum(axis=1)
    apart *= share(differing, couples * apart.sum() / (apart.size - len(apart)))
    excess = share(weights @ beyond, weights @ cast)
    luck = share(weights**2 @ beyond**2, (weights @ cast) ** 2).mean()
    usual, least_trust = np.zeros(len(excess)), _LEAST_TRUST
    if kinds:
        codes = np.unique(kinds, return_inverse=True)[1]
        usual, least_trust = (np.bincount(codes, excess) / np.bincount(codes))[codes], 0.0
    own = excess - usual
    trust = max(float(share(own.var() - luck, own.var())), least_trust)
    errors = apart.mean(axis=1) + usual + trust * own
    errors += 1 - ballot.accuracies.mean() - errors.mean()
    pairs = (errors[:, None] + errors - apart) / 2
    # An estimate can fall below 0. Raising all alike changes no choice.
    others = np.sort(pairs + np.diag(np.full(len(pairs), np.inf)), axis=1)[:, :-1]
    least = np.column_stack([errors, others]).cumsum(axis=1) / np.arange(1, len(pairs) + 1)
    pairs -= min(least.min(), 0)
    return np.asarray(np.ceil(pairs * ballot.weights.sum()), np.int64)
