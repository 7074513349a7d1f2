"""The default stack against bagged AutoGluon, on the ten smallest files of the suite `field`.

Both sides have the same four folds, since one fit of AutoGluon takes over half a minute.
"""

from tests.benchmarks.field import TABLES, compare

_REQUIREMENTS = "autogluon.tabular[catboost,fastai,lightgbm,xgboost]==1.6.3", "torch==2.13.0"


def run(report):
    compare(report, TABLES[:10], "autogluon", *_REQUIREMENTS, folds=4)
