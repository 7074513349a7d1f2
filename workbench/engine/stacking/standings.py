"""How a stack's members stand to each other and to the stack, from their stored predictions."""

import numpy as np

from workbench.engine.evaluation.metrics import Predictions, confusion
from workbench.engine.evaluation.uncertainty import Difference, compare
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.run import stack_on_plan


def kappa_errors(result: StackResult) -> tuple[Floats, Floats]:
    """Return Cohen's kappa and the mean error of each pair, both as (members, members)."""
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
    """Return how much better the stack is with each member than without, by the member's key.

    No member is refitted.
    """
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
