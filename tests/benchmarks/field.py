"""The default stack against default CatBoost, on real studies' tables.

Both get the predictors and the folds of our default run, and one thread. `--fresh` measures only
our side again. A peer is measured again if its rows or folds change, or if its file in
`.benchmarks` is deleted.
"""

import hashlib
import json
import subprocess
import tempfile
import time
from functools import cache, partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from tests.benchmarks.processes import HERE, peer_python
from tests.benchmarks.report import Report
from tests.shared import SHARED
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import read_table
from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack

TABLES = sorted((SHARED / "field/classes").glob("*.csv"), key=lambda path: path.stat().st_size)


def run(report):
    compare(report, TABLES, "catboost", "catboost==1.2.10")
    print("Target: over 2% above CatBoost's log loss on no table.")


def compare(report, paths, peer, *requirements, **changes):
    """Print both sides' figures by table. The `changes` are to our default way of testing."""
    peers_report, rows = Report(f"{peer}_peer", fresh=False), []
    print(f"\n{'':22}{'ours':^29}{peer:^29}\n{'':22}{' log loss  accuracy  CPU (s) ' * 2} ratio")
    for path in paths:
        ours = report.kept(path.stem, partial(_ours, path, changes))
        plan = make_plan(*_table_and_settings(path, changes))
        theirs = _peers(peers_report, path.stem, plan, peer, requirements)
        rows.append((*ours, *theirs, ours[0] / theirs[0]))
        line = "{:22}" + "{:9.4f}{:10.2%}{:9.1f} " * 2 + "{:6.3f}"
        print(line.format(path.stem, *rows[-1]), flush=True)
    loss, accuracy, seconds, _, its_accuracy, its_seconds, ratios = np.array(rows).T
    print(f"Our log loss, as a geometric mean: {geometric_mean(loss):.4f}")
    print(f"Ours over the peer's: {geometric_mean(ratios):.3f}, at most {ratios.max():.3f}")
    print(f"Ours is lower on {sum(ratios < 1)} of {len(ratios)} tables")
    print(f"Mean accuracy: {accuracy.mean():.2%} against {its_accuracy.mean():.2%}")
    print(f"Times as fast, as a geometric mean: {geometric_mean(its_seconds / seconds):.1f}")


def _table_and_settings(path, changes):
    table = _table(path)
    return table, preset_settings("recommended", table).changed(jobs=1, **changes)


@cache
def _table(path):
    return assign_roles(read_table(path))


def _scores(predictions):
    return [METRICS[key].of(predictions) for key in ("log-loss", "accuracy")]


def _ours(path, changes):
    """The first of two runs loads the compiled code, as a peer is imported before it is timed."""
    for _ in range(2):
        started = time.process_time()
        result = run_stack(*_table_and_settings(path, changes), Progress())
    return [*_scores(result.stack), time.process_time() - started]


def _peers(report, name, plan, peer, requirements):
    """Each fold is kept by itself, since a peer can take minutes over one."""
    samples, folds = plan.problem.samples, []
    for split in plan.splits:
        arrays = {
            "values": samples.values[split.training],
            "classes": samples.classes[split.training],
            "tested": samples.values[split.test],
            "labels": samples.label_counts,
            "class_count": np.array(samples.class_count),
        }
        digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays.values()))
        key = f"{name}, {split.name}, {digest.hexdigest()[:12]}"
        folds.append(report.kept(key, partial(_fold, peer, requirements, arrays)))
    seconds, parts = zip(*folds, strict=True)
    probabilities = np.concatenate(parts, dtype=np.float32)
    classes, weights = samples.classes[plan.rows], samples.weights[plan.rows]
    predictions = Predictions(classes, weights, probabilities.argmax(axis=1), probabilities)
    return [*_scores(predictions), sum(seconds)]


def _fold(peer, requirements, arrays):
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder) / "fold.npz", **arrays)
        command = [peer_python(peer, *requirements), HERE / "field_peer.py", peer, "fold.npz"]
        return json.loads(subprocess.check_output(command, cwd=folder).splitlines()[-1])
