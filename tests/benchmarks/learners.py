"""Each learner's 10-fold run on one thread, against Weka's, on the sets of 1,000 rows and more."""

import re

from tests.benchmarks.processes import ours, output_and_megabytes, weka
from tests.benchmarks.report import Measured
from tests.shared import SHARED, STACKING_SETS, data_path, shared_problem
from workbench.engine.learners.inputs import input_starts

TARGETS = {"nb": 2, "c45": 2, "smo": 2, "ripper": 2, "rf": 5}
WEIGHT_UPDATES = 10**8  # in one fit: about a second for Weka


def epochs_for(name):
    """At 500 epochs Weka would need hours, so both sides run fewer where the network is large."""
    samples = shared_problem(name).samples
    units = input_starts(samples.label_counts)[-1] + samples.class_count
    return int(min(max(WEIGHT_UPDATES // (len(samples.classes) * units**2 / 2), 5), 500))


def weka_mlp(name):
    """Weka first builds a model on all rows, which warms it up, and times the folds apart."""
    network = "weka.classifiers.functions.MultilayerPerceptron"
    output, megabytes = output_and_megabytes(
        SHARED / "weka/run", network, "-t", data_path(name), "-N", epochs_for(name), "-o"
    )
    seconds = re.search(r"cross-validation: ([\d.]+) seconds", output)[1]
    accuracy = re.findall(r"Correctly Classified Instances +\d+ +([\d.]+)", output)[-1]
    return Measured(float(seconds), float(accuracy) / 100, megabytes)


def run(report):
    sets = [name for name in STACKING_SETS if len(shared_problem(name).table_rows) >= 1000]
    for kind, target in TARGETS.items():
        report.compare(
            f"{kind}, against Weka",
            sets,
            lambda name, kind=kind: ours("learner", name, kind),
            lambda name, kind=kind: weka(name, [kind, kind]),
            target,
        )
    report.compare(
        "mlp, against Weka",
        sets,
        lambda name: ours("learner", name, "mlp", epochs_for(name)),
        weka_mlp,
        25,
    )
