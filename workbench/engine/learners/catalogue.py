"""Every learner, by the name that the command line and stored results use."""

import re
from collections.abc import Sequence

from workbench.engine.deep_forest.learner import DeepForest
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

_OTHERS = (ExtraTrees(), Boosting(), Svm(), Logistic(), Knn(), Discriminant(), Cart(), DeepForest())

LEARNERS: dict[str, Learner] = {learner.name: learner for learner in PAPER_LEARNERS + _OTHERS}
"""Each at its defaults."""


def learners_named(names: str, catalogue: dict[str, Learner] = LEARNERS) -> tuple[Learner, ...]:
    """From comma-separated names. A name that comes again is another copy, as is `svm-2`."""
    learners: list[Learner] = []
    for name in (name.strip().lower() for name in names.split(",")):
        if copy := re.fullmatch(r"(.+)-([1-9]\d{0,5})", name):
            name = copy[1]
        if name not in catalogue:
            raise UserError(f"There is no learner '{name}'. Use {', '.join(catalogue)}.")
        learner = catalogue[name].changed(copy=int(copy[2]) if copy else 1)
        learners.append(another_copy(learner, learners) if learner in learners else learner)
    return tuple(learners)


def another_copy(learner: Learner, beside: Sequence[Learner]) -> Learner:
    copies = [other.copy for other in beside if other.name == learner.name]
    return learner.changed(copy=max(copies, default=0) + 1)
