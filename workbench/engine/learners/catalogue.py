"""Every learner, by the name that the command line and stored results use."""

from workbench.engine.errors import UserError
from workbench.engine.learners.boosting import Boosting
from workbench.engine.learners.c45 import C45
from workbench.engine.learners.cart import Cart
from workbench.engine.learners.discriminant import Discriminant
from workbench.engine.learners.extra_trees import ExtraTrees
from workbench.engine.learners.forest import RandomForest
from workbench.engine.learners.knn import Knn
from workbench.engine.learners.learner import Learner
from workbench.engine.learners.logistic import Logistic
from workbench.engine.learners.mlp import Mlp
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.learners.ripper import Ripper
from workbench.engine.learners.smo import Smo
from workbench.engine.learners.svm import Svm

PAPER_LEARNERS: tuple[Learner, ...] = (Mlp(), Smo(), NaiveBayes(), Ripper(), C45(), RandomForest())

_OTHERS = (ExtraTrees(), Boosting(), Svm(), Logistic(), Knn(), Discriminant(), Cart())

LEARNERS: dict[str, Learner] = {learner.name: learner for learner in PAPER_LEARNERS + _OTHERS}
"""Each at its defaults."""


def learner_named(name: str) -> Learner:
    try:
        return LEARNERS[name.strip().lower()]
    except KeyError:
        raise UserError(f"There is no learner '{name}'. Use {', '.join(LEARNERS)}.") from None
