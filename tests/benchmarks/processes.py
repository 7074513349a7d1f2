"""Runs each side in a process of its own, so that its peak memory is its own."""

import json
import subprocess
import sys
import tempfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from tests.benchmarks.report import FOLDER, Measured
from tests.shared import SHARED, data_path, shared_problem
from workbench.engine.evaluation.folds import assign_folds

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


@cache
def peer_python(name, *requirements):
    """An environment of the peer's own, made on first use."""
    python = FOLDER / name / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", FOLDER / name], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
    return python


def scikit_learn(work, name, *arguments):
    """scikit-learn gets the table as arrays, with the same folds."""
    python = peer_python("scikit-learn", f"scikit-learn=={version('scikit-learn')}")
    samples = shared_problem(name).samples
    folds = assign_folds(samples.classes, None, 10, 1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.npz"
        np.savez(path, values=samples.values, classes=samples.classes, folds=folds)
        return measured(python, HERE / "scikit_learn_peer.py", work, path, *arguments)
