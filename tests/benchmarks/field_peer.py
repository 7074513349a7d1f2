"""One fold of a peer, on one thread: field_peer.py PEER FOLD.npz

Prints [processor seconds, each test row's probabilities]. It writes in the current folder.
"""

import json
import sys
import time
from importlib import import_module

import numpy as np
import pandas as pd


def catboost(library, training, fold, tested):
    labelled = list(training.select_dtypes("category"))
    model = library.CatBoostClassifier(cat_features=labelled, thread_count=1, verbose=False)
    model.fit(training, fold["classes"])
    return model.classes_, model.predict_proba(tested, thread_count=1)


def autogluon(library, training, fold, tested):
    """Its default models, each bagged, under its weighted ensemble. There is no time limit."""
    models = import_module("autogluon.tabular.configs.hyperparameter_configs")
    # Where classes separate, its CatBoost never stops early, and 10,000 rounds take minutes a fit.
    limited = models.get_hyperparameter_config("default") | {"CAT": {"iterations": 1000}}
    kind = "binary" if len(set(fold["classes"])) == 2 else "multiclass"
    predictor = library.TabularPredictor("class", kind, eval_metric="log_loss", verbosity=0)
    predictor.fit(
        training.assign(**{"class": fold["classes"]}),
        hyperparameters=limited,
        num_bag_folds=8,
        num_cpus=1,
        ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
        raise_on_model_failure=True,  # or a family would be left out in silence
    )
    found = predictor.predict_proba(tested)
    return found.columns, found.to_numpy()


def frame(values, label_counts):
    """A missing label is a category of its own, since CatBoost takes no NaN among categories."""
    columns = {
        f"x{position}": pd.Categorical(
            np.nan_to_num(cells, nan=count).astype(int), range(count + 1)
        )
        if count
        else cells
        for position, (cells, count) in enumerate(zip(values.T, label_counts, strict=True))
    }
    return pd.DataFrame(columns)


if __name__ == "__main__":
    peer, fold = sys.argv[1], np.load(sys.argv[2])
    training, tested = (frame(fold[part], fold["labels"]) for part in ("values", "tested"))
    library = import_module({"autogluon": "autogluon.tabular"}.get(peer, peer))
    started = time.process_time()
    classes, found = globals()[peer](library, training, fold, tested)
    seconds = time.process_time() - started
    probabilities = np.zeros((len(tested), fold["class_count"]))
    probabilities[:, classes] = found
    print(json.dumps([seconds, probabilities.tolist()]))
