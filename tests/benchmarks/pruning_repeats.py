"""Whether one test of a long table gives an interval as honest and as narrow as ten repeats do."""

from functools import partial

import numpy as np

from tests.benchmarks.wide_tables import numeric_table, rule
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import LONG, PruneSettings
from workbench.engine.runtime.progress import Progress

TABLES = {1: 40, 3: 10, 10: 10}
"""How many tables are drawn for each number of repeats."""


def noisy_rule(random, rows):
    values, classes = rule(random, rows, 6)
    return values, classes ^ (random.random(rows) < 0.05)


def measure(repeats, seed):
    """Return the interval's width in points, and whether it holds the final model's true error."""
    random = np.random.default_rng(seed)
    table = numeric_table("long", *noisy_rule(random, LONG))
    result = run_prune(table, PruneSettings(repeats=repeats, jobs=1), Progress())
    values, classes = noisy_rule(random, 200_000)
    truth = np.mean(result.model().outputs(values).argmax(axis=1) != classes)
    error = result.methods["mbpep"].test_error
    return [100 * (error.high - error.low), bool(error.low <= truth <= error.high)]


def run(report):
    print("\nRepeats  width (points)  holds the truth")
    for repeats, count in TABLES.items():
        found = [report.kept(f"{repeats} {n}", partial(measure, repeats, n)) for n in range(count)]
        widths, held = np.transpose(found)
        print(f"{repeats:7}{widths.mean():16.2f}{held.sum():11.0f} of {count}", flush=True)
