"""Prints a suite's rows as they are measured, and keeps them so that a long run can resume."""

import json
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parents[2] / ".benchmarks"


class Measured(NamedTuple):
    seconds: float
    accuracy: float | None
    megabytes: float


class Report:
    def __init__(self, suite, fresh):
        FOLDER.mkdir(exist_ok=True)
        self._path = FOLDER / f"{suite}.json"
        self._kept = {} if fresh or not self._path.exists() else json.loads(self._path.read_text())

    def kept(self, key, measure, again=False):
        """`measure()`, or what it gave in an earlier run."""
        if again or key not in self._kept:
            self._kept[key] = measure()
            self._path.write_text(json.dumps(self._kept, indent=1))
        return self._kept[key]

    def compare(self, work, cases, ours, peer, target):
        """Measure both sides on each case, one straight after the other, and print the ratios."""
        print(f"\n{work}\n{'':24}{'ours':^28}{'peer':^28}times as fast")
        ratios = []
        for case in cases:
            sides = self.kept(f"{work}: {case}", lambda case=case: [ours(case), peer(case)])
            us, them = (Measured(*side) for side in sides)
            ratios.append(them.seconds / us.seconds)
            print(f"{case:24}{_cells(us)}{_cells(them)}{ratios[-1]:10.2f}", flush=True)
        mean, least = geometric_mean(ratios), min(ratios)
        print(f"Geometric mean {mean:.2f}, least {least:.2f}. Target: {target}.")


def _cells(side):
    accuracy = "" if side.accuracy is None else f"{side.accuracy:.1%}"
    return f"{side.seconds:9.3f} s {accuracy:>6} {side.megabytes:6.0f} MB"
