"""The static rivals of Hu et al. that put the pool in order, and then cut it."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.progress import Progress
from workbench.engine.pruning.ballot import (
    NO_VOTE,
    Ballot,
    agreement,
    disagreements,
    errors_nearby,
    majority,
    share,
)

LONGEST_ORDER = 100
_AIM = 0.075

_Costs = Callable[[Ints], Floats | Ints]
"""From the members so far to the cost of adding each member. The first least is added."""


def order_members(name: str, ballot: Ballot, progress: Progress) -> Ints:
    start, costs = _ORDERINGS[name](ballot, progress)
    order = islice(_greedily(start, costs, progress), min(len(ballot.votes), LONGEST_ORDER))
    return np.fromiter(order, np.int64)


def cut_order(name: str, ballot: Ballot, order: Ints, progress: Progress) -> Ints:
    """The shortest start of the order that has the lowest error."""
    errors = []
    for size in range(1, len(order) + 1):
        errors.append(errors_nearby(ballot, order[:size])[0])
        progress.check()
    members = order[: np.argmin(errors) + 1]
    return backfit(ballot, members, progress) if name == "reduced-error" else members


def backfit(ballot: Ballot, members: Ints, progress: Progress) -> Ints:
    """Swap members for outsiders while that strictly helps."""
    members, least, before = members.copy(), errors_nearby(ballot, members)[0], np.inf
    while least < before:
        before = least
        for place in range(len(members)):
            error, effects = errors_nearby(ballot, np.delete(members, place))
            best = _cheapest(effects, members)
            if best not in members and error + effects[best] < least:
                members[place], least = best, error + effects[best]
            progress.check()
    return members


def _greedily(start: list[int], costs: _Costs, progress: Progress) -> Iterator[int]:
    order = list(start)
    yield from order
    while True:
        members = np.array(order, np.int64)
        order.append(_cheapest(costs(members), members))
        yield order[-1]
        progress.check()


def _cheapest(costs: Floats | Ints, taken: Ints) -> int:
    open_costs = np.round(costs, 9).astype(np.float64)  # so that rounding breaks no tie
    open_costs[taken] = np.inf
    return int(open_costs.argmin())


def _reduced_error(ballot: Ballot, _: Progress) -> tuple[list[int], _Costs]:
    """Add who lowers the vote's error most."""
    return [int(ballot.accuracies.argmax())], lambda members: errors_nearby(ballot, members)[1]


def _kappa(ballot: Ballot, progress: Progress) -> tuple[list[int], _Costs]:
    """Add who agrees least with the vote so far, by Cohen's kappa."""

    def habits(votes: Ints) -> Floats:
        counts = np.bincount(votes - NO_VOTE, ballot.weights, ballot.class_count + 1)[1:]
        return share(counts, counts.sum())

    def kappa(agreed: Floats, by_chance: Floats) -> Floats:
        return 1 - np.divide(1 - agreed, np.maximum(1 - by_chance, 1e-12))

    def costs(members: Ints) -> Floats:
        votes = ballot.votes[members]
        vote = majority(votes, ballot.class_count)
        vote[votes.max(axis=0) == NO_VOTE] = NO_VOTE
        return kappa(agreement(ballot.votes, vote, ballot.weights), shares @ habits(vote))

    shares = np.array([habits(votes) for votes in ballot.votes])
    pairs = kappa(1 - disagreements(ballot.votes, ballot.weights, progress), shares @ shares.T)
    np.fill_diagonal(pairs, np.inf)
    return list(divmod(int(pairs.round(9).argmin()), len(pairs))), costs


def _complementarity(ballot: Ballot, _: Progress) -> tuple[list[int], _Costs]:
    """Add who is right most often where the vote is wrong."""
    hits = ballot.hits.astype(np.float64)

    def costs(members: Ints) -> Floats:
        wrong = majority(ballot.votes[members], ballot.class_count) != ballot.classes
        return -np.asarray(ballot.weights[wrong] @ hits[wrong])

    return [int(ballot.accuracies.argmax())], costs


def _margin_distance(ballot: Ballot, _: Progress) -> tuple[list[int], _Costs]:
    """Add who brings every row's margin nearest to a small positive aim."""
    steps = (2.0 * ballot.hits - ballot.cast).T / len(ballot.votes)
    weights = ballot.weights / ballot.weights.mean()
    own = steps**2 @ weights
    return [], lambda members: own - 2 * steps @ (weights * (_AIM - steps[members].sum(axis=0)))


_ORDERINGS = {
    "reduced-error": _reduced_error,
    "kappa": _kappa,
    "complementarity": _complementarity,
    "margin-distance": _margin_distance,
}
