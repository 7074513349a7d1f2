"""The members' votes on the validation rows, and the error of any subset's majority vote."""

from typing import NamedTuple

import numpy as np

from workbench.engine.native.kernel import inner, kernel
from workbench.engine.runtime.arrays import Bools, Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, shaped
from workbench.engine.storage.registry import stored

NO_VOTE = -1


@stored("ballot", derived={"votes_by_row": lambda ballot: ballot["votes"].T.copy()})
class Ballot(NamedTuple):
    votes: Ints
    """(members, rows) int16. NO_VOTE where the member was trained on the row."""
    votes_by_row: Ints
    classes: Ints
    weights: Ints
    """Whole numbers, so that equal errors are exactly equal in whatever order they are summed."""
    class_count: int

    def of(self, members: Ints) -> "Ballot":
        """Return the votes of these members alone."""
        votes = self.votes[members]
        return self._replace(votes=votes, votes_by_row=votes.T.copy())

    @property
    def size(self) -> int:
        return len(self.votes)

    @property
    def best(self) -> int:
        return int(self.accuracies.argmax())

    def errors_nearby(self, members: Ints) -> tuple[int, Ints]:
        return errors_nearby(self, members)

    @property
    def hits(self) -> Bools:
        """Whether each member votes for the true class, as (rows, members)."""
        return np.equal(self.votes_by_row, self.classes[:, None])

    @property
    def cast(self) -> Bools:
        """Whether each member votes at all, as (rows, members)."""
        return np.not_equal(self.votes_by_row, NO_VOTE)

    @property
    def accuracies(self) -> Floats:
        """Each member's accuracy on the rows where it votes."""
        return share(self.weights @ self.hits, self.weights @ self.cast)

    def check(self) -> None:
        shaped(self.votes, "i2", None, None)
        shaped(self.classes, "i2", self.votes.shape[1])
        shaped(self.weights, "i4", self.votes.shape[1])
        indices(self.votes, self.class_count, NO_VOTE)
        indices(self.classes, self.class_count)


def make_ballot(votes: Ints, classes: Ints, weights: Floats, class_count: int) -> Ballot:
    """Collect (members, rows) votes, with the rows' weights scaled to whole numbers."""
    whole = np.rint(weights / weights.sum() * 2**30).astype(np.int32)
    return Ballot(votes, votes.T.copy(), classes.astype(np.int16), whole, class_count)


def share(part: Floats | Ints, whole: Floats | Ints) -> Floats:
    """The ratio of part to whole, or 0 where the whole is 0."""
    return np.divide(part, np.where(whole > 0, whole, np.inf))


def majority(votes: Ints, class_count: int) -> Ints:
    """Return the class with most votes for each row. A tie goes to the first class."""
    winners: Ints = count_votes(votes, np.arange(len(votes)), class_count).argmax(axis=0)
    return winners.astype(np.int16)


def agreement(votes: Ints, other: Ints, weights: Ints) -> Floats:
    """For each member, the share of rows on which it votes as `other` does, where both vote."""
    same, both = _agreement(votes, other, weights)
    return 1 - share(both - same, both)


def disagreements(votes: Ints, weights: Ints, progress: Progress) -> Floats:
    """Return the share of rows on which each pair votes differently, as (members, members)."""
    pairs = np.zeros((len(votes), len(votes)))
    for member, line in enumerate(votes):
        pairs[member, member:] = 1 - agreement(votes[member:], line, weights)
        progress.check()
    return np.maximum(pairs, pairs.T)


@kernel
def _agreement(votes: Ints, other: Ints, weights: Ints) -> Ints:
    sums = np.empty((2, len(votes)), np.int64)
    for member in range(len(votes)):
        line, same, both = votes[member], np.int32(0), np.int32(0)
        for row in range(len(other)):
            weight = weights[row]
            weight = weight if min(line[row], other[row]) != NO_VOTE else np.int32(0)
            both = np.int32(both + weight)
            same = np.int32(same + (weight if line[row] == other[row] else np.int32(0)))
        sums[0, member], sums[1, member] = same, both
    return sums


@kernel
def errors_nearby(ballot: Ballot, members: Ints) -> tuple[int, Ints]:
    """Return the weight that these members vote wrong, and how adding each other one changes it."""
    tally = count_votes(ballot.votes, members, ballot.class_count)
    leads = np.empty((2, tally.shape[1]), np.int16)
    effects = np.empty((2, len(ballot.votes)), np.int32)
    error = vote_error(ballot, tally, leads)
    flip_effects(ballot, tally, leads[0], effects[0], effects[1])
    return error, effects[0]


@kernel
def count_votes(votes: Ints, members: Ints, class_count: int) -> Ints:
    """Count the votes of these members, as (classes, rows)."""
    tally = np.zeros((class_count, votes.shape[1]), np.int16)
    for member in members:
        add_votes(tally, votes[member], 1)
    return tally


@inner
def add_votes(tally: Ints, votes: Ints, sign: int) -> None:
    """Add one member's votes to the tally (sign 1), or take them away (sign -1)."""
    for label in range(len(tally)):
        counts = tally[label]
        for row in range(len(votes)):
            counts[row] += np.int16(sign) if votes[row] == np.int16(label) else np.int16(0)


@inner
def recount(ballot: Ballot, subset: Bools, tally: Ints) -> None:
    """Fill the tally with the votes of the subset."""
    tally[:] = 0
    for member in range(len(subset)):
        if subset[member]:
            add_votes(tally, ballot.votes[member], 1)


@inner
def vote_error(ballot: Ballot, tally: Ints, leads: Ints) -> int:
    """Return the weight of the rows voted wrong. leads[0] gets each row's lead, or deficit."""
    classes, (own, rival) = ballot.classes, (leads[0], leads[1])
    own[:] = 0
    rival[:] = 0
    for position in range(len(tally)):
        counts, label = tally[position], np.int16(position)
        for row in range(len(classes)):
            count, true = counts[row], classes[row]
            own[row] += count if label == true else np.int16(0)
            needed = np.int16(count + (label < true))
            rival[row] = max(rival[row], np.int16(0) if label == true else needed)
    error = np.int32(0)
    for row in range(len(classes)):
        own[row] -= rival[row]
        weight = ballot.weights[row]
        error = np.int32(error + (weight if own[row] < 0 else np.int32(0)))
    return int(error)


@inner
def flip_effects(ballot: Ballot, tally: Ints, leads: Ints, added: Ints, removed: Ints) -> None:
    """Find how the error changes if each member is added or removed. Only close rows can change."""
    added[:] = 0
    removed[:] = 0
    for row in range(len(leads)):
        if not -1 <= leads[row] <= 0:
            continue
        votes, true, weight = ballot.votes_by_row[row], ballot.classes[row], ballot.weights[row]
        rivals, rival = 0, true
        for label in range(len(tally)):
            if (
                label != true
                and tally[label, row] + (label < true) == tally[true, row] - leads[row]
            ):
                rivals, rival = rivals + 1, np.int16(label)
                if leads[row] == 0:
                    _add_where(added, votes, rival, weight)
        if leads[row] == 0:
            _add_where(removed, votes, true, weight)
        else:
            _add_where(added, votes, true, np.int32(-weight))
            if rivals == 1:
                _add_where(removed, votes, rival, np.int32(-weight))


@inner
def _add_where(effects: Ints, votes: Ints, label: np.int16, weight: np.int32) -> None:
    for member in range(len(votes)):
        effects[member] += weight if votes[member] == label else np.int32(0)
