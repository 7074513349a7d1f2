"""The defaults on 150 x 10,000 and 100,000 x 12 normal columns, with the class x0 + x1 x2 > 0.

Each run has a process of its own. It is made again with nothing beyond AVX2, as on most laptops.
"""

import json
import os
import subprocess
import sys
import time
from functools import partial
from itertools import product

from tests.benchmarks.wide_tables import made_wide
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.uncertainty import score_of_test
from workbench.engine.native.processor import compiling_for, families_supported
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack

SHAPES = {"wide": (150, 10_000), "long": (100_000, 12)}
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
ONLY_AVX2 = compiling_for("x86-64-v3") | {
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


def measure(command, shape):
    """Return processor seconds, accuracy and log loss. A quick run loads the kernels first."""
    table = made_wide("rule", rows=SHAPES[shape][0], columns=SHAPES[shape][1])
    work, settings = run_prune, PruneSettings(jobs=1)
    if command == "stack":
        work, settings = run_stack, preset_settings("recommended", table).changed(jobs=1)
    work(made_wide("rule", rows=60, columns=min(SHAPES[shape][1], 200)), settings, Progress())
    started = time.process_time()
    result = work(table, settings, Progress())
    seconds, own = time.process_time() - started, result.main.predictions
    scores = (score_of_test(result.plan, METRICS[key], own) for key in ("accuracy", "log-loss"))
    return [seconds, *scores]


def _in_process(command, shape, variables):
    words = [sys.executable, "-m", __name__, command, shape]
    return json.loads(subprocess.check_output(words, env=os.environ | ONE_THREAD | variables))


def run(report):
    processors = {"as it is": {}}
    if "x86-64-v4" in families_supported():
        processors["AVX2 only"] = ONLY_AVX2
    print(f"\n{'':26}CPU (s)  accuracy  log loss")
    for processor, command, shape in product(processors, ("stack", "prune"), SHAPES):
        name = f"{command}, {shape}, {processor}"
        figures = report.kept(name, partial(_in_process, command, shape, processors[processor]))
        print("{:26}{:7.1f}{:10.2%}{:10.4f}".format(name, *figures), flush=True)


if __name__ == "__main__":
    print(json.dumps(measure(*sys.argv[1:])))
