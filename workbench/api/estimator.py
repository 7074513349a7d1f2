"""What our scikit-learn estimators share. Their parameters come from the engine's declarations."""

from collections.abc import Mapping
from dataclasses import replace
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    check_random_state,
    column_or_1d,
    validate_data,
)

from workbench.api.frames import table_of
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.predicting.schema import schema_of
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.runtime.arrays import Floats, Records
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.outputs import Content, refuse_loss
from workbench.engine.runtime.parallel import worker_count
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.model import StackModel

_COMMON: dict[str, Any] = {"random_state": 1, "n_jobs": -1}
DEFAULTS_FOR = {Task.CLASSIFICATION: _COMMON, Task.REGRESSION: {"log_scale": False} | _COMMON}
"""The parameters that every estimator has."""
_SEEDS = int(RunSettings.parameters()["seed"].high) + 1


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Takes an array of numbers, or a data frame that may also hold labels and dates."""

    task: ClassVar[Task]
    defaults: ClassVar[Mapping[str, Any]] = {}

    def __init_subclass__(cls, **more: Any) -> None:
        def __init__(self: Estimator, **given: Any) -> None:
            for name, value in {**cls.defaults, **signature.bind(self, **given).kwargs}.items():
                setattr(self, name, value)

        # scikit-learn finds an estimator's parameters in its constructor's signature.
        named = [Parameter(k, Parameter.KEYWORD_ONLY, default=v) for k, v in cls.defaults.items()]
        signature = Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *named])
        __init__.__signature__ = signature  # type: ignore[attr-defined]
        cls.__init__ = __init__  # type: ignore[method-assign, assignment]
        super().__init_subclass__(**more)

    def _train(
        self, table: Table, given: dict[str, Any]
    ) -> tuple[StackModel | PrunedModel, RunSettings]:
        """`given` holds the parameters, with `random_state` as `seed` and `n_jobs` as `jobs`."""
        raise NotImplementedError

    def _target(self, name: str, y: NDArray[Any]) -> Column:
        """Return `y` as a column. `name` is empty if it has none."""
        raise NotImplementedError

    def _complete(self) -> None:
        """Add to `model_` what `fit` put off, because plain predictions do not need it."""
        check_is_fitted(self)

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit the model. Rows that share a value of `groups` stay together in every inner split."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        table, name = self._table(X, reset=True), str(getattr(y, "name", None) or "")
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(table.columns[0].values, y, sample_weight, groups)
        try:
            table = _with_column(table, self._target(name, y))
            if groups is not None:
                numbers = pd.factorize(np.asarray(groups), use_na_sentinel=False)[0].astype(float)
                table = _with_column(table, Column("group", Kind.NUMERIC, numbers, role=Role.GROUP))
            table = replace(table, weights=_weights(sample_weight))
            given = self._given()
            given |= {"seed": _seed(given["random_state"]), "jobs": self._jobs()}
            given = {name: given[name] for name in given if name not in DEFAULTS_FOR[self.task]}
            model, settings = self._train(table, given)
        except UserError as error:
            raise ValueError(str(error)) from None
        [target], title = table.with_role(Role.CLASS), type(self).__name__
        schema = schema_of(table, Recipe(), table.with_role(Role.PREDICTOR), target)
        summary = "It was fitted from Python, and not tested."
        trained = TrainedModel(title, table.name, schema, model, settings, {}, summary)
        self.model_ = trained.learned_from(pose_problem(table).samples)
        return self

    def save(self, path: Path | str) -> None:
        """Write a model file, which the window, the command line and `load_model` can open."""
        check_is_fitted(self)
        refuse_loss(Path(path), Content.MODEL)
        self._complete()
        MODEL.save(self.model_, path)

    def _given(self) -> dict[str, Any]:
        return {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in self.get_params(deep=False).items()
        }

    def _predict(self, values: Floats) -> tuple[Records, Floats]:
        return self.model_.predict(values, Progress(), self._jobs())

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self)
        table, names = self._table(X, reset=False), self.model_.schema.predictors
        columns = tuple(replace(c, name=n.name) for c, n in zip(table.columns, names, strict=True))
        return self.model_.schema.encode(replace(table, columns=columns), {}).values

    def _jobs(self) -> int:
        """As in scikit-learn, None is one core, -1 is all, and -2 is all but one."""
        if (jobs := self._given()["n_jobs"]) is None:
            return 1
        if not isinstance(jobs, int) or jobs == 0:
            raise ValueError(f"n_jobs must be None, or a whole number other than 0, not {jobs!r}.")
        if jobs == -1:
            return 0
        return jobs if jobs > 0 else max(worker_count(0) + 1 + jobs, 1)

    def _table(self, X: Any, reset: bool) -> Table:
        if isinstance(X, pd.DataFrame):
            return table_of(validate_data(self, X, reset=reset, skip_check_array=True))
        numbers = validate_data(
            self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan"
        )
        columns = numbers.T.copy()
        return Table(
            "array", tuple(Column(f"x{i}", Kind.NUMERIC, c) for i, c in enumerate(columns))
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _with_column(table: Table, column: Column) -> Table:
    name, taken = column.name, {other.name for other in table.columns}
    while name in taken:
        name += "_"
    return replace(table, columns=(*table.columns, replace(column, name=name)))


def _seed(random_state: Any) -> int:
    """As in scikit-learn, None draws from numpy's global generator, and a generator moves on."""
    generator = check_random_state(random_state)
    return random_state % _SEEDS if isinstance(random_state, int) else generator.randint(_SEEDS)


def _weights(sample_weight: Any) -> Floats | None:
    if sample_weight is None:
        return None
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, copy=True)
    if weights.ndim != 1 or (weights < 0).any() or not weights.any():
        raise ValueError("sample_weight needs a weight a row: none negative, and not all zero.")
    return np.asarray(weights)
