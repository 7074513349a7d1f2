"""Turning 20,000 genes by 500 samples and joining their classes, beside pandas."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.join import Join
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.turn import Turn

GENES, SAMPLES, REPEATS = 20_000, 500, 9


def run(report):
    ours, viewing, copying, to_run = report.kept("turn, join and pose", _measure)
    print(
        f"\nTurning and joining {GENES:,} x {SAMPLES}: {ours:.3f} s. Target: under 3 times pandas."
    )
    for what, theirs in (("as a view of the cells", viewing), ("with the cells copied", copying)):
        print(f"pandas, {what}: {theirs:.3f} s. Ours takes {ours / theirs:.1f} times as long.")
    print(f"Ours, with the checks and the samples for a run: {to_run:.3f} s.")


def _measure():
    """Each side starts from the files as its own reader leaves them, and they take turns."""
    with tempfile.TemporaryDirectory() as folder:
        genes_file, about_file = _write(Path(folder))
        source, genes, about = read_table(genes_file), *map(pd.read_csv, (genes_file, about_file))
        join = Join(OtherTable(about_file.name), "sample", "sample")
        recipe = Recipe((Turn("probe"), join)).holding_tables(source)

    def by_pandas():
        turned = genes.set_index("probe").T.rename_axis("sample")
        return turned.merge(about, how="left", on="sample", validate="many_to_one")

    assert np.allclose(recipe.edit(source).column("g7").values, by_pandas()["g7"])
    sides = lambda: recipe.edit(source), by_pandas, lambda: by_pandas().copy()
    times = [list(map(_seconds, sides)) for _ in range(REPEATS)]
    to_run = [_seconds(lambda: pose_problem(assign_roles(recipe.edit(source)))) for _ in range(3)]
    return [statistics.median(side) for side in (*zip(*times, strict=True), to_run)]


def _write(folder):
    random, names = np.random.default_rng(0), [f"S{number}" for number in range(SAMPLES)]
    probes = pd.Index([f"g{number}" for number in range(GENES)], name="probe")
    values = random.integers(0, 10_000, (GENES, SAMPLES)) / 100
    pd.DataFrame(values, probes, names).to_csv(folder / "genes.csv")
    about = {"sample": random.permutation(names), "class": random.choice(["a", "b"], SAMPLES)}
    pd.DataFrame(about).astype(str).to_csv(folder / "about.csv", index=False)
    return folder / "genes.csv", folder / "about.csv"


def _seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started
