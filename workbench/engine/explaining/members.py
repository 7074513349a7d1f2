"""The members of a stack that a person can read."""

from workbench.engine.explaining.readable import Vocabulary, rules_text, tree_text
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.cart import Cart
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.ripper import Ripper, RuleList
from workbench.engine.learners.trees.model import Trees
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.model import all_training_rows, fit_learners
from workbench.engine.stacking.result import StackResult

READABLE: tuple[Learner, ...] = (C45(), Ripper(), Cart())


def readable_text(result: StackResult, learner: Learner, progress: Progress) -> str:
    """A tree or rule learner, in the stack or not, fitted on all training rows as a member is."""
    steps, models = fit_learners([learner], all_training_rows(result), result, progress)
    words = Vocabulary(result.plan.problem.predictors, result.plan.problem.target, steps)
    model = models[learner]
    if isinstance(model, RuleList):
        return rules_text(model, words)
    assert isinstance(model, Trees)
    return tree_text(model, words)
