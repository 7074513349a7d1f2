"""The command line and the Python interface on each odd table.

They use one quick learner, so that what is timed is their own work: starting, reading, converting
and writing. The suite `odd_shapes` times the default runs.
"""

import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.odd_tables import SHAPES, odd_file
from tests.benchmarks.processes import HERE, output_and_megabytes

_SCRIPT = """
import sys, pandas, workbench
table = pandas.read_csv(sys.argv[1], parse_dates=["x2"])
classes = table.pop("class")
workbench.NaiveBayes().fit(table, classes).predict_proba(table)
"""


def _commands(file, folder):
    main, model = (HERE.parents[1] / "main.py",), folder / "quick.ewmodel"
    outputs = "--save", model, "--report", folder / "r.pdf", "--predictions", folder / "tested.csv"
    return {
        "inspect": (*main, "inspect", file),
        "convert": (*main, "convert", file, folder / "table.arff"),
        "stack": (*main, "stack", file, "--learners=nb", "--folds=5", "--protocol=paper", *outputs),
        "predict": (*main, "predict", model, file, "--output", folder / "predicted.csv"),
        "python": ("-c", _SCRIPT, file),
    }


def _measure(name):
    file, found = odd_file(name), {}
    with tempfile.TemporaryDirectory() as folder:
        for title, command in _commands(file, Path(folder)).items():
            wall, processor = time.perf_counter(), sum(os.times()[2:4])
            megabytes = output_and_megabytes(sys.executable, *command)[1]
            found[title] = time.perf_counter() - wall, sum(os.times()[2:4]) - processor, megabytes
    return found


def run(report):
    print("\nSeconds (processor seconds) and peak memory")
    for name in SHAPES:
        print(name)
        for title, figures in report.kept(name, partial(_measure, name)).items():
            print("  {:10}{:7.1f} ({:.1f}) {:6.0f} MB".format(title, *figures), flush=True)
