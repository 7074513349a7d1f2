"""What can stand at level 1: the combiners, and any learner."""

from workbench.engine.catalogue import LEARNERS, REGRESSORS, learners_named
from workbench.engine.data.task import Task
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.combiners import MajorityVote, MeanVote
from workbench.engine.stacking.number_blend import Average, NumberBlend
from workbench.engine.stacking.responses import Mlr, ModelTrees

COMBINERS: tuple[Learner, ...] = (Blend(), MeanVote(), MajorityVote(), Mlr(), ModelTrees())

METAS: dict[str, Learner] = {learner.name: learner for learner in COMBINERS} | LEARNERS
METAS_FOR = {
    Task.CLASSIFICATION: METAS,
    Task.REGRESSION: {one.name: one for one in (NumberBlend(), Average(), *REGRESSORS.values())},
}

AUTO_FOR: dict[Task, tuple[Learner, ...]] = {
    Task.CLASSIFICATION: (Blend(), MeanVote(), Mlr(), LEARNERS["logistic"]),
    Task.REGRESSION: (NumberBlend(), Average(), REGRESSORS["ridge"]),
}
"""The candidates for `auto`. With several at level 1, each training fold picks its own."""


def metas_named(names: str, task: Task = Task.CLASSIFICATION) -> tuple[Learner, ...]:
    """Return the level-1 learners for comma-separated names. `auto` stands for its candidates."""
    listed = [name.strip().lower() for name in names.split(",")]
    if "auto" in listed:
        listed += [learner.name for learner in AUTO_FOR[task] if learner.name not in listed]
    return learners_named(",".join(name for name in listed if name != "auto"), METAS_FOR[task])
