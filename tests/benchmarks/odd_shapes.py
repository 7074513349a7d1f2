"""The default Stack and Prune, and all that goes with them, on each odd table."""

import json
import subprocess
import sys
from functools import partial

from tests.benchmarks.odd_tables import SHAPES, odd_file

STAGES = ("load", "health", "recipe", "run", "explain", "save", "predict", "report")


def odd_run(kind, name, share=1, *more):
    """In a process of its own, so that its peak memory is its own."""
    command = [sys.executable, "-m", "tests.benchmarks.odd_run", kind, name, str(share), *more]
    return json.loads(subprocess.check_output(command).splitlines()[-1])


def kept_run(report, kind, name, share=1, *more):
    if name in SHAPES:
        odd_file(name, share)
    return report.kept(f"{kind}: {name} {share}", partial(odd_run, kind, name, share, *more))


def time_left_text(found):
    """By the wall clock, and in brackets by processor time, which other programs do not disturb."""
    ranges = [found[key] for key in ("time left", "processor time left")]
    return "{} ({})".format(*("{:.2f} to {:.2f}".format(*one) if one else "-" for one in ranges))


def run(report):
    for kind in ("stack", "prune"):
        print(f"\n{kind}: seconds (processor seconds)")
        print(f"{'':12}{''.join(f'{stage:>14}' for stage in STAGES)}")
        runs = {}
        for name in SHAPES:
            stages = (runs.setdefault(name, kept_run(report, kind, name)))["stages"]
            cells = ["{:.1f} ({:.0f})".format(*stages[s]) if s in stages else "" for s in STAGES]
            print(f"{name:12}{''.join(f'{cell:>14}' for cell in cells)}", flush=True)
        print(f"\n{'':12}accuracy  run's MB  estimated  peak MB  time left over the truth")
        for name, found in runs.items():
            peak = max(stage[2] for stage in found["stages"].values())
            print(
                f"{name:12}{found['accuracy']:8.1%}{found['stages']['run'][2]:10.0f}"
                f"{found['estimated megabytes']:11.0f}{peak:9.0f}  {time_left_text(found)}"
            )
        tenth = kept_run(report, kind, "long", 0.1)["stages"]
        print("\nTen times the rows: times the processor time, and the memory")
        for stage, (_, seconds, megabytes) in runs["long"]["stages"].items():
            print(f"{stage:12}{seconds / tenth[stage][1]:6.1f}{megabytes / tenth[stage][2]:6.1f}")
    print("Targets: 4,096 MB; time left from 0.5 to 2; 15 times the time and 10 the memory.")
