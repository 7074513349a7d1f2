"""Default Prune against plain bagging on wide tables, on the same test rows."""

import time
from functools import partial

import numpy as np

from tests.benchmarks.wide import REAL
from tests.benchmarks.wide_tables import KINDS, made_wide
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress

SEEDS = range(100, 105)  # The pool was designed on others.
METHODS = ("mbpep", "pool", "bagging")


def measure(make):
    """Return each method's test error in %, and the run's processor seconds."""
    table, started = make(), time.process_time()
    methods = run_prune(table, PruneSettings(jobs=1), Progress()).methods
    errors = [100 * methods[name].test_error.mean for name in METHODS]
    return [*errors, time.process_time() - started]


def run(report):
    made_up = {kind: [partial(made_wide, kind, seed) for seed in SEEDS] for kind in KINDS}
    print(f"\n{'Error (%)':24} pruned     pool  bagging  CPU (s)")
    for name, makers in (made_up | {name: [make] for name, make in REAL.items()}).items():
        rows = [report.kept(f"{name} {n}", partial(measure, one)) for n, one in enumerate(makers)]
        print(f"{name:22}", *(f"{cell:8.1f}" for cell in np.mean(rows, axis=0)), flush=True)
    print("Target: the pruned model is no worse than bagging.")
