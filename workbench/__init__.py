"""Ensemble Workbench: stacking and ensemble pruning for people who do not program.

The names in `__all__` are the public Python interface; everything else may change.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "workbench.engine.runtime.errors": "UserError",
    "workbench.api.models": "Model load_model read_frame",
    "workbench.api.ensembles": "Stacker MBPEP StackerRegressor MBPEPRegressor",
    "workbench.api.learners": "MLP SMO NaiveBayes RIPPER C45 RandomForest ExtraTrees Boosting SVM "
    "Logistic PlainLogistic ElasticNet PLSDA KNN Discriminant CART DeepForest AdaBoostM1 OneR "
    "RidgeRegressor CARTRegressor RandomForestRegressor ExtraTreesRegressor M5Regressor "
    "BoostingRegressor PLSRegressor ElasticNetRegressor KNNRegressor MLPRegressor "
    "GaussianProcessRegressor",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Late, so that the window and `--help` do not wait for numba and scikit-learn."""
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
