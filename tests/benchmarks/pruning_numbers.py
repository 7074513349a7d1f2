"""Default Prune for a continuous target, against plain bagging on the same test rows."""

import time
from functools import partial

import numpy as np
from sklearn.datasets import make_friedman1, make_friedman3

from tests.samples import samples_of, table_of
from tests.shared import SHARED
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import ReadOptions, read_table
from workbench.engine.evaluation.uncertainty import coverage
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress

METHODS = ("mbpep", "pool", "random")


def read(path, target=None):
    return assign_roles(read_table(path, ReadOptions(), Progress()), target=target)


def made_up(kind):
    """The pool was designed on tables of other seeds."""
    random, groups = np.random.default_rng(100), None
    shape = {"sparse": (120, 2000), "long": (30_000, 20)}.get(kind, (400, 12))
    x, noise = random.normal(size=shape), random.normal(size=shape[0])
    if kind == "friedman 1":
        x, y = make_friedman1(500, noise=1, random_state=100)
    elif kind == "friedman 3":
        x, y = make_friedman3(400, noise=0.1, random_state=100)
    elif kind == "steps":
        y = 2.0 * (x[:, 0] > 0) * (x[:, 1] > 0) + (x[:, 2] > 0.5) + 0.3 * noise
    elif kind == "sparse":
        y = x[:, :4].sum(axis=1) + 0.7 * noise
    elif kind == "uneven noise":
        y = x[:, 0] + np.exp(x[:, 1] / 2) * noise
    elif kind == "replicates":
        groups = np.arange(len(x)) // 4
        x = x[groups] + 0.05 * random.normal(size=shape)
        y = x[:, 0] + np.abs(x[:, 1]) + noise[groups]
    else:
        y = x[:, :5].sum(axis=1) + x[:, 0] * x[:, 1] + np.abs(2 * x[:, 5]) + noise
    return table_of(samples_of(x, np.zeros(len(y), int)).with_targets(y), groups)


def measure(make):
    """The RMSEs over bagging's, the members kept, the coverage in % and the processor seconds."""
    table, started = make(), time.process_time()
    result = run_prune(table, PruneSettings(jobs=1), Progress())
    errors = {name: method.test_error.mean for name, method in result.methods.items()}
    return [
        *(errors[name] / errors["bagging"] for name in METHODS),
        result.methods["mbpep"].size,
        100 * coverage(result.plan, result.main.predictions).mean,
        time.process_time() - started,
    ]


def run(report):
    def files(pattern):
        return {path.stem: partial(read, path) for path in sorted(SHARED.glob(pattern))}

    kinds = ("friedman 1", "friedman 3", "steps", "sparse", "uneven noise", "replicates", "long")
    meuse = {"meuse": partial(read, SHARED / "field/cases/meuse.csv", "zinc")}
    for title, tables in (
        ("From the field", files("field/numbers/*.csv")),
        ("Others", files("data/regression/*.arff") | meuse),
        ("Made up", {kind: partial(made_up, kind) for kind in kinds}),
    ):
        print(f"\n{title:18}   pruned     pool   random  members covered%  CPU (s)")
        rows = []
        for name, make in tables.items():
            rows.append(report.kept(name, partial(measure, make)))
            print(f"{name:18}", *(f"{cell:8.3f}" for cell in rows[-1]), flush=True)
        ratios, others = np.hsplit(np.array(rows), [len(METHODS)])
        means = [*np.exp(np.log(ratios).mean(axis=0)), *others.mean(axis=0)]
        print(f"{'Mean':18}", *(f"{cell:8.3f}" for cell in means))
    print("RMSEs are over that of full bagging, and their means are geometric.")
    print("Target: at most 20 members, a ratio of at most 1, and 87% to 93% covered.")
