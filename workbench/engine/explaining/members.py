"""The members of a stack or a pool, written out for a person to read."""

from workbench.engine.catalogue import LEARNERS
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.vocabulary import model_text
from workbench.engine.pruning.final import FinalPool
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.model import all_training_rows, fit_learners
from workbench.engine.stacking.result import StackResult

READABLE = tuple(learner for learner in LEARNERS.values() if learner.readable)


def readable_text(result: StackResult, learner: Learner, progress: Progress) -> str:
    """Fit a tree or rule learner on all training rows, as a member would be, and write it out."""
    steps, models = fit_learners([learner], all_training_rows(result), result, progress)
    problem = result.plan.problem
    return model_text(models[learner], problem.predictors, problem.target, steps)


def member_text(pool: FinalPool, member: int) -> str:
    """Write out one member of a pool, or say why that cannot be done."""
    validated, text = pool.validated, ""
    if not validated.cascade:  # whose members also test columns that the table does not have
        text = model_text(
            validated.members[member], pool.predictors, pool.target, validated.preprocessing
        )
    return text or "Only a single tree or a list of rules can be written out."
