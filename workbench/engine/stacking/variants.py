"""Variants of a finished stack: with other settings, or without each member in turn."""

from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.uncertainty import Difference, compare
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.run import restack, stack_on_plan, with_threshold
from workbench.engine.stacking.settings import StackSettings


def variant_of(earlier: StackResult, settings: StackSettings, progress: Progress) -> StackResult:
    """Restack, keeping a threshold that was moved by hand. A tuned one is chosen again."""
    variant, threshold = restack(earlier, settings, progress), earlier.threshold_by_hand
    if threshold is None:
        return variant
    tuned = earlier.settings.tune_threshold
    if tuned and restack(earlier, earlier.settings, progress).threshold == threshold:
        return variant
    return with_threshold(variant, threshold)


def contributions(result: StackResult, progress: Progress) -> dict[str, Difference]:
    """Return how much better the stack is with each member than without, by the member's key.

    No member is refitted.
    """
    members, found = [run.learner for run in result.kept()], {}

    def stack_of(kept: list[Learner]) -> Predictions:
        settings = result.settings.with_learners(tuple(kept), result.settings.metas).changed(
            prune=""
        )
        return stack_on_plan(
            result.table, result.plan, settings, progress.silent(), result.stored
        ).stack

    if len(members) == 1:
        return {}
    whole = stack_of(members)  # without a threshold that was moved by hand
    for position, member in enumerate(members):
        progress.report(position / len(members), f"Trying without {member.label}")
        without = stack_of([other for other in members if other != member])
        found[member.key] = compare(result.plan, result.metric, whole, without)
    return found
