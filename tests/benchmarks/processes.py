"""Runs each side in a process of its own, so that its peak memory is its own."""

import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from tests.benchmarks.report import FOLDER, Measured
from tests.shared import SHARED, data_path, shared_problem
from workbench.engine.data.folds import assign_folds

HERE = Path(__file__).parent


def output_and_megabytes(*command):
    watched = [sys.executable, HERE / "peak.py", *map(str, command)]
    output, _, megabytes = subprocess.check_output(watched, text=True).rstrip().rpartition("\n")
    return output.rstrip(), float(megabytes)


def measured(*command):
    """For a command that prints [seconds, accuracy]."""
    output, megabytes = output_and_megabytes(*command)
    return Measured(*json.loads(output), megabytes)


def ours(work, *arguments):
    return measured(sys.executable, "-m", "tests.benchmarks.ours", work, *arguments)


def weka(name, learners):
    """The last learner's 10-fold run. Those before it warm the virtual machine up."""
    script = SHARED / "weka/cross-validate"
    output, megabytes = output_and_megabytes(script, data_path(name), ",".join(learners))
    _, accuracy, seconds = output.splitlines()[-1].split(",")
    return Measured(float(seconds), float(accuracy) / 100, megabytes)


def weka_stack(name):
    """Its Stacking of the paper's six learners, after each of them alone."""
    return weka(name, ["mlp", "smo", "nb", "ripper", "c45", "rf", "stack"])


@cache
def peer_python(name, *requirements):
    """An environment of the peer's own, made on first use."""
    python = FOLDER / name / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", FOLDER / name], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
    return python


def scikit_learn(work, name, *arguments):
    with _scikit_learn_and_table(name) as (python, path):
        return measured(python, HERE / "scikit_learn_peer.py", work, path, *arguments)


def scikit_learn_fold(name, fold):
    """Seconds, processor seconds, rows right and megabytes of one fold of its usual stack."""
    with _scikit_learn_and_table(name) as (python, path):
        output, megabytes = output_and_megabytes(python, HERE / "scikit_learn_stack.py", path, fold)
    return [*json.loads(output), megabytes]


@contextmanager
def _scikit_learn_and_table(name):
    """scikit-learn gets the table as arrays, with the same folds."""
    python = peer_python("scikit-learn", f"scikit-learn=={version('scikit-learn')}")
    samples = shared_problem(name).samples
    values, classes = samples.values, samples.classes
    folds = assign_folds(classes, None, 10, 1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.npz"
        np.savez(path, values=values, classes=classes, folds=folds, labels=samples.label_counts)
        yield python, path
