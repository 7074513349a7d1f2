"""The choices behind the stack's predictions. Nested, each split makes them on training rows."""

from collections.abc import Sequence

from workbench.engine.evaluation.curves import best_threshold
from workbench.engine.evaluation.metrics import Predictions, joined
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.result import two_classes
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.level0 import member_predictions
from workbench.engine.stacking.level1 import MetaRun
from workbench.engine.stacking.result import Choice, MemberRun, Score
from workbench.engine.stacking.settings import StackSettings


def choose(
    plan: Plan,
    runs: Sequence[MemberRun],
    scores: Sequence[Score],
    metas: dict[Learner, MetaRun],
    settings: StackSettings,
) -> tuple[Choice, ...]:
    """Return each split's level-1 learner, best member and threshold."""
    metric = settings.metric_for(plan.problem.target.labels)
    pair = two_classes(plan, settings)

    def choice(tried: dict[Learner, Predictions], alone: dict[Learner, Predictions]) -> Choice:
        meta = max(metas, key=lambda one: metric.merit(tried[one]) if len(metas) > 1 else 0)
        member = max(alone, key=lambda one: metric.merit(alone[one]), default=runs[0].learner)
        if pair and settings.tune_threshold:
            return Choice(meta, member, best_threshold(tried[meta], *pair, metric))
        return Choice(meta, member, None)

    if settings.protocol == "paper":  # it chooses on the test rows
        tested = {meta: joined(run.tested) for meta, run in metas.items()}
        return (choice(tested, {s.learner: s.predictions for s in scores}),) * len(plan.splits)

    def on_training(run: MemberRun, split: int) -> Predictions:
        rows, raw = plan.splits[split].training, run.inner[split]
        return member_predictions(plan, settings, run, split, rows, raw)

    return tuple(
        choice(
            {meta: run.tried[split] for meta, run in metas.items() if run.tried},
            {run.learner: on_training(run, split) for run in runs if run.inner},
        )
        for split in range(len(plan.splits))
    )
