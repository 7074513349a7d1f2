"""Every learner, by the name that the command line and stored results use."""

import re
from collections.abc import Sequence

from workbench.engine import learners as package
from workbench.engine.data.task import Task
from workbench.engine.learners import regression
from workbench.engine.learners.learner import Learner
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.engine.runtime.discovery import by_name, classes_in
from workbench.engine.runtime.errors import UserError
from workbench.engine.storage.registry import stored

_PAPER = ("mlp", "smo", "nb", "ripper", "c45", "rf")
_NEXT = (
    "extra-trees", "boosting", "svm", "logistic", "plain-logistic", "elastic-net", "pls", "knn",
    "discriminant", "cart",
)  # fmt: skip
_REGRESSORS = (
    "ridge", "elastic-net", "pls", "svm", "mlp", "knn", "extra-trees", "rf", "boosting", "m5",
    "cart",
)  # fmt: skip


def _catalogue(family: str, kinds: list[type[Learner]], first: Sequence[str]) -> dict[str, Learner]:
    return {
        name: stored(f"{family}/{name}")(kind)() for name, kind in by_name(kinds, first).items()
    }


LEARNERS = _catalogue("learner", [DeepForest, *classes_in(package, Learner)], _PAPER + _NEXT)
"""Those for classes, each at its defaults."""
REGRESSORS = _catalogue("regressor", classes_in(regression, Learner), _REGRESSORS)
LEARNERS_FOR = {Task.CLASSIFICATION: LEARNERS, Task.REGRESSION: REGRESSORS}
PAPER_LEARNERS = tuple(LEARNERS[name] for name in _PAPER)


def learners_named(names: str, catalogue: dict[str, Learner] = LEARNERS) -> tuple[Learner, ...]:
    """Return the learners for comma-separated names. A repeat, or `svm-2`, is another copy."""
    learners: list[Learner] = []
    for name in (name.strip().lower() for name in names.split(",")):
        if copy := re.fullmatch(r"(.+)-([1-9]\d{0,5})", name):
            name = copy[1]
        if name not in catalogue:
            target = next(iter(catalogue.values())).task.target_words
            raise UserError(
                f"There is no learner '{name}' for {target}. Use {', '.join(catalogue)}."
            )
        learner = catalogue[name].changed(copy=int(copy[2]) if copy else 1)
        learners.append(another_copy(learner, learners) if learner in learners else learner)
    return tuple(learners)


def another_copy(learner: Learner, beside: Sequence[Learner]) -> Learner:
    """Return the learner, numbered after its copies among `beside`."""
    copies = [other.copy for other in beside if other.name == learner.name]
    return learner.changed(copy=max(copies, default=0) + 1)
