"""Boosting against LightGBM at like settings: one thread, fitting 80% and predicting the rest.

For figures without AVX-512, set NUMBA_CPU_NAME=x86-64-v3 and NUMBA_CPU_FEATURES=+sse2.
"""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from tests.benchmarks.processes import HERE, peer_python
from tests.benchmarks.wide_tables import rule
from tests.samples import numbers_of, samples_of
from tests.shared import shared_problem
from workbench.engine.data.folds import assign_folds
from workbench.engine.learners.boosting import Boosting
from workbench.engine.learners.regression.boosting import RegressionBoosting
from workbench.engine.runtime.progress import Progress

LEARNER = Boosting(least_leaf=20, column_share=1.0)
REGRESSOR = RegressionBoosting(least_leaf=20, column_share=1.0)


def _rule(rows, columns):
    return samples_of(*rule(np.random.default_rng(0), rows, columns))


def _mixed(rows, classes):
    """Noisy classes from 16 numbers, and labels of 3, 8, 40 and 1,000 kinds. A tenth is missing."""
    random, counts = np.random.default_rng(0), (3, 8, 40, 1000)
    numbers, labels = random.normal(size=(rows, 16)), random.integers(counts, size=(rows, 4))
    terms = np.column_stack((numbers[:, :4], np.abs(numbers[:, 4:6]) * numbers[:, 6:8]))
    scores = terms @ random.normal(size=(6, classes)) + random.gumbel(size=(rows, classes))
    for column, count in enumerate(counts):
        scores += random.normal(0, 0.7, (count, classes))[labels[:, column]]
    values = np.column_stack((numbers, labels))
    values[random.random(values.shape) < 0.1] = np.nan
    return samples_of(values, scores.argmax(axis=1), [0] * 16 + list(counts))


def friedman(rows):
    """The first function of Friedman (1991): ten numbers, of which five count, and noise."""
    random = np.random.default_rng(0)
    x = random.random((10, rows))
    truth = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return numbers_of(np.ascontiguousarray(x.T), truth + random.normal(size=rows))


def held_out_fifth(samples):
    tested = assign_folds(samples.classes, None, 5, 1) == 0
    return samples.take(~tested), samples.take(tested)


def rmse(predicted, test):
    return float(np.sqrt(np.mean((np.ravel(predicted) - test.targets) ** 2)))


FRIEDMAN_ROWS = (200, 3000, 100_000)
TABLES = {
    "rule, 10,000 x 12": lambda: _rule(10_000, 12),
    "rule, 100,000 x 12": lambda: _rule(100_000, 12),
    "rule, 1,000,000 x 12": lambda: _rule(1_000_000, 12),
    "rule, 20,000 x 200": lambda: _rule(20_000, 200),
    "mixed, 10,000, 2 classes": lambda: _mixed(10_000, 2),
    "mixed, 200,000, 2 classes": lambda: _mixed(200_000, 2),
    "mixed, 10,000, 5 classes": lambda: _mixed(10_000, 5),
    "mixed, 200,000, 5 classes": lambda: _mixed(200_000, 5),
    **{n: lambda n=n: shared_problem(n).samples for n in ("adult", "letter", "shuttle")},
}


def run(report):
    _ours(_rule(100, 4), _rule(100, 4))  # This loads the compiled code.
    heading = "  fit (s) predict accuracy log loss"
    print(f"\n{'':26}{'ours':^35}{'LightGBM':^35}\n{'':26}{heading * 2}  times as fast")
    ratios = []
    for name, make in TABLES.items():
        ours, theirs = report.kept(name, lambda make=make: _both(make()))
        ratios.append(sum(theirs[:2]) / sum(ours[:2]))
        line = "{:26}" + "{:9.3f}{:8.3f}{:9.2%}{:9.4f}" * 2 + "{:15.2f}"
        print(line.format(name, *ours, *theirs, ratios[-1]), flush=True)
    print(f"Geometric mean {geometric_mean(ratios):.2f}, least {min(ratios):.2f}. Target: 1.")
    print("\nA continuous target: seconds and RMSE, ours and then LightGBM's, and times as fast")
    for rows in FRIEDMAN_ROWS:
        name = f"Friedman, {rows:,} x 10"
        found = report.kept(name, lambda rows=rows: _both_on_numbers(friedman(rows)))
        print(("{:26}" + "{:9.3f}" * 4 + "{:9.2f}").format(name, *found, found[2] / found[0]))


def _both_on_numbers(samples):
    (training, test), found = held_out_fifth(samples), []
    for side in (_ours, _lightgbm):
        *seconds, predicted = side(training, test, REGRESSOR)
        found += [sum(seconds), rmse(predicted[:, -1], test)]
    return found


def _both(samples):
    (training, test), sides = held_out_fifth(samples), []
    for side in (_ours, _lightgbm):
        *seconds, shares = side(training, test)
        own = shares[np.arange(len(shares)), test.classes].clip(1e-15)
        sides.append([*seconds, np.mean(shares.argmax(1) == test.classes), -np.log(own).mean()])
    return sides


def _ours(training, test, learner=LEARNER):
    started = time.process_time()
    model = learner.fit(training, 1, Progress())
    fitted = time.process_time()
    shares = model.outputs(test.values)
    return fitted - started, time.process_time() - fitted, shares


def _lightgbm(training, test, learner=LEARNER):
    classes = training.output_count
    settings = {
        **({"objective": "multiclass", "num_class": classes} if classes > 2 else {}),
        **({"objective": "l2"} if classes == 1 else {}),
        "num_iterations": learner.rounds,
        # Among classes, its step at the same rate is shorter than ours by this factor.
        "learning_rate": learner.rate * classes / max(classes - 1, 1),
        "max_depth": learner.depth,
        "num_leaves": 2**learner.depth,
        "min_data_in_leaf": learner.least_leaf,
        "lambda_l2": 1,
    }
    with tempfile.TemporaryDirectory() as folder:
        arrays = {"values": training.values, "classes": training.observed, "tested": test.values}
        np.savez(Path(folder) / "table.npz", labels=training.label_counts, **arrays)
        command = [peer_python("lightgbm", "lightgbm==4.7.0"), HERE / "lightgbm_peer.py"]
        output = subprocess.check_output([*command, json.dumps(settings)], cwd=folder)
        return *json.loads(output), np.load(Path(folder) / "shares.npy")
