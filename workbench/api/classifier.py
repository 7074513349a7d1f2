"""What our scikit-learn estimators share. Their parameters come from the engine's declarations."""

from collections.abc import Mapping
from dataclasses import replace
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from workbench.api.frames import table_of
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Column, Kind, Role, Table, number_text
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.predicting.schema import schema_of
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.outputs import Content, refuse_loss
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.model import StackModel


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes an array of numbers, or a data frame that may also hold labels and dates."""

    defaults: ClassVar[Mapping[str, Any]]

    def __init_subclass__(cls, **more: Any) -> None:
        def __init__(self: Classifier, **given: Any) -> None:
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit the model. Rows that share a value of `groups` stay together in every inner split."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        table, name = self._table(X, reset=True), str(getattr(y, "name", None) or "class")
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(table.columns[0].values, y, sample_weight, groups)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        labels = [
            number_text(c) if isinstance(c, float) else str(c) for c in self.classes_.tolist()
        ]
        added = [Column(name, Kind.NOMINAL, codes.astype(np.float64), tuple(labels), Role.CLASS)]
        if groups is not None:
            numbers = pd.factorize(np.asarray(groups), use_na_sentinel=False)[0].astype(np.float64)
            added.append(Column("group", Kind.NUMERIC, numbers, role=Role.GROUP))
        for column in added:
            taken = [other.name for other in table.columns]
            unique = next(
                n for i in range(len(taken) + 1) if (n := column.name + "_" * i) not in taken
            )
            table = replace(table, columns=(*table.columns, replace(column, name=unique)))
        table = replace(table, weights=_weights(sample_weight))
        try:
            if len(labels) < 2:
                raise UserError("There is only one class, so there is nothing to tell apart.")
            model, settings = self._train(table, self._given())
        except UserError as error:
            raise ValueError(str(error)) from None
        [target], title = table.with_role(Role.CLASS), type(self).__name__
        schema = schema_of(table, Recipe(), table.with_role(Role.PREDICTOR), target)
        summary = "It was fitted from Python, and not tested."
        trained = TrainedModel(title, table.name, schema, model, settings, {}, summary)
        self.model_ = trained.learned_from(pose_problem(table).samples)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        classes = self._classify(X)[0]
        return np.asarray(self.classes_[classes])

    def predict_proba(self, X: Any) -> Floats:
        shares = self._classify(X)[1]
        shares /= shares.sum(axis=1, keepdims=True)  # members hand on single precision
        return shares

    def save(self, path: Path | str) -> None:
        """Write a model file, which the window, the command line and `load_model` can open."""
        check_is_fitted(self)
        refuse_loss(Path(path), Content.MODEL)
        MODEL.save(self.model_, path)

    def _given(self) -> dict[str, Any]:
        names = {"random_state": "seed", "n_jobs": "jobs"}
        given = {
            names.get(name, name): value.item() if isinstance(value, np.generic) else value
            for name, value in self.get_params(deep=False).items()
        }
        return given | {"jobs": max(given["jobs"] or 1, 0)}  # as in scikit-learn, -1 is all

    def _classify(self, X: Any) -> tuple[Ints, Floats]:
        check_is_fitted(self)
        table, names = self._table(X, reset=False), self.model_.schema.predictors
        columns = tuple(replace(c, name=n.name) for c, n in zip(table.columns, names, strict=True))
        values = self.model_.schema.encode(replace(table, columns=columns), {}).values
        return self.model_.predict(values, Progress(), self._given()["jobs"])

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


def _weights(sample_weight: Any) -> Floats | None:
    if sample_weight is None:
        return None
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, copy=True)
    if weights.ndim != 1 or (weights < 0).any() or not weights.any():
        raise ValueError("sample_weight needs a weight a row: none negative, and not all zero.")
    return np.asarray(weights)
