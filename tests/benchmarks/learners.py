"""Each learner's 10-fold run on one thread, against Weka's, on the sets of 1,000 rows and more."""

import re
from functools import partial

from tests.benchmarks.processes import ours, output_and_megabytes, weka
from tests.benchmarks.report import Measured
from tests.shared import SHARED, STACKING_SETS, data_path, shared_problem
from workbench.engine.data.size import input_starts

# Weka's class, and our target.
PEERS = {
    "nb": ("bayes.NaiveBayes", 2),
    "c45": ("trees.J48", 2),
    "smo": ("functions.SMO", 2),
    "ripper": ("rules.JRip", 2),
    "rf": ("trees.RandomForest", 5),
    "mlp": ("functions.MultilayerPerceptron", 25),
}
WEIGHT_UPDATES = 10**8  # in one fit: about a second for Weka


def epochs_for(name):
    """At 500 epochs Weka would need hours, so both sides run fewer where the network is large."""
    samples = shared_problem(name).samples
    units = input_starts(samples.label_counts)[-1] + samples.class_count
    return int(min(max(WEIGHT_UPDATES // (len(samples.classes) * units**2 / 2), 5), 500))


def _ours(kind, name):
    return ours("learner", name, kind, *([epochs_for(name)] if kind == "mlp" else []))


def _weka(kind, name):
    """Weka first builds a model on all rows, which warms it up, and times the folds apart."""
    command = [
        SHARED / "weka/run",
        f"weka.classifiers.{PEERS[kind][0]}",
        "-t",
        data_path(name),
        "-o",
    ]
    output, megabytes = output_and_megabytes(
        *command, *(["-N", epochs_for(name)] * (kind == "mlp"))
    )
    seconds = float(re.search(r"cross-validation: ([\d.]+) seconds", output)[1])
    if seconds < 1.5 and kind != "mlp":  # too short for one fit to have warmed it up
        return weka(name, [kind] * 3)
    accuracy = re.findall(r"Correctly Classified Instances +\d+ +([\d.]+)", output)[-1]
    return Measured(seconds, float(accuracy) / 100, megabytes)


def run(report):
    sets = [name for name in STACKING_SETS if len(shared_problem(name).table_rows) >= 1000]
    for kind, (_, target) in PEERS.items():
        report.compare(
            f"{kind}, against Weka", sets, partial(_ours, kind), partial(_weka, kind), target
        )
