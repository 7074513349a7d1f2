"""The choices behind the stack's predictions. Nested, each split makes them on training rows."""

from collections.abc import Sequence

from workbench.engine.evaluation.curves import best_threshold, thresholded
from workbench.engine.evaluation.metrics import Predictions, joined
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.result import two_classes
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.level0 import member_predictions
from workbench.engine.stacking.level1 import MetaRun
from workbench.engine.stacking.result import MemberRun, Score
from workbench.engine.stacking.settings import StackSettings

Level1 = tuple[Learner, float | None]
"""A level-1 learner and its threshold."""


def choose_level_1(
    plan: Plan, metas: dict[Learner, MetaRun], settings: StackSettings
) -> list[Level1]:
    """Return each split's level-1 learner and threshold."""
    metric = settings.metric_for(plan.problem.target.labels)
    pair = two_classes(plan, settings)

    def choice(tried: dict[Learner, Predictions]) -> Level1:
        meta = max(metas, key=lambda one: metric.merit(tried[one]) if len(metas) > 1 else 0)
        if pair and settings.tune_threshold:
            return meta, best_threshold(tried[meta], *pair, metric)
        return meta, None

    if settings.protocol == "paper":  # it chooses on the test rows
        tested = {meta: joined(run.tested) for meta, run in metas.items()}
        return [choice(tested)] * len(plan.splits)
    return [
        choice({meta: run.tried[split] for meta, run in metas.items() if run.tried})
        for split in range(len(plan.splits))
    ]


def best_members(
    plan: Plan, runs: Sequence[MemberRun], scores: Sequence[Score], settings: StackSettings
) -> list[Learner]:
    """Return the member that each split would have used alone."""
    metric = settings.metric_for(plan.problem.target.labels)
    if settings.protocol == "paper":
        best = max(scores, key=lambda score: metric.merit(score.predictions))
        return [best.learner] * len(plan.splits)

    def best_in_training(split: int) -> Learner:
        def merit(run: MemberRun) -> float:
            rows, raw = plan.splits[split].training, run.inner[split]
            return metric.merit(member_predictions(plan, settings, run, split, rows, raw))

        return max((run for run in runs if run.inner), key=merit, default=runs[0]).learner

    return [best_in_training(split) for split in range(len(plan.splits))]


def stacked(
    plan: Plan, metas: dict[Learner, MetaRun], chosen: Sequence[Level1], settings: StackSettings
) -> Predictions:
    """Return the stack's predictions, with each split's own level 1."""
    pair, parts = two_classes(plan, settings), []
    for split, (meta, threshold) in enumerate(chosen):
        parts.append(metas[meta].tested[split])
        if pair and threshold is not None:
            parts[-1] = thresholded(parts[-1], *pair, threshold)
    return joined(parts)
