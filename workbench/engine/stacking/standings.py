"""Tables about a finished stack, all from its stored predictions."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.data.matching import find_columns
from workbench.engine.data.table import Role
from workbench.engine.evaluation.metrics import METRICS, Predictions, confusion
from workbench.engine.evaluation.scores import Estimate
from workbench.engine.evaluation.uncertainty import Difference, compare, estimate
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.run import stack_on_plan


@dataclass(frozen=True, eq=False)
class Standing:
    kind: str
    """stack, meta, member, vote or baseline"""
    key: str
    title: str
    predictions: Predictions
    scores: dict[str, float]
    """By the keys of `METRICS`."""
    estimate: Estimate
    """Of the run's own metric."""


def leaderboard(result: StackResult, progress: Progress) -> list[Standing]:
    """Everything that was tested on the same rows, best first."""
    entrants = [("stack", "stack", "The stack", result.stack)]
    for kind, scores in (("meta", result.metas), ("member", result.members.scores)):
        entrants += [(kind, s.learner.key, full_title(s.learner), s.predictions) for s in scores]
    entrants.append(("vote", "vote", "The members' majority vote", _vote(result)))
    entrants.append(("baseline", "baseline", "Guessing the commonest class", result.guessing))
    standings = []
    for position, (kind, key, title, predictions) in enumerate(entrants):
        progress.report(position / len(entrants), "Scoring")
        values = {key: metric.of(predictions) for key, metric in METRICS.items()}
        interval = estimate(result.plan, result.metric, predictions)
        standings.append(Standing(kind, key, title, predictions, values, interval))
    return sorted(standings, key=lambda standing: -result.metric.merit(standing.predictions))


def full_title(learner: Learner) -> str:
    return learner.title if learner.copy == 1 else member_title(learner)


def member_title(learner: Learner) -> str:
    """With the short name that the diversity views use."""
    return f"{learner.plain_title} ({learner.label})"


def _vote(result: StackResult) -> Predictions:
    votes, entries = np.zeros_like(result.stack.probabilities), np.arange(len(result.plan.rows))
    for score in result.members.scores:
        votes[entries, score.predictions.predicted] += 1
    votes /= len(result.members.scores)
    return Predictions(result.stack.classes, result.stack.weights, votes.argmax(axis=1), votes)


def table_rows(result: StackResult) -> Ints:
    """Each entry's row in `result.plan.source`."""
    return result.plan.problem.table_rows[result.plan.rows]


def by_group(result: StackResult) -> list[tuple[str, int, float]]:
    """Each tested group's name, rows and the stack's accuracy, worst first. Empty if ungrouped."""
    problem = result.plan.problem
    if problem.groups is None:
        return []
    [column] = find_columns(result.plan.source, result.table.with_role(Role.GROUP))
    _, firsts, places = np.unique(problem.groups[result.plan.rows], True, True)
    weights, rows = result.stack.weights, table_rows(result)
    right = np.bincount(places, weights * result.stack.hits) / np.bincount(places, weights)
    sizes = np.bincount(places[np.unique(result.plan.rows, return_index=True)[1]])
    order = np.argsort(right, kind="stable")
    return [(column.text(int(rows[firsts[i]])), int(sizes[i]), float(right[i])) for i in order]


def kappa_errors(result: StackResult) -> tuple[Floats, Floats]:
    """(members, members): Cohen's kappa between two members' classes, and their mean error."""
    members = [score.predictions for score in result.members.scores]
    weights = members[0].weights / members[0].weights.sum()
    kappas = np.full((len(members), len(members)), np.nan)
    for a, b in zip(*np.triu_indices(len(members), 1), strict=True):
        first = members[a]
        table = confusion(
            first.predicted, members[b].predicted, weights, first.probabilities.shape[1]
        )
        chance = table.sum(axis=0) @ table.sum(axis=1)
        kappas[a, b] = kappas[b, a] = (table.trace() - chance) / (1 - chance) if chance < 1 else 1
    errors = np.array([1 - score.accuracy for score in result.members.scores])
    return kappas, (errors[:, None] + errors) / 2


def contributions(result: StackResult, progress: Progress) -> dict[str, Difference]:
    """By member's key: how much better the stack is with it than without. No member is refitted."""
    members, found = [score.learner for score in result.members.scores], {}

    def stack_of(kept: list[Learner]) -> Predictions:
        settings = result.settings.changed(members=tuple(kept))
        return stack_on_plan(
            result.table, result.plan, settings, progress.silent(), result.stored
        ).stack

    whole = stack_of(members)  # without a threshold that was moved by hand
    for position, member in enumerate(members if len(members) > 1 else ()):
        progress.report(position / len(members), f"Trying without {member.label}")
        without = stack_of([other for other in members if other != member])
        found[member.key] = compare(result.plan, result.metric, whole, without)
    return found
