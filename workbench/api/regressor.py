"""What our scikit-learn regressors share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_array

from workbench.api.estimator import Estimator
from workbench.engine.data.table import Column, Kind, Role
from workbench.engine.data.task import Scale, Task
from workbench.engine.predicting.widening import widened_for_gaps
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    task = Task.REGRESSION
    log_scale: bool

    def predict(self, X: Any) -> Floats:
        """Return the predicted values, in the units of `y` even on a log scale."""
        return self._predict(self._values(X))[1][:, 0].copy()

    def predict_interval(self, X: Any) -> Floats:
        """Return (rows, 2): the lower and the upper end of each 90% prediction interval."""
        self._complete()
        outputs = self._predict(values := self._values(X))[1]
        return widened_for_gaps(self.model_, values, outputs, Progress(), self._jobs())[:, 1:]

    def _target(self, name: str, y: NDArray[Any]) -> Column:
        values = check_array(y, ensure_2d=False, dtype=np.float64, copy=True, input_name="y")
        if len(values) < 2:
            raise UserError("There is only one sample, so there is nothing to learn from.")
        if not isinstance(self.log_scale, bool | np.bool_):
            raise UserError(f"log_scale must be True or False, not {self.log_scale!r}.")
        scale = Scale.LOG if self.log_scale else Scale.LINEAR
        return Column(name or "target", Kind.NUMERIC, values, role=Role.CLASS, scale=scale)
