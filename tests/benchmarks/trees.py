"""100 trees on one thread, fitted on 70% of the rows and predicting the rest."""

import time

from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from tests.benchmarks.boosting import FRIEDMAN_ROWS, friedman, held_out_fifth, rmse
from tests.benchmarks.processes import ours, scikit_learn
from workbench.engine.catalogue import REGRESSORS
from workbench.engine.runtime.progress import Progress

SETS = ("sonar", "vehicle", "spambase", "waveform", "satimage", "letter", "shuttle", "adult")
PEER_REGRESSORS = {
    "cart": DecisionTreeRegressor(min_samples_leaf=5, random_state=0),
    "rf": RandomForestRegressor(max_features=4, min_samples_split=5, random_state=0),
    "extra-trees": ExtraTreesRegressor(min_samples_split=5, random_state=0),
}
"""At the settings of ours, for ten columns."""


def run(report):
    for kind in ("forest", "bagging"):
        report.compare(
            f"{kind}, against scikit-learn",
            SETS,
            lambda name, kind=kind: ours("trees", name, kind),
            lambda name, kind=kind: scikit_learn("trees", name, kind),
            "2, and slower on no set",
        )
    report.compare(
        "Predicting alone with the forest, against scikit-learn",
        SETS[2:],
        lambda name: ours("forest_predictions", name),
        lambda name: scikit_learn("forest_predictions", name),
        "faster on Adult",
    )
    continuous_target(report)


def continuous_target(report):
    print("\nA continuous target, fitting 80%: seconds and RMSE, ours and then scikit-learn's")
    _both_on_numbers("cart", 100)  # This loads the compiled code.
    for name in PEER_REGRESSORS:
        for rows in FRIEDMAN_ROWS:
            title = f"{name}, Friedman, {rows:,} x 10"
            found = report.kept(title, lambda name=name, rows=rows: _both_on_numbers(name, rows))
            line = "{:36}" + "{:9.4f}{:7.3f}" * 2 + "{:7.1f} times as fast"
            print(line.format(title, *found, found[2] / found[0]), flush=True)


def _both_on_numbers(name, rows):
    (training, test), found = held_out_fifth(friedman(rows)), []
    for predict in (
        lambda: REGRESSORS[name].fit(training, 1, Progress()).outputs(test.values),
        lambda: PEER_REGRESSORS[name].fit(training.values, training.targets).predict(test.values),
    ):
        started = time.process_time()
        predicted = predict()
        found += [time.process_time() - started, rmse(predicted, test)]
    return found
