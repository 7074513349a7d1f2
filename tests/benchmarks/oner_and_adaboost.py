"""OneR and AdaBoost.M1 against Weka's, on the same ten folds: each prediction, and CPU time."""

import json
import subprocess
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean, mean, median

import numpy as np

from tests.shared import SHARED, cross_validate, data_path, shared_problem
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.folds import assign_folds

SETS = (
    *("banknote", "breast-cancer-wisconsin", "credit-approval", "glass", "ionosphere", "kr-vs-kp"),
    *("mammographic-mass", "page-blocks", "sonar", "soybean", "vehicle", "vote"),
)
PEERS = {
    "oner": (LEARNERS["oner"], "weka.classifiers.rules.OneR"),
    "adaboost": (LEARNERS["adaboost"], "weka.classifiers.meta.AdaBoostM1"),
    "adaboost of c45": (
        LEARNERS["adaboost"].changed(base="c45"),
        "weka.classifiers.meta.AdaBoostM1 -W weka.classifiers.trees.J48",
    ),
}


def run(report):
    for kind in PEERS:
        print(f"\n{kind:24}   same    ours  Weka's   our s  Weka's s")
        rows = []
        for name in SETS:
            rows.append(report.kept(f"{kind}: {name}", partial(_compare, kind, name)))
            print(
                "{:24}{:7.1%} {:7.1%} {:7.1%} {:7.3f} {:9.3f}".format(name, *rows[-1]), flush=True
            )
        same, ours, wekas, *seconds = zip(*rows, strict=True)
        ratios = np.divide(seconds[1], seconds[0])
        print(
            f"Same prediction: median {median(same):.2%}, least {min(same):.2%}. Mean accuracy "
            f"{mean(ours):.2%}, Weka's {mean(wekas):.2%}. Times as fast: geometric mean "
            f"{geometric_mean(ratios):.1f}, least {min(ratios):.1f}."
        )


def _compare(kind, name):
    (learner, peer), samples = PEERS[kind], shared_problem(name).samples
    folds = "".join(map(str, assign_folds(samples.classes, None, 10, 1)))
    driver = Path(__file__).with_name("Peer.java")
    command = [SHARED / "weka/run", driver, data_path(name), folds, *peer.split()]
    wekas, their_seconds = json.loads(subprocess.check_output(command))
    for _ in range(2):  # The first pass loads the kernels.
        started = time.process_time()
        ours = cross_validate(learner, samples)
        seconds = time.process_time() - started
    hits = [np.mean(one == samples.classes) for one in (ours, wekas)]
    return np.mean(ours == wekas), *hits, seconds, their_seconds
