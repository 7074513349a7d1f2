"""The default stack on wide tables, against tuned PLS-DA, a tuned elastic net and bagging.

All get the folds of our default run. `--fresh` measures only our side again.
"""

import json
import subprocess
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.processes import HERE, peer_python
from tests.benchmarks.report import Report
from tests.benchmarks.wide_tables import KINDS, made_wide, numeric_table
from tests.shared import SHARED, shared_problem
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import read_table
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.learners.inputs import fit_inputs
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_bag
from workbench.engine.learners.trees.splitting import CART, Rules
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack


def _field(name):
    return assign_roles(read_table(SHARED / f"field/{name}.csv"))


def _thirds(name):
    """A table with a number to predict, in three classes of one size."""
    *columns, target = (one.values for one in read_table(SHARED / f"field/{name}.csv").columns)
    classes = np.searchsorted(np.quantile(target, [1 / 3, 2 / 3]), target)
    return assign_roles(
        replace(numeric_table(name, np.array(columns).T, classes), independent=None)
    )


def _some_rows(name, rows):
    samples = shared_problem(name).samples
    kept = np.random.default_rng(0).permutation(len(samples.classes))[:rows]
    return numeric_table(name, samples.values[kept], samples.classes[kept])


MADE_UP = {f"{kind} {seed}": partial(made_wide, kind, seed) for kind in KINDS for seed in (0, 1)}
REAL = {
    "mayonnaise": partial(_field, "cases/mayonnaise"),
    "leukaemia": partial(_field, "cases/leukaemia"),
    "hepatic-injury": partial(_field, "classes/hepatic-injury-qsar"),
    "meats": partial(_thirds, "numbers/meats"),
    "permeability": partial(_thirds, "numbers/permeability-qsar"),
    "mfeat, 150 rows": partial(_some_rows, "mfeat-factors", 150),
    "hill-valley, 100 rows": partial(_some_rows, "hill-valley", 100),
}


def run(report):
    for tables in (MADE_UP, REAL):
        compare(report, tables)
    print("Targets: within a point of the best peer, on average; 97% on mayonnaise.")


def compare(report, tables):
    peers, rows = Report("wide_peer", fresh=False), []
    print(f"\n{'':22}   ours  PLS-DA  elastic net  bagging  ours less best  our CPU (s)")
    for name, make in tables.items():
        ours, seconds = report.kept(name, partial(_ours, make))
        theirs = peers.kept(name, partial(_peers, make))
        rows.append(100 * np.array([ours, *theirs, ours - max(theirs)]))
        line = "{:22}{:7.1f}{:8.1f}{:13.1f}{:9.1f}{:+16.1f}"
        print(line.format(name, *rows[-1]), f"{seconds:12.1f}", flush=True)
    print(line.format("Mean", *np.mean(rows, axis=0)))


def _ours(make):
    table, started = make(), time.process_time()
    result = run_stack(table, preset_settings("recommended", table).changed(jobs=1), Progress())
    return result.accuracy, time.process_time() - started


def _peers(make):
    table = make()
    plan = make_plan(table, preset_settings("recommended", table))
    samples, right = plan.problem.samples, 0
    folds, rules = np.empty(len(samples.classes), int), Rules(CART, 10**9, 1.0, NO_DEPTH_LIMIT)
    for fold, (_, training, test) in enumerate(plan.splits):
        bag, folds[test] = grow_bag(samples.take(training), rules, 100, fold, Progress()), fold
        right += sum(bag.outputs(samples.values[test]).argmax(axis=1) == samples.classes[test])
    groups = np.arange(len(folds)) if samples.groups is None else samples.groups
    values = fit_inputs(samples).of(samples.values)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.npz"
        np.savez(path, values=values, classes=samples.classes, groups=groups, folds=folds)
        command = [peer_python("adelie", "adelie==1.1.52"), HERE / "wide_peer.py", path]
        found = json.loads(subprocess.check_output(command).splitlines()[-1])
    return found["pls"][0], found["elastic_net"][0], right / len(folds)
