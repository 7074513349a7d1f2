"""Each learner as a scikit-learn estimator."""

from dataclasses import replace
from typing import Any, ClassVar

from workbench.api.classifier import Classifier
from workbench.api.estimator import DEFAULTS_FOR, Estimator
from workbench.api.regressor import Regressor
from workbench.engine.catalogue import LEARNERS, REGRESSORS
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.samples import fit_steps
from workbench.engine.data.table import Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.conformal import rule_without_widths
from workbench.engine.evaluation.holdout import fit_jobs
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners import oner
from workbench.engine.learners.calibration import unchanged
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.matrix_threads import ONE_MATRIX_THREAD
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.model import Member, StackModel, alone, interval_rule_of
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings


class Single(Estimator):
    kind: ClassVar[Learner]

    def learner(self) -> Learner:
        given = self._given()
        return self.kind.changed(**{name: given[name] for name in self.kind.parameters()})

    def _train(self, table: Table, given: dict[str, Any]) -> tuple[StackModel, RunSettings]:
        learner, settings = self.learner(), RunSettings(seed=given["seed"], task=self.task)
        preprocessing, samples = fit_steps((), pose_problem(table).samples)
        fit_jobs([learner], samples)  # for its refusal of what memory cannot hold
        with ONE_MATRIX_THREAD:  # as in a run, so that the cores do not change the model
            fitted = learner.fit_tuned(samples, settings.seed, Progress())
        self.chosen_ = {name: getattr(fitted.learner, name) for name in learner.tuned}
        return alone(preprocessing, Member(*fitted, unchanged(samples.output_count))), settings


class _SingleClassifier(Single, Classifier):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = isinstance(self.kind, oner.OneR)  # it has one column
        return tags


class _SingleRegressor(Single, Regressor):
    """Its intervals need a cross-validation, which waits until they are asked for."""

    def _train(self, table: Table, given: dict[str, Any]) -> tuple[StackModel, RunSettings]:
        (model, own), shared = super()._train(table, given), {k: given[k] for k in ("seed", "jobs")}
        settings = StackSettings(members=(self.learner(),), metas=(), protocol="paper", **shared)
        self._put_off: tuple[Table, StackSettings] | None = table, settings.for_task(self.task)
        return replace(model, intervals=rule_without_widths(pose_problem(table).samples)), own

    def _complete(self) -> None:
        super()._complete()
        if self._put_off:
            result = run_stack(*self._put_off, Progress())
            rule = interval_rule_of(result, result.runs, None, Progress())
            self.model_ = replace(self.model_, model=replace(self.model_.model, intervals=rule))
            self._put_off = None


def _estimator(name: str, kind: Learner) -> type[Estimator]:
    declared = kind.parameters()
    defaults = {field: one.default for field, one in declared.items()} | DEFAULTS_FOR[kind.task]
    lines = [f"{field}: {parameter.help}" for field, parameter in declared.items()]
    body = {"__module__": __name__, "__doc__": "\n\n".join([kind.summary, *lines])}
    base = _SingleClassifier if kind.task is Task.CLASSIFICATION else _SingleRegressor
    return type(name, (base,), {**body, "kind": kind, "defaults": defaults})


MLP = _estimator("MLP", LEARNERS["mlp"])
SMO = _estimator("SMO", LEARNERS["smo"])
NaiveBayes = _estimator("NaiveBayes", LEARNERS["nb"])
RIPPER = _estimator("RIPPER", LEARNERS["ripper"])
C45 = _estimator("C45", LEARNERS["c45"])
RandomForest = _estimator("RandomForest", LEARNERS["rf"])
ExtraTrees = _estimator("ExtraTrees", LEARNERS["extra-trees"])
Boosting = _estimator("Boosting", LEARNERS["boosting"])
SVM = _estimator("SVM", LEARNERS["svm"])
Logistic = _estimator("Logistic", LEARNERS["logistic"])
PlainLogistic = _estimator("PlainLogistic", LEARNERS["plain-logistic"])
ElasticNet = _estimator("ElasticNet", LEARNERS["elastic-net"])
PLSDA = _estimator("PLSDA", LEARNERS["pls"])
KNN = _estimator("KNN", LEARNERS["knn"])
Discriminant = _estimator("Discriminant", LEARNERS["discriminant"])
DeepForest = _estimator("DeepForest", LEARNERS["deep-forest"])
CART = _estimator("CART", LEARNERS["cart"])
AdaBoostM1 = _estimator("AdaBoostM1", LEARNERS["adaboost"])
OneR = _estimator("OneR", LEARNERS["oner"])

RidgeRegressor = _estimator("RidgeRegressor", REGRESSORS["ridge"])
CARTRegressor = _estimator("CARTRegressor", REGRESSORS["cart"])
RandomForestRegressor = _estimator("RandomForestRegressor", REGRESSORS["rf"])
ExtraTreesRegressor = _estimator("ExtraTreesRegressor", REGRESSORS["extra-trees"])
M5Regressor = _estimator("M5Regressor", REGRESSORS["m5"])
BoostingRegressor = _estimator("BoostingRegressor", REGRESSORS["boosting"])
PLSRegressor = _estimator("PLSRegressor", REGRESSORS["pls"])
ElasticNetRegressor = _estimator("ElasticNetRegressor", REGRESSORS["elastic-net"])
KNNRegressor = _estimator("KNNRegressor", REGRESSORS["knn"])
MLPRegressor = _estimator("MLPRegressor", REGRESSORS["mlp"])
GaussianProcessRegressor = _estimator("GaussianProcessRegressor", REGRESSORS["svm"])
