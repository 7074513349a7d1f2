"""scikit-learn's side, run in its own environment: scikit_learn_peer.py WORK TABLE.npz ..."""

import os
import sys
import warnings

import numpy as np
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier, StackingClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from timing import print_timed


def _forest(columns):
    return RandomForestClassifier(criterion="entropy", max_features=columns.bit_length())


def stack(values, classes, folds):
    """The nearest learners. The network takes its usual batches of 200, which is far quicker."""
    hidden = (values.shape[1] + len(set(classes))) // 2
    network = MLPClassifier(
        (hidden,),
        activation="logistic",
        solver="sgd",
        learning_rate_init=0.3,
        momentum=0.2,
        max_iter=500,
        n_iter_no_change=500,
    )
    members = {
        "mlp": make_pipeline(MinMaxScaler((-1, 1)), network),
        "smo": make_pipeline(MinMaxScaler(), SVC(kernel="linear")),
        "nb": GaussianNB(),
        "ripper": DecisionTreeClassifier(min_samples_leaf=2, ccp_alpha=0.01),
        "c45": DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2),
        "rf": _forest(values.shape[1]),
    }
    meta = make_pipeline(MinMaxScaler(), SVC(kernel="linear"))

    def work(inner=10, split=folds):
        model = StackingClassifier(list(members.items()), meta, cv=inner)
        predicted = cross_val_predict(model, values, classes, cv=PredefinedSplit(split), n_jobs=-1)
        return (predicted == classes).mean()

    print_timed(work, warm_up=lambda: work(2, folds % 2))


def trees(values, classes, folds, kind):
    # A forest that may use every column is scikit-learn's quickest bagging. Labels stay as their
    # codes, which is quicker for it than a column for each.
    model = (
        _forest(values.shape[1]) if kind == "forest" else RandomForestClassifier(max_features=None)
    )
    tested = folds < 3

    def work():
        return model.fit(values[~tested], classes[~tested]).score(values[tested], classes[tested])

    print_timed(work)


def forest_predictions(values, classes, folds):
    tested = folds < 3
    model = _forest(values.shape[1]).fit(values[~tested], classes[~tested])
    values, classes = values[tested], classes[tested]
    print_timed(lambda: np.mean(model.predict(values) == classes))


def predict(values, classes, _):
    model = BaggingClassifier(n_estimators=100).fit(values, classes)
    rows = np.random.default_rng(0).integers(len(values), size=100_000)
    values, classes = values[rows], classes[rows]
    print_timed(lambda: model.score(values, classes))


if __name__ == "__main__":
    os.environ["PYTHONWARNINGS"] = "ignore"  # for its worker processes
    warnings.simplefilter("ignore")
    table = np.load(sys.argv[2])
    globals()[sys.argv[1]](table["values"], table["classes"], table["folds"], *sys.argv[3:])
