"""Our linear regression and M5 against Weka's, on four tables and the same folds."""

import re
import subprocess
from functools import partial
from types import SimpleNamespace

import numpy as np

from tests.samples import numbers_of
from tests.shared import SHARED, data_path
from workbench.engine.data.reading import read_table
from workbench.engine.learners.regression.formulas import cross_validate, fit_linear, fit_m5
from workbench.engine.learners.regression.m5 import M5
from workbench.engine.runtime.progress import Progress

SETS = ("auto-mpg", "bodyfat", "cpu", "servo")
FITS = {"functions.LinearRegression": fit_linear, "trees.M5P": fit_m5}
SEEDS = range(1, 6)


def run(report):
    print(f"\nRRSE in %, ours and Weka's: with seed 1, and as the mean of {len(SEEDS)} seeds")
    for name in SETS:
        for model in FITS:
            ours = [our_rrse(name, model, seed) for seed in SEEDS]
            wekas = report.kept(f"{model}: {name}", lambda a=name, b=model: _weka_rrses(a, b))
            _print_row(name, model, ours, wekas)
        _print_row(name, "the learner m5, and M5P", [learners_rrse(name, s) for s in SEEDS], wekas)


def _print_row(name, model, ours, wekas):
    means = f"{np.mean(ours):5.1f} {np.mean(wekas):5.1f}"
    print(f"{name:9} {model:27} {ours[0]:5.1f} {wekas[0]:5.1f}   {means}", flush=True)


def _weka_rrses(name, model):
    command = [SHARED / "weka/run", f"weka.classifiers.{model}", "-t", data_path(name), "-o", "-v"]
    outputs = (subprocess.check_output([*command, "-s", f"{seed}"], text=True) for seed in SEEDS)
    return [float(re.findall(r"Root relative squared error +([\d.]+)", out)[-1]) for out in outputs]


def our_rrse(name, model, seed):
    return _rrse(name, lambda *training: _Encoded(FITS[model], *training), seed)


def learners_rrse(name, seed):
    def fit(label_counts, values, targets):
        model = M5().fit(numbers_of(values, targets, label_counts), seed, Progress())
        return SimpleNamespace(predict=lambda rows: model.outputs(rows)[:, 0])

    return _rrse(name, fit, seed)


def _rrse(name, fit, seed):
    *columns, target = read_table(data_path(name)).columns
    values = np.column_stack([column.values for column in columns])
    label_counts = [len(column.labels) for column in columns]
    return 100 * cross_validate(partial(fit, label_counts), values, target.values, seed).rrse


class _Encoded:
    """A study regresses on numbers alone, but these tables also have labels and gaps.

    As in Wang and Witten (1997), labels are put in the order of their mean target, and each cut in
    that order is an input. A gap gets the mean. Both come from the training rows.
    """

    def __init__(self, fit, label_counts, values, targets):
        self._means, self._places = np.nanmean(values, axis=0), {}
        for column in np.flatnonzero(label_counts):
            labels, count = values[:, column].astype(int), label_counts[column]
            sums, sizes = np.bincount(labels, targets, count), np.bincount(labels, None, count)
            means = np.divide(sums, sizes, out=np.full(count, targets.mean()), where=sizes > 0)
            self._places[column] = means.argsort(kind="stable").argsort()
        self._tree = fit(self._inputs(values), targets)

    def predict(self, values):
        return self._tree.predict(self._inputs(values))

    def _inputs(self, values):
        inputs = list(np.where(np.isnan(values), self._means, values).T)
        for column, places in self._places.items():
            inputs[column] = places[inputs[column].astype(int), None] >= np.arange(1, len(places))
        return np.ascontiguousarray(np.column_stack(inputs), float)
