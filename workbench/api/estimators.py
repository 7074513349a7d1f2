"""The stacker, MBPEP and each learner as scikit-learn estimators."""

from collections.abc import Sequence
from typing import Any, ClassVar

from workbench.api.classifier import Classifier
from workbench.engine.catalogue import LEARNERS, another_copy, learners_named
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.samples import fit_steps
from workbench.engine.data.table import Table
from workbench.engine.evaluation.holdout import fit_jobs
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners import oner
from workbench.engine.learners.calibration import unchanged
from workbench.engine.learners.learner import Learner
from workbench.engine.native.compiling import compile_for
from workbench.engine.pruning import settings as pruning
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.pruning.run import search_pool
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking import settings as stacking
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.model import Member, StackModel, alone, fit_stack
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack

_COMMON = {"random_state": 1, "n_jobs": -1}
_POOL_PARAMETERS = [
    name
    for name in pruning.PruneSettings.parameters()
    if name not in EvaluationSettings.parameters()
]


class _Single(Classifier):
    defaults: ClassVar = {}
    kind: ClassVar[Learner]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = isinstance(self.kind, oner.OneR)  # it has one column
        return tags

    def _learner(self) -> Learner:
        given = self._given()
        return self.kind.changed(**{name: given[name] for name in self.kind.parameters()})

    def _train(self, table: Table, given: dict[str, Any]) -> tuple[StackModel, RunSettings]:
        learner, settings = self._learner(), RunSettings(seed=given["seed"] or 0)
        preprocessing, samples = fit_steps((), pose_problem(table).samples)
        fit_jobs([learner], samples)  # for its refusal of what memory cannot hold
        fitted = learner.fit_tuned(samples, settings.seed, Progress())
        self.chosen_ = {name: getattr(fitted.learner, name) for name in learner.tuned}
        return alone(preprocessing, Member(*fitted, unchanged(samples.class_count))), settings


def _estimator(name: str, key: str) -> type[Classifier]:
    kind = LEARNERS[key]
    declared = kind.parameters()
    defaults = {field: parameter.default for field, parameter in declared.items()} | _COMMON
    lines = [f"{field}: {parameter.help}" for field, parameter in declared.items()]
    body = {"__module__": __name__, "__doc__": "\n\n".join([kind.summary, *lines])}
    return type(name, (_Single,), {**body, "kind": kind, "defaults": defaults})


MLP = _estimator("MLP", "mlp")
SMO = _estimator("SMO", "smo")
NaiveBayes = _estimator("NaiveBayes", "nb")
RIPPER = _estimator("RIPPER", "ripper")
C45 = _estimator("C45", "c45")
RandomForest = _estimator("RandomForest", "rf")
ExtraTrees = _estimator("ExtraTrees", "extra-trees")
Boosting = _estimator("Boosting", "boosting")
SVM = _estimator("SVM", "svm")
Logistic = _estimator("Logistic", "logistic")
PlainLogistic = _estimator("PlainLogistic", "plain-logistic")
ElasticNet = _estimator("ElasticNet", "elastic-net")
PLSDA = _estimator("PLSDA", "pls")
KNN = _estimator("KNN", "knn")
Discriminant = _estimator("Discriminant", "discriminant")
DeepForest = _estimator("DeepForest", "deep-forest")
CART = _estimator("CART", "cart")
AdaBoostM1 = _estimator("AdaBoostM1", "adaboost")
OneR = _estimator("OneR", "oner")


class Stacker(Classifier):
    """A stack of learners. A parameter left at None takes the preset's value.

    `learners` is names such as "nb,c45", or a list of names and of the estimators above.
    """

    defaults: ClassVar = {
        "preset": "recommended",
        **dict.fromkeys(("learners", "meta", "meta_input", "folds", "metric", "balance")),
        "costs": None,
        "prune": None,
        **_COMMON,
    }

    def _train(self, table: Table, given: dict[str, Any]) -> tuple[StackModel, RunSettings]:
        settings = preset_settings(_preset(given, stacking.PRESETS), table)
        given["members"] = _learners(given.pop("learners"))
        given["metas"] = (names := given.pop("meta")) and metas_named(names)
        # No score is kept, so the fits that only make the test honest are not needed. A pruned
        # stack has them all the same, so that it keeps the very members that the window does.
        given["prune"] = None if given["prune"] is None else str(given["prune"])
        settings = settings.changed(protocol="nested" if given["prune"] else "paper", **_set(given))
        if not names:
            settings = settings.with_learners(settings.members, settings.metas)
        compile_for(settings.exercises, settings.jobs, Progress())
        return fit_stack(run_stack(table, settings, Progress()), Progress()), settings


class MBPEP(Classifier):
    """A pool, pruned by MBPEP. A parameter left at None takes the preset's value."""

    defaults: ClassVar = {
        "preset": "recommended",
        **dict.fromkeys(("learners", "balance", *_POOL_PARAMETERS)),
        **_COMMON,
    }

    def _train(self, table: Table, given: dict[str, Any]) -> tuple[PrunedModel, RunSettings]:
        settings = pruning.PRESETS[_preset(given, pruning.PRESETS)]
        if learners := _learners(given.pop("learners")):
            settings = settings.changed(pool="learners", learners=learners)
        settings = settings.changed(**_set(given))
        search = search_pool(pose_problem(table), settings, Progress())
        self.front_ = [(point.size, point.error) for point in search.front]
        self.members_ = search.choice.members
        return search.final.model(self.members_, search.margin), settings


def _preset(given: dict[str, Any], presets: Any) -> str:
    if given["preset"] not in presets:
        raise UserError(f"preset must be one of {', '.join(presets)}, not {given['preset']!r}.")
    return str(given.pop("preset"))


def _set(given: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if value is not None}


def _learners(given: str | Sequence[str | _Single] | None) -> tuple[Learner, ...] | None:
    if given is None or isinstance(given, str):
        return learners_named(given) if given else None
    learners: list[Learner] = []
    for one in given:
        if not isinstance(one, str | _Single):
            raise UserError(f"A learner must be a name or an estimator of workbench, not {one!r}.")
        for learner in learners_named(one) if isinstance(one, str) else [one._learner()]:
            learners.append(another_copy(learner, learners))
    return tuple(learners)
