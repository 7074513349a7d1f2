"""Reading CSV and ARFF, against pandas.read_csv on the same table as CSV."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.processes import output_and_megabytes
from workbench.engine.data.reading import read_table
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.writing import write_table

ROWS, COLUMNS = 100_000, 50
CELLS = {
    "decimals": lambda rng: rng.normal(size=ROWS).round(4),
    "decimals, 5% gaps": lambda rng: np.where(
        rng.random(ROWS) < 0.05, np.nan, rng.normal(size=ROWS).round(4)
    ),
    "whole numbers": lambda rng: rng.integers(0, 100, ROWS).astype(float),
}
SUFFIXES = (".csv", ".arff")


def run(report):
    print(f"\n{ROWS:,} x {COLUMNS}, as times the time of pandas.read_csv. Target: 2 at most.")
    for case in CELLS:
        peer, *ours = report.kept(f"against pandas: {case}", lambda case=case: _side_by_side(case))
        cells = (f"{s} {t:.3f} s ({t / peer:.2f})" for s, t in zip(SUFFIXES, ours, strict=True))
        print(f"{case:20}pandas {peer:.3f} s", *cells, sep="    ", flush=True)
    print("\nTen times the rows, as times the time and the memory. Target: 12 at most.")
    for suffix in SUFFIXES:
        small, large = report.kept(f"growth: {suffix}", lambda suffix=suffix: _growth(suffix))
        print(
            f"{suffix:8}{small[0]:.3f} s to {large[0]:.3f} s ({large[0] / small[0]:.1f})    "
            f"{small[1]:.0f} MB to {large[1]:.0f} MB ({large[1] / small[1]:.1f})"
        )


def _write(case, path):
    rng = np.random.default_rng(1)
    columns = [Column(f"x{n}", Kind.NUMERIC, CELLS[case](rng)) for n in range(COLUMNS - 1)]
    classes = rng.integers(0, 3, ROWS).astype(float)
    columns.append(Column("class", Kind.NOMINAL, classes, ("ash", "elm", "red oak")))
    write_table(Table("speed", tuple(columns)), path)
    return path


def _seconds(*works, turns=7):
    """The median time of each, taking turns, so that all meet the same machine."""
    times = np.empty((turns, len(works)))
    for turn, place in np.ndindex(times.shape):
        started = time.perf_counter()
        works[place]()
        times[turn, place] = time.perf_counter() - started
    return np.median(times, axis=0).tolist()


def _side_by_side(case):
    with tempfile.TemporaryDirectory() as folder:
        csv, arff = (_write(case, Path(folder, f"table{suffix}")) for suffix in SUFFIXES)
        return _seconds(lambda: pd.read_csv(csv), lambda: read_table(csv), lambda: read_table(arff))


def _growth(suffix):
    """[seconds, peak megabytes above those of reading one row], at one and ten times the rows."""
    with tempfile.TemporaryDirectory() as folder:
        path = _write("decimals", Path(folder, f"table{suffix}"))
        lines = path.read_text().splitlines(keepends=True)
        header, rows = lines[:-ROWS], lines[-ROWS:]
        measured = []
        for body in (rows[:1], rows, rows * 10):
            path.write_text("".join(header + body))
            output, megabytes = output_and_megabytes(sys.executable, "-m", __name__, path)
            measured.append((json.loads(output), megabytes))
    return [(seconds, megabytes - measured[0][1]) for seconds, megabytes in measured[1:]]


if __name__ == "__main__":
    print(_seconds(lambda: read_table(sys.argv[1]), turns=5)[0])
