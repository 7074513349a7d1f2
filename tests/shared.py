"""Real data sets and Weka's results, which live beside the checkout when they are there at all."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.folds import assign_folds
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.reading import read_table
from workbench.engine.evaluation.holdout import Holdout, predict_holdouts
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.runtime.progress import Progress

SHARED = Path(__file__).resolve().parents[2] / "shared"
STACKING_SETS = sorted(path.stem for path in (SHARED / "data/stacking").glob("*.arff"))

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not there")


def data_path(name):
    return next((SHARED / "data").glob(f"*/{name}.*"))


@cache
def shared_table(name):
    return assign_roles(replace(read_table(data_path(name)), independent=True))


def shared_problem(name):
    return pose_problem(shared_table(name))


def weka_predictions(name):
    return pd.read_csv(SHARED / f"weka/predictions/{name}.csv")


def cross_validate(learner, samples, jobs=1):
    """Each row's predicted class on Weka's ten folds, with the seeds of a stacking run."""
    folds = assign_folds(samples.classes, None, 10, 1)
    holdouts = [
        Holdout(f"fold 0.{k}", samples, np.flatnonzero(folds != k), np.flatnonzero(folds == k))
        for k in range(10)
    ]
    predicted = np.empty(len(folds), int)

    def receive(_, holdout, probabilities):
        predicted[holdout.test] = probabilities.argmax(axis=1)

    assert not predict_holdouts([learner], [holdouts], RunSettings(jobs=jobs), Progress(), receive)
    return predicted
