"""Default runs on tables with no signal, serious findings on real ones, and the checks' cost."""

import time
from functools import partial

import numpy as np

from tests.benchmarks.odd_tables import odd_table
from tests.shared import SHARED
from tests.traps import KINDS, trap
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.findings import serious
from workbench.engine.data.reading import read_table
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack

SEEDS = 60
SIZES, NOISES = (96, 160, 240), (0.03, 0.1, 0.3, 0.5)
RUNS = {
    "stack": lambda table: run_stack(table, preset_settings("recommended", table), Progress()),
    "prune": lambda table: run_prune(table, PruneSettings(), Progress()),
}


def judged(name, kind, seed):
    """Whether it is called better than guessing, whether its interval holds 50%, and its score."""
    table = assign_roles(trap(kind, seed, SIZES[seed % 3], NOISES[seed // 3 % 4]))
    result = RUNS[name](table)
    score = result.score
    return result.comparisons["guessing"].won, score.low <= 0.5 <= score.high, score.mean


def check_share(table):
    started = time.perf_counter()
    table = assign_roles(table)
    checked = time.perf_counter()
    RUNS["prune"](table)  # The quicker of the two default runs, on all but the smallest tables.
    return checked - started, time.perf_counter() - checked


def run(report):
    for name in RUNS:
        print(f"\n{name:12}called better   covers 50%   mean accuracy")
        found = {
            kind: [
                report.kept(f"{name} {kind} {n}", partial(judged, name, kind, n))
                for n in range(SEEDS)
            ]
            for kind in KINDS
        }
        for kind, runs in (*found.items(), ("all", np.concatenate(list(found.values())))):
            better, covered, accuracy = np.mean(runs, axis=0)
            print(f"{kind:12}{better:13.1%}{covered:13.1%}{accuracy:16.1%}", flush=True)
    print("Targets: at most 5% called better, and at least 90% covered.\n")
    paths = [*SHARED.glob("field/classes/*"), *SHARED.glob("data/[sp]*ing/*.arff")]
    for path in sorted(paths):
        for finding in serious(assign_roles(read_table(path)).findings):
            print(f"{path.stem}: {finding.text}")
    print(f"Target: a serious finding in at most one in ten of these {len(paths)} tables.\n")
    for shape, scale in (
        ("long", 0.0001),
        ("long", 0.001),
        ("long", 0.01),
        ("long", 0.1),
        ("long", 1),
        ("wide", 1),
    ):
        table = odd_table(shape, scale)
        checks, work = report.kept(f"checks {shape} {scale}", partial(check_share, table))
        size = f"{table.rows:,} x {len(table.columns):,}"
        print(
            f"{size:18}{checks:8.3f} s of checks{work:8.1f} s of pruning{checks / work:8.1%}",
            flush=True,
        )
    costs = {
        path.stem: report.kept(f"checks {path.stem}", partial(check_share, read_table(path)))
        for path in paths
    }
    shares = {name: checks / work for name, (checks, work) in costs.items()}
    worst = ", ".join(f"{n} {shares[n]:.1%}" for n in sorted(shares, key=shares.get)[-4:])
    print(f"Real tables: median {np.median(list(shares.values())):.1%}; the most in {worst}.")
    print("Target: the checks add at most 10%.")
