"""The paper's stack as a command in a new process, against Weka's Stacking, on small sets.

Loading counts most on these. Both sides go by the clock, so it needs a quiet machine.
"""

import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from tests.benchmarks.processes import weka_stack
from tests.shared import data_path

MAIN = Path(__file__).parents[2] / "main.py"
SETS = (
    "spect",
    "qualitative-bankruptcy",
    "solar-flare",
    "wholesale-customers",
    "ilpd",
    "blood-transfusion",
)


def run(report):
    print(f"\n{'':24}Weka (s)  seconds  times  process (s)  times")
    ratios = []
    for name in SETS:
        wekas, seconds, process = report.kept(name, partial(_both, name))
        ratios.append((wekas / seconds, wekas / process))
        line = "{:24}{:8.1f}{:9.3f}{:7.0f}{:13.3f}{:7.0f}"
        print(line.format(name, wekas, seconds, ratios[-1][0], process, ratios[-1][1]), flush=True)
    by_seconds, by_process = map(geometric_mean, zip(*ratios, strict=True))
    print(f"{'Geometric mean':41}{by_seconds:7.0f}{by_process:20.0f}\nTarget: 100, by `seconds`.")


def _both(name):
    _, *runs = (_command(name) for _ in range(6))  # The first may have to compile.
    return [weka_stack(name).seconds, *map(median, zip(*runs, strict=True))]


def _command(name):
    """The `seconds` that it reports, and those of the whole process."""
    options = "--preset", "paper", "--meta", "smo", "--json"
    with_bytecode = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # as an installed program has
    started = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, MAIN, "stack", data_path(name), *options], env=with_bytecode
    )
    return json.loads(output)["seconds"], time.perf_counter() - started
