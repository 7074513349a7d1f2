"""Saved models, from Python."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.api.frames import frame_of, table_of
from workbench.engine.data.reading import ReadOptions, read_new_rows, read_table
from workbench.engine.data.task import Task
from workbench.engine.predicting.predict import Predicted, predict_table
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.arrays import Floats
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


class Model:
    """Takes a file or a data frame with the columns in `columns`, in any order."""

    def __init__(self, trained: TrainedModel) -> None:
        self._trained = trained
        self.task: str = trained.task.value
        self.classes_: NDArray[Any] = np.array(trained.schema.target.labels, object)
        self.columns = [column.name for column in trained.schema.needed]
        self.scores = dict(trained.scores)
        self.summary = trained.summary

    def predict(self, rows: pd.DataFrame | Path | str, **options: Any) -> NDArray[Any]:
        """Return each row's class, as text, or its value. `options` are for reading a file.

        A file's empty rows, totals and comments get None as their class, and NaN for any number.
        """
        found = self._predict(rows, ReadOptions(**options))
        if self.task == Task.REGRESSION:
            return found.predicted.copy()
        return np.where(found.is_case, self.classes_[found.classes], np.array(None))

    def predict_proba(self, rows: pd.DataFrame | Path | str, **options: Any) -> Floats:
        """Return the probabilities as (rows, classes), in the order of `classes_`."""
        self._require(Task.CLASSIFICATION, "predict_interval")
        return self._predict(rows, ReadOptions(**options)).outputs

    def predict_interval(self, rows: pd.DataFrame | Path | str, **options: Any) -> Floats:
        """Return (rows, 2): the lower and the upper end of each 90% prediction interval."""
        self._require(Task.REGRESSION, "predict_proba")
        return self._predict(rows, ReadOptions(**options)).outputs[:, 1:].copy()

    def _require(self, task: Task, instead: str) -> None:
        if (own := self._trained.task) is not task:
            raise UserError(f"This model is for {own.target_words}. Use predict or {instead}.")

    def _predict(self, rows: object, options: ReadOptions) -> Predicted:
        if isinstance(rows, pd.DataFrame):
            table = replace(table_of(rows), read_options=options.differences(ReadOptions()))
        elif isinstance(rows, Path | str):
            table = read_new_rows(Path(rows), self._trained.schema.sources, options, Progress())
        else:
            raise UserError(
                "A saved model finds its columns by name, so it takes a data frame or a file."
            )
        is_frame = isinstance(rows, pd.DataFrame)
        predicted = predict_table(self._trained, table, Progress(), every_row=is_frame)
        for note in predicted.notes:
            warnings.warn(note, UserWarning, stacklevel=3)
        return predicted


def load_model(path: Path | str) -> Model:
    return Model(MODEL.load(path))


def read_frame(path: Path | str, **options: Any) -> pd.DataFrame:
    """Read any supported file into a data frame, in the way that the window reads it."""
    return frame_of(read_table(path, ReadOptions(**options)))
