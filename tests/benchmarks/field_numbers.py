"""The default stack against its peers, on real studies' tables with a continuous target.

All get the predictors and the folds of our default run, and one thread. `--fresh` measures only
our side again. A peer is measured again if its rows or folds change.
"""

import hashlib
import json
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from tests.benchmarks.processes import HERE, peer_python
from tests.benchmarks.report import Report
from tests.shared import SHARED
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import read_table
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack

TABLES = sorted((SHARED / "field/numbers").glob("*.csv"))
PEERS = ("catboost", "lightgbm", "ridge", "svr", "extra-trees")
_REQUIREMENTS = ("catboost==1.2.10", "lightgbm==4.7.0", "scikit-learn")


def run(report):
    peers_report, rows = Report("field_numbers_peers", fresh=False), []
    titles = ("RMSE", "catboost", "lightgbm", "best peer", "covered", "CPU (s)", "catboost")
    print(f"\n{'':20}{''.join(f'{title:>11}' for title in titles)}")
    for path in TABLES:
        table = assign_roles(read_table(path))
        settings = preset_settings("recommended", table).changed(jobs=1)
        rmse, covered, seconds = report.kept(path.stem, partial(_ours, table, settings))
        plan, peers = make_plan(table, settings), (*PEERS, "pls") if path.stem == "meats" else PEERS
        theirs = {peer: measured_peer(peers_report, path.stem, plan, peer) for peer in peers}
        ratios = {peer: rmse / its_rmse for peer, (its_rmse, _) in theirs.items()}
        shown = ratios["catboost"], ratios["lightgbm"], max(ratios.values())
        rows.append((*shown, covered, seconds, theirs["catboost"][1]))
        line = "{:20}{:11.5g}" + "{:11.3f}" * 3 + "{:11.1%}" + "{:11.1f}" * 2
        against_pls = f"  {ratios['pls']:.3f} of PLS's" if "pls" in ratios else ""
        print(line.format(path.stem, rmse, *rows[-1]) + against_pls, flush=True)
    catboost, lightgbm, best, covered, seconds, its_seconds = np.array(rows).T
    print(f"Our RMSE over CatBoost's: {geometric_mean(catboost):.3f}. Target: at most 0.97.")
    print(f"Over LightGBM's: {geometric_mean(lightgbm):.3f}. Target: at most 0.91.")
    print(f"Over the best peer's, at worst: {best.max():.3f}. Target: at most 1.05.")
    print(
        f"Our time over CatBoost's: {geometric_mean(seconds / its_seconds):.2f}. Target: under 1."
    )
    print(f"The 90% intervals cover {covered.mean():.1%}. Target: 87% to 93%.")


def _rmse(errors):
    return float(np.sqrt(np.mean(np.square(errors))))


def _ours(table, settings):
    """A small run first loads the compiled code, as a peer is imported before it is timed."""
    run_stack(table.take(np.arange(40)), settings.changed(folds=2), Progress())
    started = time.process_time()
    stack = run_stack(table, settings, Progress()).stack
    return [_rmse(stack.residuals), float(stack.covered.mean()), time.process_time() - started]


def measured_peer(report, name, plan, peer):
    """Return its RMSE and its processor seconds."""
    samples, rows = plan.problem.samples, np.arange(len(plan.problem.table_rows))
    tested = np.array([np.isin(rows, split.test) for split in plan.splits])
    arrays = {
        "values": samples.values,
        "labels": samples.label_counts,
        "targets": samples.observed,
        "tested": tested,
    }
    digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays.values()))
    key = f"{name}, {peer}, {digest.hexdigest()[:12]}"
    seconds, predicted = report.kept(key, partial(_folds, peer, arrays))
    return _rmse(predicted - samples.observed[np.nonzero(tested)[1]]), seconds


def _folds(peer, arrays):
    python = peer_python("field-numbers", *_REQUIREMENTS)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder) / "table.npz", **arrays)
        command = [python, HERE / "field_numbers_peer.py", peer, "table.npz"]
        return json.loads(subprocess.check_output(command, cwd=folder).splitlines()[-1])
