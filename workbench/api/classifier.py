"""What our scikit-learn classifiers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from workbench.api.estimator import Estimator
from workbench.engine.data.table import Column, Kind, Role, number_text
from workbench.engine.data.task import Task
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.errors import UserError


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    task = Task.CLASSIFICATION

    def predict(self, X: Any) -> NDArray[Any]:
        classes = self._predict(self._values(X))[0]
        return np.asarray(self.classes_[classes])

    def predict_proba(self, X: Any) -> Floats:
        shares = self._predict(self._values(X))[1]
        shares /= shares.sum(axis=1, keepdims=True)  # members hand on single precision
        return shares

    def _target(self, name: str, y: NDArray[Any]) -> Column:
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise UserError("There is only one class, so there is nothing to tell apart.")
        labels = (
            number_text(c) if isinstance(c, float) else str(c) for c in self.classes_.tolist()
        )
        return Column(
            name or "class", Kind.NOMINAL, codes.astype(np.float64), tuple(labels), Role.CLASS
        )
