"""The default stack against scikit-learn's 10 x 5-fold stack of forest, boosting and logistic.

The peer's folds run one by one on one thread, so that they can resume. Its processor time over the
number of cores is the least wall time that it could take here.
"""

from functools import partial

import numpy as np

from tests.benchmarks.odd_shapes import kept_run
from tests.benchmarks.processes import scikit_learn_fold
from tests.shared import shared_table
from workbench.engine.runtime.parallel import worker_count


def run(report):
    print(f"\n{'':22}seconds  processor  accuracy  peak MB")
    line = "{:7}{:15}{:7.1f}{:11.1f}{:10.2%}{:9.0f}".format
    for name in ("adult", "letter"):
        found = kept_run(report, "stack", name, 1, "run")
        seconds, processor, megabytes = found["stages"]["run"]
        print(line(name, "ours", seconds, processor, found["accuracy"], megabytes), flush=True)
        keys = [f"scikit-learn: {name}, fold {fold}" for fold in range(10)]
        folds = np.array(
            [report.kept(key, partial(scikit_learn_fold, name, k)) for k, key in enumerate(keys)]
        )
        seconds, processor, right, _ = folds.sum(axis=0)
        accuracy = right / shared_table(name).rows
        print(line(name, "scikit-learn", seconds, processor, accuracy, folds[:, 3].max()))
        print(f"{'':7}{'on all cores':15}{processor / worker_count(0):7.1f} at best")
    print("Target: no slower, and at most 0.2 points less accurate.")
