"""All folds of a peer on a continuous target, on one thread: field_numbers_peer.py PEER TABLE.npz

Prints [processor seconds, the test rows' predictions in turn]. It writes in the current folder.
"""

import json
import sys
import time

import numpy as np
from catboost import CatBoostRegressor
from field_peer import frame
from lightgbm import LGBMRegressor
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVR
from threadpoolctl import threadpool_limits


def model_of(peer, table):
    labelled = list(table.select_dtypes("category"))
    if peer == "catboost":
        return CatBoostRegressor(cat_features=labelled, thread_count=1, verbose=False)
    if peer == "lightgbm":
        return LGBMRegressor(n_jobs=1, verbose=-1)
    inputs = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), labelled),
        remainder=make_pipeline(SimpleImputer(), StandardScaler()),
    )
    components = {"n_components": range(1, min(table.shape[1], 30) + 1)}
    folds = KFold(5, shuffle=True, random_state=1)
    models = {
        "ridge": RidgeCV(np.logspace(-6, 6, 37)),
        "svr": TransformedTargetRegressor(SVR(), transformer=StandardScaler()),
        "extra-trees": ExtraTreesRegressor(random_state=1),
        "pls": GridSearchCV(
            PLSRegression(scale=False), components, scoring="neg_mean_squared_error", cv=folds
        ),
    }
    return make_pipeline(inputs, models[peer])


if __name__ == "__main__":
    peer, arrays = sys.argv[1], np.load(sys.argv[2])
    table, targets = frame(arrays["values"], arrays["labels"]), arrays["targets"]
    started, predicted = time.process_time(), []
    with threadpool_limits(1):
        for tested in arrays["tested"]:
            model = model_of(peer, table).fit(table[~tested], targets[~tested])
            options = {"thread_count": 1} if peer == "catboost" else {}
            predicted += model.predict(table[tested], **options).ravel().tolist()
    print(json.dumps([time.process_time() - started, predicted]))
