"""The part of starting up that would otherwise fall inside the first run, and inside its timing."""

from importlib import import_module

import numpy as np

from workbench.engine.data.folds import assign_folds


def start_engine() -> None:
    import_module("scipy.special")
    assign_folds(np.arange(2), None, 2, 1)  # the first call of any kernel sets up numba
