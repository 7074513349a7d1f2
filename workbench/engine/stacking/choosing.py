"""The choices behind the stack's predictions. Nested, each split makes them on training rows."""

from collections.abc import Sequence

import numpy as np

from workbench.engine.data.wording import listed
from workbench.engine.evaluation.curves import best_threshold
from workbench.engine.evaluation.metrics import METRICS, Predictions, joined
from workbench.engine.evaluation.plan import Plan
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.errors import UserError
from workbench.engine.stacking.level1 import MetaRun
from workbench.engine.stacking.result import Choice, MemberRun, Score
from workbench.engine.stacking.settings import StackSettings


def two_classes(plan: Plan, settings: StackSettings) -> tuple[int, int] | None:
    """(positive, negative), if just two classes have rows."""
    sizes, labels = np.bincount(plan.problem.samples.classes), plan.problem.target.labels
    present = np.flatnonzero(sizes).tolist()
    if len(present) != 2:
        if settings.tune_threshold or settings.positive:
            raise UserError(
                f"A positive class and a threshold need two classes, and there are {len(present)}. "
                "Leave those settings off, or merge labels."
            )
        return None
    first, second = present
    names = [labels[first], labels[second]]
    if settings.positive not in ("", *names):
        raise UserError(f"'{settings.positive}' is not a class. They are {listed(names)}.")
    first_is_it = (
        settings.positive == names[0] if settings.positive else sizes[first] < sizes[second]
    )
    return (first, second) if first_is_it else (second, first)


def choose(
    plan: Plan,
    runs: Sequence[MemberRun],
    scores: Sequence[Score],
    metas: dict[Learner, MetaRun],
    settings: StackSettings,
) -> tuple[Choice, ...]:
    metric, samples, pair = (
        METRICS[settings.metric],
        plan.problem.samples,
        two_classes(plan, settings),
    )

    def choice(tried: dict[Learner, Predictions], alone: dict[Learner, Predictions]) -> Choice:
        meta = max(metas, key=lambda one: metric.merit(tried[one]) if len(metas) > 1 else 0)
        member = max(alone, key=lambda one: metric.merit(alone[one]))
        if pair and settings.tune_threshold:
            return Choice(meta, member, best_threshold(tried[meta], *pair, metric))
        return Choice(meta, member, None)

    if settings.protocol == "paper":  # it chooses on the test rows
        tested = {meta: joined(run.tested) for meta, run in metas.items()}
        return (choice(tested, {s.learner: s.predictions for s in scores}),) * len(plan.splits)

    def on_training(run: MemberRun, split: int) -> Predictions:
        rows, raw = plan.splits[split].training, run.inner[split]
        shares = raw if metric.of_labels else run.calibrations[split].of(raw)
        return Predictions(samples.classes[rows], samples.weights[rows], raw.argmax(axis=1), shares)

    return tuple(
        choice(
            {meta: run.tried[split] for meta, run in metas.items() if run.tried},
            {run.learner: on_training(run, split) for run in runs},
        )
        for split in range(len(plan.splits))
    )
