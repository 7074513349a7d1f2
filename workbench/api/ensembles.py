"""The stacker and MBPEP as scikit-learn estimators."""

from collections.abc import Sequence
from typing import Any, ClassVar

from workbench.api.classifier import Classifier
from workbench.api.estimator import DEFAULTS_FOR, Estimator
from workbench.api.learners import Single
from workbench.api.regressor import Regressor
from workbench.engine.catalogue import LEARNERS_FOR, another_copy, learners_named
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.table import Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners.learner import Learner
from workbench.engine.native.compiling import compile_for
from workbench.engine.pruning import settings as pruning
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.pruning.run import search_pool
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking import settings as stacking
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.model import StackModel, fit_stack
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack

_STACK_PARAMETERS = ("meta", "meta_input", "folds", "metric", "balance", "costs", "prune")
_POOL_PARAMETERS = (
    "balance",
    *(n for n in pruning.PruneSettings.parameters() if n not in EvaluationSettings.parameters()),
)


def _defaults(settings: type[RunSettings], names: Sequence[str], task: Task) -> dict[str, Any]:
    """Those of the parameters that have an effect in this task."""
    idle = {name for name, one in settings.parameters().items() if one.only not in ("", task)}
    own = dict.fromkeys(name for name in names if name not in idle)
    return {"preset": "recommended", "learners": None} | own | DEFAULTS_FOR[task]


class _Stack(Estimator):
    def _train(self, table: Table, given: dict[str, Any]) -> tuple[StackModel, RunSettings]:
        settings = preset_settings(_preset(given, stacking.PRESETS), table)
        given["members"] = _learners(given.pop("learners"), self.task)
        given["metas"] = (names := given.pop("meta")) and metas_named(names, self.task)
        # No score is kept, so the fits that only make the test honest are not needed. A pruned
        # stack has them all the same, so that it keeps the very members that the window does.
        given["prune"] = None if given["prune"] is None else str(given["prune"])
        settings = settings.changed(protocol="nested" if given["prune"] else "paper", **_set(given))
        if not names:
            settings = settings.with_learners(settings.members, settings.metas)
        compile_for(settings.exercises, settings.jobs, Progress())
        return fit_stack(run_stack(table, settings, Progress()), Progress()), settings


class Stacker(_Stack, Classifier):
    """A stack of classifiers. A parameter left at None takes the preset's value.

    `learners` is names such as "nb,c45", or a list of names and of this package's classifiers.
    """

    defaults: ClassVar = _defaults(stacking.StackSettings, _STACK_PARAMETERS, Classifier.task)


class StackerRegressor(_Stack, Regressor):
    """A stack of regressors. A parameter left at None takes the preset's value.

    `learners` is names such as "ridge,rf", or a list of names and of this package's regressors.
    """

    defaults: ClassVar = _defaults(stacking.StackSettings, _STACK_PARAMETERS, Regressor.task)


class _Pool(Estimator):
    def _train(self, table: Table, given: dict[str, Any]) -> tuple[PrunedModel, RunSettings]:
        presets = pruning.presets_for(self.task)
        settings = presets[_preset(given, presets)]
        if learners := _learners(given.pop("learners"), self.task):
            settings = settings.changed(pool="learners", learners=learners)
        settings = settings.changed(**_set(given)).for_task(self.task)
        search = search_pool(pose_problem(table), settings, Progress())
        self.front_ = [(point.size, point.error) for point in search.front]
        self.members_ = search.choice.members
        return search.final.model(self.members_, search.margin), settings


class MBPEP(_Pool, Classifier):
    """A pool, pruned by MBPEP. A parameter left at None takes the preset's value."""

    defaults: ClassVar = _defaults(pruning.PruneSettings, _POOL_PARAMETERS, Classifier.task)


class MBPEPRegressor(_Pool, Regressor):
    """A pool, pruned by MBPEP's Pareto search. A parameter at None takes the preset's value."""

    defaults: ClassVar = _defaults(pruning.PruneSettings, _POOL_PARAMETERS, Regressor.task)


def _preset(given: dict[str, Any], presets: Any) -> str:
    if given["preset"] not in presets:
        raise UserError(f"preset must be one of {', '.join(presets)}, not {given['preset']!r}.")
    return str(given.pop("preset"))


def _set(given: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if value is not None}


def _learners(given: str | Sequence[str | Single] | None, task: Task) -> tuple[Learner, ...] | None:
    if given is None or isinstance(given, str):
        return learners_named(given, LEARNERS_FOR[task]) if given else None
    learners: list[Learner] = []
    for one in given:
        for learner in _learners_of(one, task):
            learners.append(another_copy(learner, learners))
    return tuple(learners)


def _learners_of(one: object, task: Task) -> tuple[Learner, ...]:
    if isinstance(one, str):
        return learners_named(one, LEARNERS_FOR[task])
    if not (isinstance(one, Single) and one.task is task):
        raise UserError(
            f"A learner must be a name, or an estimator of workbench for {task.target_words}, and "
            f"not {one!r}."
        )
    if getattr(one, "log_scale", False):
        raise UserError("All members share one scale. Give log_scale to the ensemble instead.")
    return (one.learner(),)
