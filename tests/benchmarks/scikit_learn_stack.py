"""One outer fold of scikit-learn's usual stack, on one thread: scikit_learn_stack.py TABLE.npz FOLD

Prints [seconds, processor seconds, rows right].
"""

import json
import sys
import time
import warnings

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    StackingClassifier,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

table = np.load(sys.argv[1])
values, classes, nominal = table["values"], table["classes"], table["labels"] > 0
tested = table["folds"] == int(sys.argv[2])
inputs = make_column_transformer(
    (OneHotEncoder(handle_unknown="ignore"), nominal),
    (make_pipeline(SimpleImputer(), StandardScaler()), ~nominal),
)
members = {
    # The forest gets labels as their codes, which is quicker for it than a column for each.
    "forest": RandomForestClassifier(random_state=1),
    "boosting": HistGradientBoostingClassifier(categorical_features=nominal, random_state=1),
    "logistic": make_pipeline(inputs, LogisticRegression()),
}
warnings.simplefilter("ignore")
with threadpool_limits(1):
    started = time.perf_counter(), time.process_time()
    stack = StackingClassifier(list(members.items()), cv=5).fit(values[~tested], classes[~tested])
    right = int((stack.predict(values[tested]) == classes[tested]).sum())
    print(json.dumps([time.perf_counter() - started[0], time.process_time() - started[1], right]))
