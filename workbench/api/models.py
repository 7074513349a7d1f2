"""Saved models, from Python."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.api.frames import frame_of, table_of
from workbench.engine.data.reading import ReadOptions, read_table
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


class Model:
    """Takes a data frame with the columns in `columns`, in any order; others are ignored."""

    def __init__(self, trained: TrainedModel) -> None:
        self._trained = trained
        self.classes_: NDArray[Any] = np.array(trained.schema.target.labels, object)
        self.columns = [column.name for column in trained.schema.needed]
        self.scores = dict(trained.scores)
        self.summary = trained.summary

    def predict(self, frame: pd.DataFrame) -> NDArray[Any]:
        """Return each row's predicted class, as text."""
        return self.classes_[self._classify(frame)[0]]

    def predict_proba(self, frame: pd.DataFrame) -> Floats:
        """Return the probabilities as (rows, classes), in the order of `classes_`."""
        return self._classify(frame)[1]

    def _classify(self, frame: pd.DataFrame) -> tuple[Ints, Floats]:
        if not isinstance(frame, pd.DataFrame):
            raise UserError("A saved model finds its columns by name, so it takes a data frame.")
        values, _, notes = self._trained.schema.encode(table_of(frame), {})
        for note in notes:
            warnings.warn(note, UserWarning, stacklevel=3)
        return self._trained.classify(values, Progress())


def load_model(path: Path | str) -> Model:
    return Model(MODEL.load(path))


def read_frame(path: Path | str, **options: Any) -> pd.DataFrame:
    """Read an ARFF, CSV or Excel file into a data frame, in the way that the window reads it."""
    return frame_of(read_table(path, ReadOptions(**options)))
